package dev.quern.runtime;

import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.options.BuildOptions;
import dev.quern.runtime.core.Binary;
import dev.quern.runtime.core.Command;
import dev.quern.runtime.core.Context;
import dev.quern.runtime.core.DeviceProgram;
import dev.quern.runtime.core.LaunchOptions;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.core.OpenDevice;
import dev.quern.runtime.core.PacketPipe;
import dev.quern.runtime.core.Queue;
import dev.quern.runtime.events.Activities;
import dev.quern.runtime.events.Activity;
import dev.quern.runtime.spi.Backend;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.OffCarrier;
import dev.quern.source.BuildException;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.jspecify.annotations.Nullable;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;

/**
 * Something that runs kernels. Closing it closes the programs and buffers that it has made. One
 * that is never closed is freed some time after it and all of those become unreachable.
 */
public final class Device implements AutoCloseable {
    private final OpenDevice device;
    private final Context context;

    /** Every call waits for its command, and calls from different threads run side by side. */
    private final Queue queue;

    private final DeviceInfo info;
    private final Lifetime lifetime = new Lifetime("device");
    private final Claim claim;
    private final Printer printer = new Printer();
    private final Set<CommandQueue> queues = Collections.newSetFromMap(new WeakHashMap<>());

    private Device(OpenDevice device) {
        this.device = device;
        info = Reports.of(device.info());
        context = new Context(List.of(device));
        queue = Queue.outOfOrder(context, device);
        // The queue keeps both.
        device.release();
        context.release();
        claim = new Claim(this, null, MemoryPressure.DEVICE, queue::release);
    }

    /**
     * Opens the {@code cpu} device.
     *
     * @throws DeviceException if it is unavailable
     */
    public static Device open() {
        return open("cpu");
    }

    /**
     * Opens a device by its name, which options may follow: {@code "debug"}, or {@code
     * "cpu:threads=2,fma=false"}.
     *
     * @throws DeviceException if there is no such device, or it is unavailable
     * @throws ArgumentException if an option is unknown or has a wrong value
     */
    public static Device open(String name) {
        MemoryPressure.makeRoom();
        try {
            return new Device(OpenDevice.open(name, MemoryPressure::collect));
        } catch (CodedException e) {
            throw Reports.of(e);
        }
    }

    /** Describes each device on the class path, by name. One that is unavailable says why. */
    public static List<DeviceInfo> list() {
        return OpenDevice.names().stream().map(Device::describe).toList();
    }

    private static DeviceInfo describe(String name) {
        try {
            OpenDevice device = OpenDevice.open(name, MemoryPressure::collect);
            DeviceInfo info = Reports.of(device.info());
            device.release();
            return info;
        } catch (CodedException e) {
            return DeviceInfo.unavailable(name, OpenDevice.whyUnavailable(name, e));
        }
    }

    /** The name, extensions and limits of this device. */
    public DeviceInfo info() {
        return info;
    }

    /** Whether this device's kernels have {@link Kernel#withBugChecks}, as {@code debug}'s do. */
    public boolean findsBugs() {
        return device.findsBugs();
    }

    /** This is no part of the API, so it is reached through internal.Internals. */
    Backend backend() {
        return device.backend();
    }

    /** Nor is this. */
    Map<String, String> details() {
        return device.details();
    }

    /**
     * Builds OpenCL C with no options.
     *
     * @throws BuildException if the source has errors
     */
    public Program build(String source) {
        return build(source, "");
    }

    /**
     * Builds OpenCL C. Diagnostics call the source {@code <source>}.
     *
     * @param options as OpenCL spells them, such as {@code "-DN=4 -cl-fast-relaxed-math"}
     * @throws BuildException if the source or the options have errors
     */
    public Program build(String source, String options) {
        return build(List.of(Source.of("<source>", source)), options);
    }

    /** Builds named sources, joined in order. Includes are read from files. */
    public Program build(List<Source> sources, String options) {
        return build(sources, options, IncludeResolver.files());
    }

    /** Builds named sources, joined in order. Includes come from {@code includes} alone. */
    public Program build(List<Source> sources, String options, IncludeResolver includes) {
        return build(sources, BuildOptions.parse(options), includes);
    }

    /** Builds named sources with options that are already parsed. */
    public Program build(List<Source> sources, BuildOptions options, IncludeResolver includes) {
        Activity activity = Activities.build(info.name(), sources);
        RuntimeException failure = null;
        try {
            return load(sources, options, includes);
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        } finally {
            if (activity != null) activity.finish(failure);
        }
    }

    private Program load(List<Source> sources, BuildOptions options, IncludeResolver includes) {
        lifetime.enter();
        try {
            Binary binary = Binary.build(sources, options, includes, info.features());
            MemoryPressure.makeRoom();
            return new Program(
                    this, OffCarrier.get(() -> DeviceProgram.load(context, device, binary)));
        } catch (CodedException e) {
            throw Reports.of(e);
        } finally {
            leave();
        }
    }

    /**
     * Builds one of the {@link BuiltInKernels}.
     *
     * @throws ArgumentException if none has this name
     */
    public Kernel builtInKernel(String name) {
        return build(List.of(BuiltInKernels.source(name)), "").kernel(name);
    }

    /**
     * A buffer of {@code size} bytes, all zero.
     *
     * @throws DeviceException if the device has no room for it
     */
    public Buffer allocate(long size) {
        return allocate(size, view -> new Buffer(this, view, size));
    }

    <B extends Buffer> B allocate(long size, Function<MemoryView, B> owner) {
        lifetime.enter();
        try {
            MemoryPressure.makeRoom();
            return owner.apply(context.allocate(size));
        } catch (CodedException e) {
            throw Reports.of(e);
        } finally {
            leave();
        }
    }

    /**
     * A buffer over a segment, which kernels and the host then share: a launch sees what the host
     * has put there, and the segment has the results when the launch returns. Segments may overlap.
     * Only a native segment on {@code cpu} or {@code debug} is used in place; any other is copied
     * in and out at each launch. Closing its arena during a launch throws {@link
     * IllegalStateException}, in the closing thread or the launching one.
     *
     * <p>A read-only segment is copied once, but for a mapped file on {@code cpu} or {@code debug}.
     * That is used in place, and neither kernels nor the host can write to the buffer.
     */
    public Buffer buffer(MemorySegment segment) {
        if (segment.isReadOnly() && !(segment.isMapped() && device.sharesMemory()))
            return copyOf(segment);
        lifetime.enter();
        try {
            MemoryView view =
                    segment.isReadOnly() ? context.wrapFile(segment) : context.wrap(segment);
            var buffer = new Buffer(this, view, 0);
            buffer.origin().set(segment);
            return buffer;
        } catch (CodedException e) {
            throw Reports.of(e);
        } finally {
            leave();
        }
    }

    /** A buffer with a copy of the remaining elements. */
    public Buffer buffer(java.nio.Buffer data) {
        Buffer buffer = copyOf(HostData.of(data));
        buffer.origin().set(data);
        return buffer;
    }

    /** A buffer with a copy of the array. */
    public Buffer buffer(byte[] data) {
        return copyOf(MemorySegment.ofArray(data));
    }

    /** A buffer with a copy of the array. */
    public Buffer buffer(short[] data) {
        return copyOf(MemorySegment.ofArray(data));
    }

    /** A buffer with a copy of the array. */
    public Buffer buffer(int[] data) {
        return copyOf(MemorySegment.ofArray(data));
    }

    /** A buffer with a copy of the array. */
    public Buffer buffer(long[] data) {
        return copyOf(MemorySegment.ofArray(data));
    }

    /** A buffer with a copy of the array. */
    public Buffer buffer(float[] data) {
        return copyOf(MemorySegment.ofArray(data));
    }

    /** A buffer with a copy of the array. */
    public Buffer buffer(double[] data) {
        return copyOf(MemorySegment.ofArray(data));
    }

    /** A buffer with a copy of the records, each laid out as its struct. */
    public <R extends Record> TypedBuffer<R> buffer(R[] records) {
        return TypedBuffer.of(this, records);
    }

    /** The same for a list, which must not be empty. */
    public <R extends Record> TypedBuffer<R> buffer(List<R> records) {
        return TypedBuffer.of(this, records);
    }

    private Buffer copyOf(MemorySegment data) {
        Buffer buffer = allocate(data.byteSize());
        buffer.write(0, data);
        buffer.origin().set(data);
        return buffer;
    }

    /**
     * An image whose texels are all zero.
     *
     * @throws DeviceException if it is beyond the device's limits
     */
    public Image image(ImageDescriptor descriptor) {
        requireWithinLimits(descriptor);
        return new Image(descriptor, allocate(descriptor.byteSize()), true);
    }

    /** An image over a segment of exactly its size, shared as by {@link #buffer(MemorySegment)}. */
    public Image image(ImageDescriptor descriptor, MemorySegment texels) {
        requireTexels(descriptor, texels);
        requireWithinLimits(descriptor);
        return new Image(descriptor, buffer(texels), true);
    }

    /** An image whose texels are the first bytes of a buffer, which must stay open. */
    public Image image(ImageDescriptor descriptor, Buffer texels) {
        if (texels.device() != this) {
            throw new ArgumentException("the buffer belongs to another device");
        }
        texels.requireInside(0, descriptor.byteSize());
        requireWithinLimits(descriptor);
        texels.enter();
        try {
            return new Image(descriptor, texels, false);
        } finally {
            texels.leave();
        }
    }

    /** An image with a copy of the remaining elements, which are exactly its texels. */
    public Image image(ImageDescriptor descriptor, java.nio.Buffer texels) {
        return imageOf(descriptor, HostData.of(texels));
    }

    /** An image with a copy of the array, which holds exactly its texels as they are stored. */
    public Image image(ImageDescriptor descriptor, byte[] texels) {
        return imageOf(descriptor, MemorySegment.ofArray(texels));
    }

    /** An image with a copy of the array, which holds exactly its texels as they are stored. */
    public Image image(ImageDescriptor descriptor, short[] texels) {
        return imageOf(descriptor, MemorySegment.ofArray(texels));
    }

    /** An image with a copy of the array, which holds exactly its texels as they are stored. */
    public Image image(ImageDescriptor descriptor, int[] texels) {
        return imageOf(descriptor, MemorySegment.ofArray(texels));
    }

    /** An image with a copy of the array, which holds exactly its texels as they are stored. */
    public Image image(ImageDescriptor descriptor, float[] texels) {
        return imageOf(descriptor, MemorySegment.ofArray(texels));
    }

    /**
     * A 2D image of a PNG, JPEG, GIF, BMP or TIFF file, upright, as RGBA that holds its samples.
     *
     * @throws IOException if the file cannot be read, is damaged, or is of a kind that is not
     *     supported
     * @throws ArgumentException if it has several pages
     */
    public Image image(Path file) throws IOException {
        return image(file, ImageShape.IMAGE2D);
    }

    /** The same for any shape. The pages of the file are slices or layers. */
    public Image image(Path file, ImageShape shape) throws IOException {
        return Pictures.load(this, file, shape, null);
    }

    /** The same, converted to a format as by {@link Pictures#toTexels}. */
    public Image image(Path file, ImageShape shape, ImageFormat format) throws IOException {
        return Pictures.load(this, file, shape, format);
    }

    /**
     * A 2D image with a copy of a picture, as RGBA in the format that {@link Pictures#formatOf}
     * gives.
     */
    public Image image(BufferedImage picture) {
        return Pictures.copy(this, picture, null);
    }

    /** A 2D image with a copy of a picture, converted as by {@link Pictures#toTexels}. */
    public Image image(BufferedImage picture, ImageFormat format) {
        return Pictures.copy(this, picture, format);
    }

    private Image imageOf(ImageDescriptor descriptor, MemorySegment texels) {
        requireTexels(descriptor, texels);
        requireWithinLimits(descriptor);
        return new Image(descriptor, copyOf(texels), true);
    }

    private static void requireTexels(ImageDescriptor descriptor, MemorySegment texels) {
        if (texels.byteSize() == descriptor.byteSize()) return;
        throw new ArgumentException(
                "a %s has %s bytes, not %s"
                        .formatted(descriptor, descriptor.byteSize(), texels.byteSize()));
    }

    /**
     * An empty pipe for up to {@code capacity} packets of {@code packetSize} bytes.
     *
     * @throws DeviceException if the device has no pipes, or no room for this one
     */
    public Pipe pipe(int packetSize, int capacity) {
        lifetime.enter();
        try {
            MemoryPressure.makeRoom();
            return new Pipe(this, new PacketPipe(context, packetSize, capacity));
        } catch (CodedException e) {
            throw Reports.of(e);
        } finally {
            leave();
        }
    }

    /** A new queue, for launches and copies that run while the caller goes on. */
    public CommandQueue queue() {
        lifetime.enter();
        try {
            var made = new CommandQueue(this, Queue.inOrder(context, device));
            synchronized (queues) {
                queues.add(made);
            }
            return made;
        } finally {
            leave();
        }
    }

    /** Sets {@code count} threads apart for {@link Kernel#on}, counting the one that launches. */
    public Cores cores(int count) {
        lifetime.enter();
        try {
            return new Cores(this, device, count);
        } finally {
            leave();
        }
    }

    /** Ends a use. Until then the device stays reachable, and so is not freed. */
    @SuppressWarnings("ReachabilityFenceUsage") // Callers have this in their finally blocks.
    private void leave() {
        lifetime.leave();
        Reference.reachabilityFence(this);
    }

    private void requireWithinLimits(ImageDescriptor descriptor) {
        if (descriptor.byteSize() > ImageDescriptor.MAX_BYTES)
            throw new ArgumentException("an image must be smaller than 2 GiB");
        if (descriptor.rowLength() != descriptor.width())
            throw new ArgumentException("an image's rows cannot have gaps");
        try {
            device.requireWithinLimits(descriptor);
        } catch (CodedException e) {
            throw Reports.of(e);
        }
    }

    /**
     * Sends the text of kernels' printf calls to {@code output}, or if that is null to {@code
     * System.out}, as at first. A launch's text arrives in one piece, when the launch ends.
     */
    public void setPrintfOutput(@Nullable Appendable output) {
        printer.sendTo(output);
    }

    LaunchOptions launchOptions() {
        return LaunchOptions.printingTo(printer);
    }

    Claim claim() {
        return claim;
    }

    /** Runs a command and waits for it. */
    void run(Command command) {
        queue.run(command);
    }

    Lifetime lifetime() {
        return lifetime;
    }

    /**
     * Waits for queued commands as {@link CommandQueue#close} does, and closes the device and all
     * that it has made. Closing again does nothing.
     *
     * @throws IllegalStateException if another thread is in a launch or another operation
     */
    @Override
    public void close() {
        List<CommandQueue> open;
        synchronized (queues) {
            open = new ArrayList<>(queues);
        }
        for (CommandQueue each : open) each.drain();
        try {
            if (lifetime.end()) claim.close();
        } catch (CodedException e) {
            throw Reports.of(e);
        }
    }

    @Override
    public String toString() {
        return "Device[" + info.name() + "]";
    }
}
