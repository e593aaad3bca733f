package dev.quern.cpu;

import dev.quern.abi.ImageField;
import dev.quern.back.simd.plan.Variant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Launch;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Chooses what a variant may assume about each argument. A small integer that steers a loop or an
 * address, such as a radius or a channel count, is taken as a constant until a launch changes it.
 */
final class ArgumentFacts {
    private static final int LARGEST_CONSTANT = 64;

    /** A wrong guess costs one more compilation, which must stay cheap. */
    private static final int LARGEST_KERNEL = 4000;

    private static final long UNSEEN = Long.MIN_VALUE;
    private static final long UNSTEADY = Long.MAX_VALUE;

    /** A thread's copy of a buffer should stay in its cache. */
    private static final long LARGEST_PRIVATISED = 256 << 10;

    private final BitSet indices = new BitSet();
    private final int threads;

    /** By argument: the one value that it has had, or one of the two marks. */
    private final AtomicLongArray seen;

    private final List<Variant.@Nullable Counters> countersByArgument = new ArrayList<>();

    ArgumentFacts(Function kernel, int threads) {
        this.threads = threads;
        seen = new AtomicLongArray(kernel.params().size());
        boolean small = kernel.instructions().size() <= LARGEST_KERNEL;
        for (Param param : kernel.params()) {
            boolean isIndex = param.type() instanceof Type.Int && param.type().bits() >= 32;
            indices.set(param.index(), isIndex);
            seen.set(param.index(), small && isIndex && steers(param) ? UNSEEN : UNSTEADY);
            countersByArgument.add(PrivatisedCounters.of(param));
        }
    }

    /** Whether a comparison, a product or a quotient is computed from the parameter. */
    private static boolean steers(Param param) {
        var pending = new ArrayDeque<>(param.users());
        var visited = new BitSet();
        while (!pending.isEmpty()) {
            Inst inst = pending.pop();
            if (visited.get(inst.id())) continue;
            visited.set(inst.id());
            switch (inst.op()) {
                case ICMP, MUL, SDIV, UDIV, SREM, UREM, SWITCH -> {
                    return true;
                }
                case ADD, SUB, SHL, LSHR, ASHR, SEXT, ZEXT, TRUNC, PHI ->
                        pending.addAll(inst.users());
                default -> {}
            }
        }
        return false;
    }

    /** The facts for a launch. A {@code general} variant assumes only what it must. */
    List<Variant.Fact> of(Launch launch, int lanes, boolean general, boolean distinctBuffers) {
        List<Argument> arguments = launch.arguments();
        var facts = new ArrayList<Variant.Fact>(arguments.size());
        for (int i = 0; i < arguments.size(); i++) {
            boolean isIndex = !general && indices.get(i);
            facts.add(
                    switch (arguments.get(i)) {
                        case Argument.Image image ->
                                new Variant.Format(
                                        image.descriptor().field(ImageField.CHANNEL_ORDER),
                                        image.descriptor().field(ImageField.CHANNEL_TYPE));
                        case Argument.Sampler sampler -> new Variant.Exactly(sampler.bits());
                        case Argument.Bytes value when isIndex -> ofIndex(i, value.bytes(), lanes);
                        case Argument.Memory memory when distinctBuffers ->
                                ofBuffer(i, memory.segment(), launch.range().size());
                        default -> Variant.Fact.NONE;
                    });
        }
        return facts;
    }

    private Variant.Fact ofIndex(int index, byte[] bytes, int lanes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        long value = bytes.length == Integer.BYTES ? buffer.getInt() : buffer.getLong();
        long before = seen.get(index);
        if (before != UNSTEADY) {
            boolean steady =
                    value >= 0
                            && value <= LARGEST_CONSTANT
                            && (before == UNSEEN || before == value);
            seen.set(index, steady ? value : UNSTEADY);
            if (steady) return new Variant.Exactly(value);
        }
        return lanes > 1 && value % lanes == 0 ? new Variant.Aligned() : Variant.Fact.NONE;
    }

    /**
     * Merging takes an atomic update for each element and thread, so there must be many more
     * updates than that.
     */
    private Variant.Fact ofBuffer(int index, MemorySegment memory, long items) {
        Variant.Counters counters = countersByArgument.get(index);
        if (counters == null) return Variant.Fact.NONE;
        long size = memory.byteSize();
        boolean pays =
                size <= LARGEST_PRIVATISED && size / counters.elementSize() * threads <= items;
        return pays && memory.address() % counters.elementSize() == 0
                ? counters
                : Variant.Fact.NONE;
    }
}
