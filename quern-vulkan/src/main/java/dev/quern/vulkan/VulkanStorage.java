package dev.quern.vulkan;

import dev.quern.abi.ImageDescriptor;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.HostStorage;
import dev.quern.runtime.spi.Storage;
import dev.quern.runtime.spi.Work;
import dev.quern.vulkan.driver.Commands;
import dev.quern.vulkan.driver.Gpu;
import dev.quern.vulkan.driver.GpuBuffer;
import dev.quern.vulkan.driver.GpuImage;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A buffer in device memory.
 *
 * <p>An image's texels are also kept in such a buffer. When a kernel takes them as a Vulkan image,
 * the buffer gets a twin, and texels are copied to whichever of the two is needed and out of date.
 * So an image that passes from kernel to kernel is never copied.
 */
final class VulkanStorage implements Storage {
    private static final long STAGING_BYTES = 16 << 20;

    private final Gpu gpu;
    private final long size;

    /** Where a {@linkplain #slice view} starts in the buffer. */
    private final long start;

    /** The storage that a view is cut from, which has the twins; otherwise this. */
    private final VulkanStorage whole;

    private final GpuBuffer buffer;

    /** Guarded by this object. Once there is a twin, all access goes through the queue. */
    private final Map<ImageDescriptor, GpuImage> twins = new HashMap<>();

    /** The twins that are up to date. Like the next field, it is only used while recording. */
    private final Set<GpuImage> current = new HashSet<>();

    /** The twin that a kernel has written since the buffer was last up to date. */
    private @Nullable GpuImage written;

    private VulkanStorage(
            Gpu gpu, long size, GpuBuffer buffer, long start, @Nullable VulkanStorage whole) {
        this.gpu = gpu;
        this.size = size;
        this.buffer = buffer;
        this.start = start;
        this.whole = whole == null ? this : whole;
    }

    /** New memory, all zero. */
    static VulkanStorage allocate(Gpu gpu, long size, boolean isMapped) {
        var buffer =
                new GpuBuffer(
                        gpu, size, isMapped ? GpuBuffer.Place.UNIFIED : GpuBuffer.Place.DEVICE);
        try {
            if (isMapped) buffer.memory().fill((byte) 0);
            else gpu.run(commands -> commands.clear(buffer));
        } catch (RuntimeException e) {
            buffer.close();
            throw e;
        }
        return new VulkanStorage(gpu, size, buffer, 0, null);
    }

    /** A buffer's or an image's memory; null for any other argument. */
    static @Nullable VulkanStorage of(Argument argument) {
        return switch (argument) {
            case Argument.Memory memory -> (VulkanStorage) memory.storage();
            case Argument.Image image -> (VulkanStorage) image.texels().storage();
            default -> null;
        };
    }

    /** A view has no twin of its own: kernels sample its texels in software. */
    @Override
    public VulkanStorage slice(long offset, long length) {
        return new VulkanStorage(gpu, length, buffer, start + offset, whole);
    }

    boolean isView() {
        return whole != this;
    }

    /** The first byte's offset in {@link #buffer}. */
    long offset() {
        return start;
    }

    boolean sharesBufferWith(@Nullable VulkanStorage other) {
        return other != null && other.buffer == buffer;
    }

    @Override
    public long size() {
        return size;
    }

    GpuBuffer buffer() {
        return buffer;
    }

    /**
     * The Vulkan image for these texels, which must be {@link #readyImage readied} for each use.
     */
    synchronized GpuImage twin(ImageDescriptor descriptor, int format) {
        return twins.computeIfAbsent(descriptor, _ -> new GpuImage(gpu, descriptor, format));
    }

    /** Brings the buffer up to date for the commands that follow. */
    void readyBuffer(Commands commands, boolean writes) {
        if (isView()) {
            whole.readyBuffer(commands, writes);
            return;
        }
        if (written != null) commands.copy(written, buffer);
        track(
                commands,
                () -> {
                    written = null;
                    if (writes) current.clear();
                });
    }

    /** Brings a twin up to date for the commands that follow. */
    void readyImage(Commands commands, GpuImage twin, boolean writes) {
        if (!current.contains(twin)) {
            readyBuffer(commands, false);
            commands.copy(buffer, twin);
        }
        track(
                commands,
                () -> {
                    if (writes) {
                        current.clear();
                        written = twin;
                    }
                    current.add(twin);
                });
    }

    /** Notes a change in which copies are up to date, unless the commands never run. */
    private void track(Commands commands, Runnable change) {
        commands.atEndOfStep(() -> {
            GpuImage wasWritten = written;
            Set<GpuImage> wereCurrent = Set.copyOf(current);
            change.run();
            commands.ifAbandoned(() -> {
                written = wasWritten;
                current.clear();
                current.addAll(wereCurrent);
            });
        });
    }

    /** Works on the memory in place if the host can, and tells whether it could. */
    private boolean inPlace(Consumer<Storage> action) {
        synchronized (whole) {
            if (!buffer.isMapped() || !whole.twins.isEmpty()) return false;
            action.accept(HostStorage.wrap(buffer.memory().asSlice(start, size)));
            return true;
        }
    }

    @Override
    public void read(long offset, MemorySegment to) {
        long total = to.byteSize();
        if (total == 0 || inPlace(memory -> memory.read(offset, to))) return;
        try (GpuBuffer staging = staging(Math.min(total, STAGING_BYTES))) {
            for (long done = 0; done < total; done += STAGING_BYTES) {
                long from = start + offset + done;
                long count = Math.min(STAGING_BYTES, total - done);
                gpu.run(commands -> {
                    readyBuffer(commands, false);
                    commands.copy(buffer, from, staging, 0, count);
                });
                MemorySegment.copy(staging.memory(), 0, to, done, count);
            }
        }
    }

    @Override
    public void write(long offset, MemorySegment from) {
        long total = from.byteSize();
        if (total == 0 || inPlace(memory -> memory.write(offset, from))) return;
        try (GpuBuffer staging = staging(Math.min(total, STAGING_BYTES))) {
            for (long done = 0; done < total; done += STAGING_BYTES) {
                long count = Math.min(STAGING_BYTES, total - done);
                MemorySegment.copy(from, done, staging.memory(), 0, count);
                receive(staging, offset + done, count);
            }
        }
    }

    @Override
    public void fill(long offset, long total, MemorySegment pattern) {
        if (total == 0 || inPlace(memory -> memory.fill(offset, total, pattern))) return;
        long step =
                Math.min(
                        total,
                        Math.ceilDiv(STAGING_BYTES, pattern.byteSize()) * pattern.byteSize());
        try (GpuBuffer staging = staging(step)) {
            HostStorage.wrap(staging.memory()).fill(0, step, pattern);
            for (long done = 0; done < total; done += step) {
                receive(staging, offset + done, Math.min(step, total - done));
            }
        }
    }

    private GpuBuffer staging(long bytes) {
        return new GpuBuffer(gpu, bytes, GpuBuffer.Place.HOST);
    }

    private void receive(GpuBuffer source, long offset, long count) {
        gpu.run(commands -> {
            readyBuffer(commands, true);
            commands.copy(source, 0, buffer, start + offset, count);
        });
    }

    @Override
    public void copyTo(long offset, Storage target, long targetOffset, long count) {
        if (count == 0) return;
        if (target instanceof HostStorage host) {
            read(offset, host.segment().asSlice(targetOffset, count));
            return;
        }
        try (GpuBatch.Step copy =
                copying(
                        (VulkanStorage) target,
                        List.of(new Work.Run(offset, targetOffset, count)))) {
            gpu.run(copy::record);
        }
    }

    /** A copy as a step of a submission. A run may overlap itself, but no other. */
    GpuBatch.Step copying(VulkanStorage target, List<Work.Run> runs) {
        long longest = 0;
        for (Work.Run run : runs) {
            long distance = Math.abs(start + run.from() - target.start - run.to());
            if (sharesBufferWith(target) && distance < run.size())
                longest = Math.max(longest, run.size());
        }
        GpuBuffer between =
                longest == 0 ? null : new GpuBuffer(gpu, longest, GpuBuffer.Place.DEVICE);
        return new GpuBatch.Step() {
            @Override
            public void record(Commands commands) {
                readyBuffer(commands, false);
                target.readyBuffer(commands, true);
                for (Work.Run run : runs) {
                    long from = start + run.from();
                    long to = target.start + run.to();
                    if (between == null || Math.abs(from - to) >= run.size()) {
                        commands.copy(buffer, from, target.buffer, to, run.size());
                    } else {
                        commands.copy(buffer, from, between, 0, run.size());
                        commands.copy(between, 0, buffer, to, run.size());
                    }
                }
            }

            @Override
            public void close() {
                if (between != null) between.close();
            }
        };
    }

    @Override
    public synchronized void free() {
        for (GpuImage twin : twins.values()) twin.close();
        buffer.close();
    }
}
