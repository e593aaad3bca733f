package dev.quern.runtime;

import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.builtin.library.Library;
import dev.quern.compiler.Compiler;
import dev.quern.ir.Cloner;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.runtime.spi.Backend;
import dev.quern.runtime.spi.Storage;
import dev.quern.source.BuildException;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.transform.Remarks;
import dev.quern.transform.lower.pipe.Ring;

import org.jspecify.annotations.Nullable;

import java.awt.image.BufferedImage;
import java.io.Flushable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Something that runs kernels. Closing it closes the programs and buffers that it has made. One
 * that is never closed is freed some time after it and all of those become unreachable.
 */
public final class Device implements AutoCloseable {
    private final Backend backend;
    private final DeviceInfo info;
    private final Library library;
    private final Lifetime lifetime = new Lifetime("device");
    private final Watchdog watchdog = new Watchdog();
    private final Claim claim;
    private final Lock stagingTurn = new ReentrantLock();
    private final AtomicLong pipesMade = new AtomicLong();
    private final Object printing = new Object();
    private volatile @Nullable Appendable printfOutput;

    private Device(Backend backend) {
        this.backend = backend;
        this.info = backend.info();
        this.library = new Library(info.features());
        claim = new Claim(this, null, MemoryPressure.DEVICE, closer(watchdog, backend));
    }

    private static Runnable closer(Watchdog watchdog, Backend backend) {
        return () -> {
            watchdog.stop();
            backend.close();
        };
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
        return new Device(Providers.open(name));
    }

    /** Describes each device on the class path, by name. One that is unavailable says why. */
    public static List<DeviceInfo> list() {
        return Providers.list();
    }

    /** The name, extensions and limits of this device. */
    public DeviceInfo info() {
        return info;
    }

    /** Whether this device's kernels have {@link Kernel#withBugChecks}, as {@code debug}'s do. */
    public boolean findsBugs() {
        return backend.findsBugs();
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
        lifetime.enter();
        try {
            Compiler.Result built =
                    new Compiler(info.features()).compile(sources, options, includes);
            return new Program(
                    this,
                    built.module(),
                    options,
                    built.warnings(),
                    Remarks.of(options, sources, includes));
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
     * Makes a program of IR, such as the IR reader gives. The module is left as it is.
     *
     * @throws BuildException if the device cannot run it
     */
    public Program load(Module module, BuildOptions options) {
        lifetime.enter();
        try {
            Module copy = Cloner.extract(module, module.kernels());
            Remarks remarks = Remarks.of(options, List.of(), IncludeResolver.none());
            return new Program(this, copy, options, List.of(), remarks);
        } finally {
            leave();
        }
    }

    /**
     * A buffer of {@code size} bytes, all zero.
     *
     * @throws DeviceException if the device has no room for it
     */
    public Buffer allocate(long size) {
        if (size < 0) throw new ArgumentException("a buffer cannot have " + size + " bytes");
        requireAllocatable(size);
        lifetime.enter();
        try {
            return new Buffer(this, storage(size));
        } finally {
            leave();
        }
    }

    /**
     * A buffer over a segment, which kernels and the host then share: a launch sees what the host
     * has put there, and the segment has the results when the launch returns. Segments may overlap.
     * Only a native segment on {@code cpu} or {@code debug} is used in place; any other is copied
     * in and out at each launch. Closing its arena during a launch throws {@link
     * IllegalStateException}, in the closing thread or the launching one. A read-only segment is
     * copied once.
     */
    public Buffer buffer(MemorySegment segment) {
        if (segment.isReadOnly()) return copyOf(segment);
        requireAllocatable(segment.byteSize());
        lifetime.enter();
        try {
            return new Buffer(this, segment);
        } finally {
            leave();
        }
    }

    /** A buffer with a copy of the remaining elements. */
    public Buffer buffer(java.nio.Buffer data) {
        return copyOf(HostData.of(data));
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

    private Buffer copyOf(MemorySegment data) {
        Buffer buffer = allocate(data.byteSize());
        buffer.write(0, data);
        return buffer;
    }

    /**
     * An image whose texels are all zero.
     *
     * @throws DeviceException if it is beyond the device's limits
     */
    public Image image(ImageDescriptor descriptor) {
        Image.requireWithin(info.limits(), descriptor);
        return new Image(descriptor, allocate(descriptor.byteSize()), true);
    }

    /** An image over a segment of exactly its size, shared as by {@link #buffer(MemorySegment)}. */
    public Image image(ImageDescriptor descriptor, MemorySegment texels) {
        requireTexels(descriptor, texels);
        Image.requireWithin(info.limits(), descriptor);
        return new Image(descriptor, buffer(texels), true);
    }

    /** An image whose texels are the first bytes of a buffer, which must stay open. */
    public Image image(ImageDescriptor descriptor, Buffer texels) {
        if (texels.device() != this) {
            throw new ArgumentException("the buffer belongs to another device");
        }
        texels.requireInside(0, descriptor.byteSize());
        Image.requireWithin(info.limits(), descriptor);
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
        return image(picture, Pictures.formatOf(picture));
    }

    /** A 2D image with a copy of a picture, converted as by {@link Pictures#toTexels}. */
    public Image image(BufferedImage picture, ImageFormat format) {
        boolean isDepth = format.order() == ChannelOrder.DEPTH;
        ImageShape shape = isDepth ? ImageShape.IMAGE2D_DEPTH : ImageShape.IMAGE2D;
        Image image =
                image(ImageDescriptor.of(shape, format, picture.getWidth(), picture.getHeight()));
        image.write(image.region(), Pictures.toTexels(picture, format));
        return image;
    }

    private Image imageOf(ImageDescriptor descriptor, MemorySegment texels) {
        return image(descriptor, texels.asReadOnly());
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
        if (!info.features().hasPipes()) {
            throw new DeviceException("device '" + info.name() + "' has no pipes");
        }
        if (packetSize < 1 || capacity < 1 || capacity > Ring.MAX_CAPACITY) {
            throw new ArgumentException(
                    "a pipe holds 1 to %s packets of at least a byte, not %s of %s bytes"
                            .formatted(Ring.MAX_CAPACITY, capacity, packetSize));
        }
        long size = Ring.HEADER_BYTES + (long) packetSize * capacity;
        requireAllocatable(size);
        lifetime.enter();
        try {
            return new Pipe(this, storage(size), packetSize, capacity, pipesMade.incrementAndGet());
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

    private Storage storage(long size) {
        return MemoryPressure.allocate(() -> backend.allocate(size));
    }

    private void requireAllocatable(long size) {
        long limit = info.limits().maxAllocation();
        if (size > limit) {
            throw new DeviceException(
                    "cannot allocate " + size + " bytes: the device's limit is " + limit);
        }
    }

    /**
     * Sends the text of kernels' printf calls to {@code output}, or if that is null to {@code
     * System.out}, as at first. A launch's text arrives in one piece, when the launch ends.
     */
    public void setPrintfOutput(@Nullable Appendable output) {
        printfOutput = output;
    }

    void print(String text) {
        Appendable chosen = printfOutput;
        Appendable output = chosen == null ? System.out : chosen;
        synchronized (printing) {
            try {
                output.append(text);
                if (output instanceof Flushable flushable) flushable.flush();
            } catch (IOException e) {
                throw new UncheckedIOException("cannot write printf output", e);
            }
        }
    }

    Claim claim() {
        return claim;
    }

    /** Held by the launch that has copies of wrapped segments in the device's own memory. */
    Lock stagingTurn() {
        return stagingTurn;
    }

    Backend backend() {
        return backend;
    }

    Library library() {
        return library;
    }

    Lifetime lifetime() {
        return lifetime;
    }

    Watchdog watchdog() {
        return watchdog;
    }

    /**
     * Closes the device and all that it has made. Closing again does nothing.
     *
     * @throws IllegalStateException if a launch or another operation is under way
     */
    @Override
    public void close() {
        if (lifetime.end()) claim.close();
    }

    @Override
    public String toString() {
        return "Device[" + info.name() + "]";
    }
}
