package dev.quern.vulkan;

import dev.quern.runtime.spi.HostStorage;
import dev.quern.runtime.spi.Work;
import dev.quern.vulkan.driver.Commands;
import dev.quern.vulkan.driver.HostBlock;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/** Repeats a pattern over the target of each run, by commands. */
record DeviceFill(VulkanStorage storage, MemorySegment pattern, List<Work.Run> runs)
        implements Step {
    /** Where Vulkan cannot fill, about this much is filled by the host and copied many times. */
    private static final long STRETCH = 64 << 10;

    @Override
    public long plan() {
        return Work.Run.bytes(runs) / DeviceCopy.BYTES_PER_NANO;
    }

    @Override
    public boolean uses(VulkanStorage other) {
        return storage.sharesBufferWith(other);
    }

    @Override
    public void record(Commands commands) {
        if (runs.isEmpty()) return;
        storage.readyBuffer(commands, true);
        Work.Run first = runs.getFirst();
        long start = storage.offset() + first.to();
        if (runs.size() == 1 && (start | first.size()) % Integer.BYTES == 0 && repeatsEachWord()) {
            int word = 0;
            for (int i = 0; i < Integer.BYTES; i++) word |= byteAt(i) << (Byte.SIZE * i);
            commands.fill(storage.buffer(), start, first.size(), word);
            return;
        }

        long stretch =
                Math.min(
                        Work.Run.bytes(runs),
                        Math.ceilDiv(STRETCH, pattern.byteSize()) * pattern.byteSize());
        HostBlock block = commands.borrow(stretch);
        HostStorage.wrap(block.memory()).fill(0, stretch, pattern);
        var copies = new ArrayList<Work.Run>();
        for (Work.Run run : runs) {
            for (long done = 0; done < run.size(); done += stretch)
                copies.add(new Work.Run(0, run.to() + done, Math.min(stretch, run.size() - done)));
        }
        commands.copy(block.buffer(), block.offset(), storage.buffer(), storage.offset(), copies);
    }

    private boolean repeatsEachWord() {
        for (long i = 0; i < pattern.byteSize(); i++) {
            if (byteAt(i) != byteAt(i + Integer.BYTES)) return false;
        }
        return true;
    }

    private int byteAt(long index) {
        return Byte.toUnsignedInt(pattern.get(ValueLayout.JAVA_BYTE, index % pattern.byteSize()));
    }
}
