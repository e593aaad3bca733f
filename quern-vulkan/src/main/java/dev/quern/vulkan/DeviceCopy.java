package dev.quern.vulkan;

import dev.quern.runtime.spi.Work;
import dev.quern.vulkan.driver.Commands;
import dev.quern.vulkan.driver.Gpu;
import dev.quern.vulkan.driver.GpuBuffer;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** A copy within the device's memory. A run may overlap itself, but no other. */
final class DeviceCopy implements Step {
    /** Of the slowest device's memory. */
    static final long BYTES_PER_NANO = 4;

    private final VulkanStorage from;
    private final VulkanStorage to;
    private final List<Work.Run> apart = new ArrayList<>();
    private final List<Work.Run> overlapping = new ArrayList<>();

    /** What the runs that overlap go through. */
    private final @Nullable GpuBuffer between;

    DeviceCopy(Gpu gpu, VulkanStorage from, VulkanStorage to, List<Work.Run> runs) {
        this.from = from;
        this.to = to;
        long longest = 0;
        for (Work.Run run : runs) {
            long distance = Math.abs(from.offset() + run.from() - to.offset() - run.to());
            boolean overlaps = from.sharesBufferWith(to) && distance < run.size();
            (overlaps ? overlapping : apart).add(run);
            if (overlaps) longest = Math.max(longest, run.size());
        }
        between = longest == 0 ? null : new GpuBuffer(gpu, longest, GpuBuffer.Place.DEVICE);
    }

    @Override
    public long plan() {
        return (Work.Run.bytes(apart) + 2 * Work.Run.bytes(overlapping)) / BYTES_PER_NANO;
    }

    @Override
    public boolean uses(VulkanStorage storage) {
        return from.sharesBufferWith(storage) || to.sharesBufferWith(storage);
    }

    @Override
    public void record(Commands commands) {
        from.readyBuffer(commands, false);
        to.readyBuffer(commands, true);
        if (!apart.isEmpty())
            commands.copy(from.buffer(), from.offset(), to.buffer(), to.offset(), apart);
        if (between == null) return;
        for (Work.Run run : overlapping) {
            commands.copy(from.buffer(), from.offset() + run.from(), between, 0, run.size());
            commands.copy(between, 0, to.buffer(), to.offset() + run.to(), run.size());
        }
    }

    @Override
    public void close() {
        if (between != null) between.close();
    }
}
