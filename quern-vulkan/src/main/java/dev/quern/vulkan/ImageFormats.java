package dev.quern.vulkan;

import static org.lwjgl.vulkan.VK10.VK_FORMAT_B8G8R8A8_SRGB;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_B8G8R8A8_UNORM;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R16G16B16A16_SFLOAT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R16G16B16A16_SINT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R16G16B16A16_SNORM;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R16G16B16A16_UINT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R16G16B16A16_UNORM;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R16G16_SFLOAT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R16G16_SINT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R16G16_SNORM;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R16G16_UINT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R16G16_UNORM;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R16_SFLOAT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R16_SINT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R16_SNORM;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R16_UINT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R16_UNORM;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R32G32B32A32_SFLOAT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R32G32B32A32_SINT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R32G32B32A32_UINT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R32G32_SFLOAT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R32G32_SINT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R32G32_UINT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R32_SFLOAT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R32_SINT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R32_UINT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R8G8B8A8_SINT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R8G8B8A8_SNORM;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R8G8B8A8_SRGB;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R8G8B8A8_UINT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R8G8B8A8_UNORM;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R8G8_SINT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R8G8_SNORM;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R8G8_UINT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R8G8_UNORM;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R8_SINT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R8_SNORM;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R8_UINT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R8_UNORM;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_UNDEFINED;

import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageFormat;

/** The Vulkan formats that store and read texels just as OpenCL's do. */
final class ImageFormats {
    private ImageFormats() {}

    /** The format, or {@code VK_FORMAT_UNDEFINED} if there is none. */
    static int of(ImageFormat format) {
        return switch (format.order()) {
            case R -> plain(format.type())[0];
            case RG -> plain(format.type())[1];
            case RGBA -> plain(format.type())[2];
            case BGRA ->
                    format.type() == ChannelType.UNORM_INT8
                            ? VK_FORMAT_B8G8R8A8_UNORM
                            : VK_FORMAT_UNDEFINED;
            case SRGBA -> VK_FORMAT_R8G8B8A8_SRGB;
            case SBGRA -> VK_FORMAT_B8G8R8A8_SRGB;
            // A view could rearrange these, but neither for stores nor for the border colour.
            case A, INTENSITY, LUMINANCE, DEPTH -> VK_FORMAT_UNDEFINED;
        };
    }

    /** The formats with one, two and four channels of a type. */
    private static int[] plain(ChannelType type) {
        return switch (type) {
            case SNORM_INT8 ->
                    new int[] {VK_FORMAT_R8_SNORM, VK_FORMAT_R8G8_SNORM, VK_FORMAT_R8G8B8A8_SNORM};
            case SNORM_INT16 ->
                    new int[] {
                        VK_FORMAT_R16_SNORM, VK_FORMAT_R16G16_SNORM, VK_FORMAT_R16G16B16A16_SNORM
                    };
            case UNORM_INT8 ->
                    new int[] {VK_FORMAT_R8_UNORM, VK_FORMAT_R8G8_UNORM, VK_FORMAT_R8G8B8A8_UNORM};
            case UNORM_INT16 ->
                    new int[] {
                        VK_FORMAT_R16_UNORM, VK_FORMAT_R16G16_UNORM, VK_FORMAT_R16G16B16A16_UNORM
                    };
            case SIGNED_INT8 ->
                    new int[] {VK_FORMAT_R8_SINT, VK_FORMAT_R8G8_SINT, VK_FORMAT_R8G8B8A8_SINT};
            case SIGNED_INT16 ->
                    new int[] {
                        VK_FORMAT_R16_SINT, VK_FORMAT_R16G16_SINT, VK_FORMAT_R16G16B16A16_SINT
                    };
            case SIGNED_INT32 ->
                    new int[] {
                        VK_FORMAT_R32_SINT, VK_FORMAT_R32G32_SINT, VK_FORMAT_R32G32B32A32_SINT
                    };
            case UNSIGNED_INT8 ->
                    new int[] {VK_FORMAT_R8_UINT, VK_FORMAT_R8G8_UINT, VK_FORMAT_R8G8B8A8_UINT};
            case UNSIGNED_INT16 ->
                    new int[] {
                        VK_FORMAT_R16_UINT, VK_FORMAT_R16G16_UINT, VK_FORMAT_R16G16B16A16_UINT
                    };
            case UNSIGNED_INT32 ->
                    new int[] {
                        VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32B32A32_UINT
                    };
            case HALF_FLOAT ->
                    new int[] {
                        VK_FORMAT_R16_SFLOAT, VK_FORMAT_R16G16_SFLOAT, VK_FORMAT_R16G16B16A16_SFLOAT
                    };
            case FLOAT ->
                    new int[] {
                        VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT
                    };
        };
    }
}
