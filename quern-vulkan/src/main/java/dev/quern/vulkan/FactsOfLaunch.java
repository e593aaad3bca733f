package dev.quern.vulkan;

import dev.quern.back.vulkan.proof.LaunchFacts;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.NdRange;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;

/**
 * A launch, as proofs see it.
 *
 * @param range with a local size
 * @param bindingRange as for {@link Window#of}
 */
record FactsOfLaunch(NdRange range, List<Argument> arguments, long bindingRange)
        implements LaunchFacts {
    @Override
    public long get(Kind kind, int index, int offset) {
        return switch (kind) {
            case GLOBAL_OFFSET -> range.offset(index);
            case GLOBAL_SIZE -> range.global(index);
            case LOCAL_SIZE -> range.local(index);
            case SHARING -> sharesBuffers() ? 1 : 0;
            default -> index < arguments.size() ? of(index, kind, offset) : UNKNOWN;
        };
    }

    private boolean sharesBuffers() {
        for (int i = 1; i < arguments.size(); i++) {
            VulkanStorage storage = VulkanStorage.of(arguments.get(i));
            for (int j = 0; storage != null && j < i; j++) {
                if (storage.sharesBufferWith(VulkanStorage.of(arguments.get(j)))) return true;
            }
        }
        return false;
    }

    private long of(int ordinal, Kind kind, int offset) {
        Argument argument = arguments.get(ordinal);

        if (argument instanceof Argument.Bytes value) {
            if (kind != Kind.WORD || offset + Integer.BYTES > value.bytes().length) return UNKNOWN;
            return Integer.toUnsignedLong(
                    MemorySegment.ofArray(value.bytes())
                            .get(ValueLayout.JAVA_INT_UNALIGNED, offset));
        }
        if (kind == Kind.SIZE) return FaultReport.sizeOf(argument);
        if (kind == Kind.WORD) return UNKNOWN;
        return Window.startOf(arguments, ordinal, bindingRange);
    }
}
