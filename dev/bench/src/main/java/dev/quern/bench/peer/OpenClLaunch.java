package dev.quern.bench.peer;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.quern.abi.ImageShape;
import dev.quern.cli.host.Argument;
import dev.quern.cli.host.Grid;
import dev.quern.cli.host.Host;
import dev.quern.cli.host.HostException;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** An OpenCL kernel object and the objects that are its arguments. */
final class OpenClLaunch implements Host.Launch {
    private static final long MEM_COPY_HOST_PTR = 1 << 5;
    private static final int FILTER_NEAREST = 0x1140;
    private static final int FILTER_LINEAR = 0x1141;

    /** OpenCL constants that are numbered one after another. */
    private record Constants(int first, String names) {
        int valueOf(String name) {
            int index = List.of(names.split(" ", -1)).indexOf(name);
            if (index < 0) throw new HostException("'" + name + "' is not one of " + names);
            return first + index;
        }
    }

    private static final Constants CHANNEL_ORDERS =
            new Constants(
                    0x10B0,
                    "R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE Rx RGx RGBx DEPTH"
                            + " DEPTH_STENCIL sRGB sRGBx sRGBA sBGRA ABGR");
    private static final Constants CHANNEL_TYPES =
            new Constants(
                    0x10D0,
                    "SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555"
                            + " UNORM_INT_101010 SIGNED_INT8 SIGNED_INT16 SIGNED_INT32"
                            + " UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT");
    private static final Constants ADDRESSING_MODES =
            new Constants(0x1130, "NONE CLAMP_TO_EDGE CLAMP REPEAT MIRRORED_REPEAT");
    private static final Constants IMAGE_TYPES =
            new Constants(
                    0x10F1, "IMAGE2D IMAGE3D IMAGE2D_ARRAY IMAGE1D IMAGE1D_ARRAY IMAGE1D_BUFFER");

    /** An argument and its OpenCL object, which is null for values and plain pointers. */
    private record Bound(Argument argument, MemorySegment object) {}

    private final Arena arena = Arena.ofAuto();
    private final List<Bound> arguments = new ArrayList<>();
    private final List<Runnable> releases = new ArrayList<>();
    private final OpenCl cl;
    private final MemorySegment context;
    private final MemorySegment queue;
    private final MemorySegment kernel;
    private final int dimensions;
    private final MemorySegment offset;
    private final MemorySegment global;
    private final MemorySegment local;

    OpenClLaunch(
            OpenCl cl,
            MemorySegment context,
            MemorySegment queue,
            MemorySegment program,
            String name,
            Grid grid) {
        this.cl = cl;
        this.context = context;
        this.queue = queue;
        dimensions = grid.global().size();
        offset = sizes(grid.offset());
        global = sizes(grid.global());
        local = sizes(grid.local());
        kernel =
                own(
                        "clReleaseKernel",
                        cl.create("clCreateKernel", program, arena.allocateFrom(name)));
    }

    private MemorySegment sizes(List<Long> sizes) {
        return sizes.isEmpty() ? NULL : arena.allocateFrom(JAVA_LONG, Grid.array(sizes));
    }

    private MemorySegment own(String release, MemorySegment object) {
        releases.add(() -> cl.call(release, object));
        return object;
    }

    /** Sets the next argument. */
    void add(Argument argument) {
        int index = arguments.size();
        MemorySegment object =
                switch (argument) {
                    case Argument.Buffer buffer -> buffer(buffer.bytes());
                    case Argument.Image image -> image(image);
                    case Argument.Sampler sampler -> sampler(sampler);
                    case Argument.Same(int earlier) -> arguments.get(earlier).object();
                    case Argument.Value _, Argument.Unbacked _ -> NULL;
                };
        arguments.add(new Bound(argument, object));
        if (argument instanceof Argument.Value(MemorySegment bytes)) {
            cl.call("clSetKernelArg", kernel, index, bytes.byteSize(), copy(bytes));
        } else if (argument instanceof Argument.Unbacked(long size)) {
            // A driver takes any size for local memory, and only a pointer's for a null buffer.
            if (cl.status("clSetKernelArg", kernel, index, size, NULL) == 0) return;
            cl.call("clSetKernelArg", kernel, index, ADDRESS.byteSize(), NULL);
        } else {
            cl.call(
                    "clSetKernelArg",
                    kernel,
                    index,
                    ADDRESS.byteSize(),
                    arena.allocateFrom(ADDRESS, object));
        }
    }

    private MemorySegment copy(MemorySegment bytes) {
        return arena.allocate(bytes.byteSize(), 128).copyFrom(bytes);
    }

    private MemorySegment buffer(MemorySegment bytes) {
        return own(
                "clReleaseMemObject",
                cl.create(
                        "clCreateBuffer",
                        context,
                        MEM_COPY_HOST_PTR,
                        bytes.byteSize(),
                        copy(bytes)));
    }

    private MemorySegment image(Argument.Image image) {
        int order = CHANNEL_ORDERS.valueOf(image.order());
        MemorySegment format =
                arena.allocateFrom(JAVA_INT, order, CHANNEL_TYPES.valueOf(image.channelType()));
        boolean overBuffer = image.shape() == ImageShape.IMAGE1D_BUFFER;
        long type = IMAGE_TYPES.valueOf(image.shape().name().replace("_DEPTH", ""));
        long buffer = overBuffer ? buffer(image.bytes()).address() : 0;
        // cl_image_desc: the zeros are two pitches, then the mip level and sample counts.
        MemorySegment description =
                arena.allocateFrom(
                        JAVA_LONG,
                        type,
                        image.width(),
                        image.height(),
                        image.depth(),
                        image.layers(),
                        0,
                        0,
                        0,
                        buffer);
        long flags = overBuffer ? 0 : MEM_COPY_HOST_PTR;
        MemorySegment pixels = overBuffer ? NULL : copy(image.bytes());
        return own(
                "clReleaseMemObject",
                cl.create("clCreateImage", context, flags, format, description, pixels));
    }

    private MemorySegment sampler(Argument.Sampler sampler) {
        int normalized = sampler.normalized() ? 1 : 0;
        int addressing = ADDRESSING_MODES.valueOf(sampler.addressing());
        int filter = sampler.linear() ? FILTER_LINEAR : FILTER_NEAREST;
        return own(
                "clReleaseSampler",
                cl.create("clCreateSampler", context, normalized, addressing, filter));
    }

    @Override
    public void run() {
        cl.run(queue, kernel, dimensions, offset, global, local);
    }

    @Override
    public MemorySegment read(int index) {
        Bound bound = arguments.get(index);
        return switch (bound.argument()) {
            case Argument.Buffer(MemorySegment first) -> {
                MemorySegment bytes = arena.allocate(first.byteSize());
                cl.call(
                        "clEnqueueReadBuffer",
                        queue,
                        bound.object(),
                        1,
                        0L,
                        bytes.byteSize(),
                        bytes,
                        0,
                        NULL,
                        NULL);
                yield bytes;
            }
            case Argument.Image image -> read(image, bound.object());
            default -> throw new IllegalArgumentException("argument " + index + " holds no data");
        };
    }

    private MemorySegment read(Argument.Image image, MemorySegment object) {
        long[] extent = {image.width(), image.height(), image.depth()};
        if (image.shape().isArray()) extent[image.shape().dimensions()] = image.layers();
        MemorySegment origin = arena.allocate(JAVA_LONG, 3);
        MemorySegment region = arena.allocateFrom(JAVA_LONG, extent);
        MemorySegment bytes = arena.allocate(JAVA_BYTE, image.bytes().byteSize());
        cl.call(
                "clEnqueueReadImage",
                queue,
                object,
                1,
                origin,
                region,
                0L,
                0L,
                bytes,
                0,
                NULL,
                NULL);
        return bytes;
    }

    @Override
    public void close() {
        releases.reversed().forEach(Runnable::run);
        releases.clear();
    }
}
