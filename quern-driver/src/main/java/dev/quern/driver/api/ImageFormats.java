package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.Refusal;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Between {@code cl_image_format} and the formats that Quern has, which every device takes. */
final class ImageFormats {
    private ImageFormats() {}

    static ImageFormat read(long address) {
        require(address != 0, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format is null");
        int order = Pointers.getInt(address);
        int type = Pointers.getInt(address + Integer.BYTES);
        for (ImageFormat format : ImageFormat.all()) {
            if (format.order().code() == order && format.type().code() == type) return format;
        }
        String name =
                "order 0x"
                        + Integer.toHexString(order)
                        + " with type 0x"
                        + Integer.toHexString(type);
        if (isDefined(order, type))
            throw new Refusal(CL_IMAGE_FORMAT_NOT_SUPPORTED, "no device has the " + name);
        throw new Refusal(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "OpenCL has no " + name);
    }

    /** Whether OpenCL defines a format that Quern lacks. */
    private static boolean isDefined(int order, int type) {
        if (order < CL_R || order > CL_ABGR || type < CL_SNORM_INT8 || type > CL_UNORM_INT_101010_2)
            return false;
        boolean isPacked =
                type == CL_UNORM_SHORT_565
                        || type == CL_UNORM_SHORT_555
                        || type == CL_UNORM_INT_101010;
        return switch (order) {
            case CL_RGB, CL_RGBx -> isPacked;
            case CL_INTENSITY, CL_LUMINANCE -> false;
            default -> !isPacked;
        };
    }

    /** Whether one image may be viewed with the other format. */
    static boolean areCompatible(ImageFormat one, ImageFormat other) {
        return one.type() == other.type() && plainOrder(one) == plainOrder(other);
    }

    private static ChannelOrder plainOrder(ImageFormat format) {
        return switch (format.order()) {
            case SRGBA -> ChannelOrder.RGBA;
            case SBGRA -> ChannelOrder.BGRA;
            case DEPTH -> ChannelOrder.R;
            default -> format.order();
        };
    }

    static byte[] answer(List<ImageFormat> formats) {
        var codes = new int[2 * formats.size()];
        for (int i = 0; i < formats.size(); i++) {
            codes[2 * i] = formats.get(i).order().code();
            codes[2 * i + 1] = formats.get(i).type().code();
        }
        return Answer.ints(codes);
    }

    /**
     * The shape of a {@code cl_mem_object_type}, or null if it is no image's or has no depth form.
     */
    static @Nullable ImageShape shape(int type, boolean isDepth) {
        for (ImageShape shape : ImageShape.values()) {
            if (type(shape) == type && shape.isDepth() == isDepth) return shape;
        }
        return null;
    }

    static int type(ImageShape shape) {
        return switch (shape) {
            case IMAGE1D -> CL_MEM_OBJECT_IMAGE1D;
            case IMAGE1D_BUFFER -> CL_MEM_OBJECT_IMAGE1D_BUFFER;
            case IMAGE1D_ARRAY -> CL_MEM_OBJECT_IMAGE1D_ARRAY;
            case IMAGE2D, IMAGE2D_DEPTH -> CL_MEM_OBJECT_IMAGE2D;
            case IMAGE2D_ARRAY, IMAGE2D_ARRAY_DEPTH -> CL_MEM_OBJECT_IMAGE2D_ARRAY;
            case IMAGE3D -> CL_MEM_OBJECT_IMAGE3D;
        };
    }

    /** The shape that an image of this type and format has, or null if there is no such image. */
    static @Nullable ImageShape shape(int type, ImageFormat format) {
        return shape(type, format.order() == ChannelOrder.DEPTH);
    }

    static void getSupported(Call call) {
        ClContext context = ClContext.of(call.word(0));
        var _ = MemoryFlags.of(call.word(1) & ~CL_MEM_KERNEL_READ_AND_WRITE);
        int type = call.integer(2);
        if (shape(type, false) == null) throw Refusal.unknown(CL_INVALID_VALUE, "image type", type);
        long room = Integer.toUnsignedLong(call.integer(3));
        require(room > 0 || call.word(4) == 0, CL_INVALID_VALUE, "num_entries is 0");
        boolean bothWays = (call.word(1) & CL_MEM_KERNEL_READ_AND_WRITE) != 0;
        var formats = new ArrayList<ImageFormat>();
        if (context.has(bothWays ? "__opencl_c_read_write_images" : "__opencl_c_images")) {
            for (ImageFormat format : ImageFormat.all()) {
                if (shape(type, format) != null) formats.add(format);
            }
        }
        Pointers.putBytes(
                call.word(4), answer(formats.subList(0, (int) Math.min(room, formats.size()))));
        Pointers.putInt(call.word(5), formats.size());
    }
}
