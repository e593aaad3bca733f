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

    private final Gpu gpu;
    private final long size;

    /** Where a {@linkplain #slice view} starts in the buffer. */
    private final long start;

    /** The storage that a view is cut from, which has the twins; otherwise this. */
    private final VulkanStorage whole;

    private final GpuBuffer buffer;

    /**
     * Guarded by this object. Once there is a twin, all access goes through the queue for kernels.
     */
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
        gpu.requireNotLost();
        var buffer =
                new GpuBuffer(
                        gpu, size, isMapped ? GpuBuffer.Place.UNIFIED : GpuBuffer.Place.DEVICE);
        try {
            if (isMapped) buffer.memory().fill((byte) 0);
            else gpu.transfer().run(commands -> commands.fill(buffer, 0, buffer.size(), 0));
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
        else if (!writes || current.isEmpty()) return;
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

    /** Whether the host works on the memory itself, with no command. */
    boolean isInPlace() {
        synchronized (whole) {
            return buffer.isMapped() && whole.twins.isEmpty();
        }
    }

    /** Makes a transfer in place if the host can, and else as a step. */
    private void transfer(Consumer<Storage> inPlace, Step step) {
        // A lost device's memory stays mapped, but may hold anything.
        gpu.requireNotLost();
        synchronized (whole) {
            if (whole.twins.isEmpty()) {
                if (buffer.isMapped())
                    inPlace.accept(HostStorage.wrap(buffer.memory().asSlice(start, size)));
                else step.runOn(gpu.transfer());
                return;
            }
        }
        step.runOn(gpu.compute());
    }

    @Override
    public void read(long offset, MemorySegment to) {
        read(List.of(new Work.Run(offset, 0, to.byteSize())), to);
    }

    @Override
    public void read(List<Work.Run> runs, MemorySegment to) {
        transfer(memory -> memory.read(runs, to), new HostCopy(this, to, runs, false));
    }

    @Override
    public void write(long offset, MemorySegment from) {
        write(List.of(new Work.Run(0, offset, from.byteSize())), from);
    }

    @Override
    public void write(List<Work.Run> runs, MemorySegment from) {
        transfer(memory -> memory.write(runs, from), new HostCopy(this, from, runs, true));
    }

    @Override
    public void fill(long offset, long total, MemorySegment pattern) {
        if (total > 0) fill(List.of(new Work.Run(offset, offset, total)), pattern);
    }

    @Override
    public void fill(List<Work.Run> runs, MemorySegment pattern) {
        transfer(memory -> memory.fill(runs, pattern), new DeviceFill(this, pattern, runs));
    }

    @Override
    public void copyTo(long offset, Storage target, long targetOffset, long count) {
        if (count > 0) copyTo(List.of(new Work.Run(offset, targetOffset, count)), target);
    }

    @Override
    public void copyTo(List<Work.Run> runs, Storage target) {
        if (target instanceof HostStorage host) {
            read(runs, host.segment());
            return;
        }
        try (var copy = new DeviceCopy(gpu, this, (VulkanStorage) target, runs)) {
            copy.runOn(gpu.compute());
        }
    }

    @Override
    public synchronized void free() {
        for (GpuImage twin : twins.values()) twin.close();
        buffer.close();
    }
}
