package dev.quern.vulkan;

import dev.quern.runtime.spi.Work;
import dev.quern.vulkan.driver.Commands;
import dev.quern.vulkan.driver.GpuQueue;
import dev.quern.vulkan.driver.HostBlock;
import dev.quern.vulkan.driver.Submission;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** A copy between the host's memory and the device's, through a submission's staging memory. */
final class HostCopy implements Step {
    /** A larger copy is worth a submission of its own, on the queue for transfers. */
    private static final long MOST_SMALL_BYTES = 256 << 10;

    private static final long PART_BYTES = 4 << 20;

    /** Slower than any bus, which also bounds the staging memory of a submission. */
    private static final long NANOS_PER_BYTE = 4;

    private final VulkanStorage storage;
    private final MemorySegment host;
    private final List<Work.Run> runs;
    private final boolean isWrite;
    private MemorySegment staged = MemorySegment.NULL;

    /** What the host's memory has thrown, which must not fail the rest of the submission. */
    private @Nullable RuntimeException failure;

    HostCopy(VulkanStorage storage, MemorySegment host, List<Work.Run> runs, boolean isWrite) {
        this.storage = storage;
        this.host = host;
        this.runs = runs;
        this.isWrite = isWrite;
    }

    static boolean isSmall(List<Work.Run> runs) {
        return Work.Run.bytes(runs) <= MOST_SMALL_BYTES;
    }

    @Override
    public long plan() {
        return NANOS_PER_BYTE * Work.Run.bytes(runs);
    }

    @Override
    public boolean uses(VulkanStorage other) {
        return storage.sharesBufferWith(other);
    }

    @Override
    public void record(Commands commands) {
        if (runs.isEmpty()) return;
        HostBlock block = commands.borrow(Work.Run.bytes(runs));
        staged = block.memory();
        if (isWrite) {
            try {
                exchange();
            } catch (RuntimeException e) {
                failure = e;
                return;
            }
        }
        var packed = new ArrayList<Work.Run>(runs.size());
        long at = 0;
        for (Work.Run run : runs) {
            packed.add(
                    isWrite
                            ? new Work.Run(at, run.to(), run.size())
                            : new Work.Run(run.from(), at, run.size()));
            at += run.size();
        }
        storage.readyBuffer(commands, isWrite);
        if (isWrite)
            commands.copy(
                    block.buffer(), block.offset(), storage.buffer(), storage.offset(), packed);
        else
            commands.copy(
                    storage.buffer(), storage.offset(), block.buffer(), block.offset(), packed);
    }

    @Override
    public void finish() {
        if (failure != null) throw failure;
        if (!isWrite) exchange();
    }

    /** The host's half of the copy. */
    private void exchange() {
        long at = 0;
        for (Work.Run run : runs) {
            if (isWrite) MemorySegment.copy(host, run.from(), staged, at, run.size());
            else MemorySegment.copy(staged, at, host, run.to(), run.size());
            at += run.size();
        }
    }

    /** The host works on one part while the device works on the next, or on the one before. */
    @Override
    public void runOn(GpuQueue queue) {
        List<HostCopy> parts = parts();
        var running = new ArrayDeque<Submission>();
        try {
            int submitted = 0;
            for (HostCopy part : parts) {
                while (running.size() < 2 && submitted < parts.size())
                    running.add(queue.submit(parts.get(submitted++)::record));
                try (Submission submission = running.remove()) {
                    submission.await();
                    part.finish();
                }
            }
        } finally {
            running.forEach(Submission::close);
        }
    }

    private List<HostCopy> parts() {
        var parts = new ArrayList<HostCopy>();
        long room = 0;
        for (Work.Run run : runs) {
            for (long done = 0; done < run.size(); ) {
                if (room == 0) {
                    parts.add(new HostCopy(storage, host, new ArrayList<>(), isWrite));
                    room = PART_BYTES;
                }
                long count = Math.min(room, run.size() - done);
                parts.getLast().runs.add(new Work.Run(run.from() + done, run.to() + done, count));
                room -= count;
                done += count;
            }
        }
        return parts;
    }
}
