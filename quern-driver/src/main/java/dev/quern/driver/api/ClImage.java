package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.PropertyList;
import dev.quern.driver.abi.Refusal;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.core.Rect;
import dev.quern.runtime.spi.CodedException;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * An image. One over a host pointer with gaps works on a copy, and the host's memory is brought up
 * to date by mapping.
 */
final class ClImage extends ClMemory {
    /** A {@code cl_image_desc}. */
    private record Wanted(
            int type,
            long width,
            long height,
            long depth,
            long layers,
            long rowPitch,
            long slicePitch,
            int mipLevels,
            int samples,
            long buffer) {
        static Wanted read(long address) {
            require(address != 0, CL_INVALID_IMAGE_DESCRIPTOR, "image_desc is null");
            long[] words = Pointers.getWords(address, 9);
            return new Wanted(
                    (int) words[0],
                    words[1],
                    words[2],
                    words[3],
                    words[4],
                    words[5],
                    words[6],
                    (int) words[7],
                    (int) (words[7] >>> Integer.SIZE),
                    words[8]);
        }
    }

    final ImageDescriptor descriptor;

    /** The first mip level as the host sees it when it maps. */
    final Rect layout;

    private ClImage(
            ClContext context,
            @Nullable ClMemory parent,
            MemoryView view,
            MemoryFlags flags,
            long hostPointer,
            PropertyList properties,
            ImageDescriptor descriptor,
            Rect layout) {
        super(context, parent, view, flags, hostPointer, properties);
        this.descriptor = descriptor;
        this.layout = layout;
    }

    static ClImage of(long handle) {
        if (Handles.find(handle) instanceof ClImage image) return image;
        throw Handles.invalid(CL_INVALID_MEM_OBJECT, handle, "image");
    }

    /**
     * Makes an image.
     *
     * @param properties the address of its properties
     * @param at where the call's {@code flags}, format, description and {@code host_ptr} start
     */
    static ClImage create(Call call, long properties, int at) {
        ClContext context = ClContext.of(call.word(0));
        PropertyList list = readProperties(properties);
        MemoryFlags flags = MemoryFlags.of(call.word(at));
        ImageFormat format = ImageFormats.read(call.word(at + 1));
        return create(
                context,
                flags,
                format,
                Wanted.read(call.word(at + 2)),
                call.word(at + 3),
                list,
                CL_INVALID_IMAGE_DESCRIPTOR);
    }

    static ClImage create2d(Call call) {
        return createPlain(
                call,
                new Wanted(
                        CL_MEM_OBJECT_IMAGE2D,
                        call.word(3),
                        call.word(4),
                        0,
                        0,
                        call.word(5),
                        0,
                        0,
                        0,
                        0),
                call.word(6));
    }

    static ClImage create3d(Call call) {
        return createPlain(
                call,
                new Wanted(
                        CL_MEM_OBJECT_IMAGE3D,
                        call.word(3),
                        call.word(4),
                        call.word(5),
                        0,
                        call.word(6),
                        call.word(7),
                        0,
                        0,
                        0),
                call.word(8));
    }

    private static ClImage createPlain(Call call, Wanted wanted, long host) {
        ClContext context = ClContext.of(call.word(0));
        MemoryFlags flags = MemoryFlags.of(call.word(1));
        return create(
                context,
                flags,
                ImageFormats.read(call.word(2)),
                wanted,
                host,
                PropertyList.NONE,
                CL_INVALID_IMAGE_SIZE);
    }

    /** Refuses a wrong size or pitch with {@code badShape}, which depends on the function's age. */
    private static ClImage create(
            ClContext context,
            MemoryFlags flags,
            ImageFormat format,
            Wanted wanted,
            long host,
            PropertyList properties,
            int badShape) {
        context.requireImages();
        ImageDescriptor image = describe(context, format, wanted, badShape);
        Rect packed = Rect.ofTexels(image, 0, new long[3], extents(image, 0));
        flags.requireFits(host);
        if (wanted.buffer() != 0 || image.shape() == ImageShape.IMAGE1D_BUFFER) {
            if (!(Handles.find(wanted.buffer()) instanceof ClMemory parent))
                throw Handles.invalid(badShape, wanted.buffer(), "memory object");
            context.requireOwns(parent, "the memory object");
            return over(parent, parent.flags.narrowedTo(flags), image, wanted, properties);
        }
        require(
                host != 0 || (wanted.rowPitch() | wanted.slicePitch()) == 0,
                badShape,
                "there is a pitch but no host_ptr");
        require(
                host == 0 || image.mipLevels() == 1,
                badShape,
                "an image with mip levels takes no host_ptr");
        require(
                wanted.rowPitch() % format.texelSize() == 0,
                badShape,
                "the row pitch is no whole number of texels");
        Rect given = hostRect(image, packed, wanted.rowPitch(), wanted.slicePitch(), badShape);
        MemoryView view;
        if (flags.usesHostPointer() && given.span() == packed.span())
            view = context.wrap(host, image.byteSize());
        else if (host != 0) view = context.copyOf(host, given, image.byteSize());
        else view = context.core.allocate(image.byteSize());
        return new ClImage(
                context,
                null,
                view,
                flags,
                host,
                properties,
                image,
                flags.usesHostPointer() ? given : packed);
    }

    /** An image that shares the memory of a buffer, or of a 2D image with other channels. */
    private static ClImage over(
            ClMemory parent,
            MemoryFlags flags,
            ImageDescriptor packed,
            Wanted wanted,
            PropertyList properties) {
        boolean is2d = wanted.type() == CL_MEM_OBJECT_IMAGE2D && packed.mipLevels() == 1;
        ImageDescriptor image;
        Rect layout;
        if (is2d && parent instanceof ClImage other) {
            image = viewOf(other, packed, wanted.rowPitch());
            layout = other.layout;
        } else {
            require(
                    parent instanceof ClBuffer
                            && (is2d || packed.shape() == ImageShape.IMAGE1D_BUFFER),
                    CL_INVALID_IMAGE_DESCRIPTOR,
                    "no such image is made from that memory object");
            image =
                    is2d && wanted.rowPitch() != 0
                            ? withRowPitch(packed, wanted.rowPitch())
                            : packed;
            layout = Rect.ofTexels(image, 0, new long[3], extents(image, 0));
        }
        require(
                image.byteSize() <= parent.view.size(),
                CL_INVALID_IMAGE_DESCRIPTOR,
                "the buffer is smaller than the image");
        return new ClImage(
                parent.context(),
                parent,
                parent.view.slice(0, image.byteSize()),
                flags,
                parent.hostPointer,
                properties,
                image,
                layout);
    }

    private static ImageDescriptor withRowPitch(ImageDescriptor image, long pitch) {
        int texel = image.format().texelSize();
        require(
                pitch % texel == 0,
                CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                "the row pitch is no whole number of texels");
        try {
            return image.withRowLength(Math.clamp(pitch / texel, 0, Integer.MAX_VALUE));
        } catch (IllegalArgumentException e) {
            throw new Refusal(CL_INVALID_IMAGE_DESCRIPTOR, String.valueOf(e.getMessage()));
        }
    }

    private static ImageDescriptor viewOf(ClImage other, ImageDescriptor image, long rowPitch) {
        ImageDescriptor was = other.descriptor;
        require(
                other.type() == CL_MEM_OBJECT_IMAGE2D
                        && was.mipLevels() == 1
                        && was.width() == image.width()
                        && was.height() == image.height()
                        && (rowPitch == 0 || rowPitch == other.layout.rowPitch()),
                CL_INVALID_IMAGE_DESCRIPTOR,
                "the two images differ in shape");
        require(
                ImageFormats.areCompatible(was.format(), image.format()),
                CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                "the two images' formats are not compatible");
        return image.withRowLength(was.rowLength());
    }

    private static ImageDescriptor describe(
            ClContext context, ImageFormat format, Wanted wanted, int badShape) {
        if (ImageFormats.shape(wanted.type(), false) == null)
            throw Refusal.unknown(badShape, "image type", wanted.type());
        ImageShape shape = ImageFormats.shape(wanted.type(), format);
        if (shape == null)
            throw new Refusal(CL_IMAGE_FORMAT_NOT_SUPPORTED, "only 2D images have a depth format");
        require(wanted.samples() == 0, badShape, "no device has images with several samples");
        long[] given = {wanted.width(), wanted.height(), wanted.depth()};
        if (shape.isArray()) given[shape.dimensions()] = wanted.layers();
        var sizes = new int[shape.axes()];
        for (int axis = 0; axis < sizes.length; axis++) {
            require(given[axis] != 0, badShape, "a size of the image is 0");
            sizes[axis] =
                    given[axis] < 0
                            ? Integer.MAX_VALUE
                            : Math.clamp(given[axis], 1, Integer.MAX_VALUE);
        }
        ImageDescriptor image;
        try {
            image = ImageDescriptor.of(shape, format, sizes);
        } catch (IllegalArgumentException e) {
            throw new Refusal(CL_INVALID_IMAGE_SIZE, String.valueOf(e.getMessage()));
        }
        context.core.requireWithinLimits(image);
        try {
            return wanted.mipLevels() == 0 ? image : image.withMipLevels(wanted.mipLevels());
        } catch (IllegalArgumentException e) {
            throw new Refusal(badShape, String.valueOf(e.getMessage()));
        }
    }

    static long[] extents(ImageDescriptor image, int level) {
        return new long[] {image.extent(0, level), image.extent(1, level), image.extent(2, level)};
    }

    /**
     * A box of texels in the host's memory, with OpenCL's pitches. Either may be 0, for no gaps.
     */
    static Rect hostRect(
            ImageDescriptor image, Rect box, long rowPitch, long slicePitch, int status) {
        long row = rowPitch == 0 ? box.width() : rowPitch;
        // A 1D array's slices are the rows of its texels.
        if (image.shape() == ImageShape.IMAGE1D_ARRAY && slicePitch != 0) {
            require(row >= box.width() && slicePitch >= row, status, "a pitch is too small");
            row = slicePitch;
        }
        long[] region = {box.width(), box.height(), box.depth()};
        try {
            return BufferCommands.rect(
                    new long[3], region, row, image.shape().axes() == 3 ? slicePitch : 0);
        } catch (CodedException | Refusal e) {
            throw new Refusal(status, String.valueOf(e.getMessage()));
        }
    }

    /** Whether the host's memory behind it has gaps, so that kernels work on a copy. */
    boolean isCopyOfHost() {
        return hostPointer != 0
                && layout.span()
                        != Rect.ofTexels(descriptor, 0, new long[3], extents(descriptor, 0)).span();
    }

    /** OpenCL's slice pitch for a rectangle of this image: 0 if it has no slices. */
    long slicePitch(Rect rect) {
        if (descriptor.shape() == ImageShape.IMAGE1D_ARRAY) return rect.rowPitch();
        return descriptor.shape().axes() == 3 ? rect.slicePitch() : 0;
    }

    @Override
    int type() {
        return ImageFormats.type(descriptor.shape());
    }

    static void getInfo(Call call) {
        ClImage image = of(call.word(0));
        ImageDescriptor of = image.descriptor;
        int dimensions = of.shape().dimensions();
        call.answer(
                2,
                switch (call.integer(1)) {
                    case CL_IMAGE_FORMAT -> ImageFormats.answer(List.of(of.format()));
                    case CL_IMAGE_ELEMENT_SIZE -> Answer.words(of.format().texelSize());
                    case CL_IMAGE_ROW_PITCH -> Answer.words(image.layout.rowPitch());
                    case CL_IMAGE_SLICE_PITCH -> Answer.words(image.slicePitch(image.layout));
                    case CL_IMAGE_WIDTH -> Answer.words(of.width());
                    case CL_IMAGE_HEIGHT -> Answer.words(dimensions >= 2 ? of.height() : 0);
                    case CL_IMAGE_DEPTH -> Answer.words(dimensions == 3 ? of.depth() : 0);
                    case CL_IMAGE_ARRAY_SIZE ->
                            Answer.words(of.shape().isArray() ? of.layers() : 0);
                    case CL_IMAGE_BUFFER -> Answer.words(handleOf(image.parent));
                    case CL_IMAGE_NUM_MIP_LEVELS ->
                            Answer.ints(of.mipLevels() > 1 ? of.mipLevels() : 0);
                    case CL_IMAGE_NUM_SAMPLES -> Answer.ints(0);
                    default -> throw Answer.unknown(call.integer(1));
                });
    }
}
