package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_COLOR_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_TYPE_1D;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_USAGE_SAMPLED_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_USAGE_STORAGE_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_USAGE_TRANSFER_DST_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_VIEW_TYPE_1D;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_VIEW_TYPE_1D_ARRAY;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_VIEW_TYPE_2D;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_VIEW_TYPE_2D_ARRAY;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_VIEW_TYPE_3D;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
import static org.lwjgl.vulkan.VK10.VK_SAMPLE_COUNT_1_BIT;
import static org.lwjgl.vulkan.VK10.VK_SUCCESS;
import static org.lwjgl.vulkan.VK10.vkCreateImageView;
import static org.lwjgl.vulkan.VK10.vkDestroyImageView;

import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageShape;

import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.util.vma.Vma;
import org.lwjgl.util.vma.VmaAllocationCreateInfo;
import org.lwjgl.vulkan.VkBufferImageCopy;
import org.lwjgl.vulkan.VkImageCreateInfo;
import org.lwjgl.vulkan.VkImageSubresourceRange;
import org.lwjgl.vulkan.VkImageViewCreateInfo;

import java.nio.LongBuffer;

/**
 * A colour image with one mip level, and a view of all of it. Between copies, its layout is the
 * general one.
 */
public final class GpuImage implements AutoCloseable {
    private final Gpu gpu;
    private final ImageDescriptor descriptor;
    private final long handle;
    private final long allocation;
    private final long view;

    /** Makes an image that can be sampled, or stored to, if its format allows. */
    public GpuImage(Gpu gpu, ImageDescriptor descriptor, int format) {
        this.gpu = gpu;
        this.descriptor = descriptor;
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var info =
                    VkImageCreateInfo.calloc(stack)
                            .sType$Default()
                            .imageType(VK_IMAGE_TYPE_1D + descriptor.shape().dimensions() - 1)
                            .format(format)
                            .mipLevels(1)
                            .arrayLayers(descriptor.layers())
                            .samples(VK_SAMPLE_COUNT_1_BIT)
                            .usage(usage(gpu.adapter().formatFeatures(format, false)));
            info.extent().set(descriptor.width(), descriptor.height(), descriptor.depth());
            var request =
                    VmaAllocationCreateInfo.calloc(stack)
                            .preferredFlags(VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
            LongBuffer made = stack.mallocLong(1);
            PointerBuffer memory = stack.mallocPointer(1);
            gpu.check(
                    Vma.vmaCreateImage(gpu.allocator(), info, request, made, memory, null),
                    "allocate a " + descriptor);
            handle = made.get(0);
            allocation = memory.get(0);
            var viewInfo =
                    VkImageViewCreateInfo.calloc(stack)
                            .sType$Default()
                            .image(handle)
                            .viewType(viewType(descriptor.shape()))
                            .format(format);
            selectAll(viewInfo.subresourceRange());
            int result = vkCreateImageView(gpu.device(), viewInfo, null, made);
            if (result < VK_SUCCESS) Vma.vmaDestroyImage(gpu.allocator(), handle, allocation);
            gpu.check(result, "view an image");
            view = made.get(0);
        }
    }

    private static int usage(int features) {
        return VK_IMAGE_USAGE_TRANSFER_SRC_BIT
                | VK_IMAGE_USAGE_TRANSFER_DST_BIT
                | ((features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT) != 0
                        ? VK_IMAGE_USAGE_SAMPLED_BIT
                        : 0)
                | ((features & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) != 0
                        ? VK_IMAGE_USAGE_STORAGE_BIT
                        : 0);
    }

    private static int viewType(ImageShape shape) {
        return switch (shape.dimensions()) {
            case 1 -> shape.isArray() ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
            case 2 -> shape.isArray() ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
            default -> VK_IMAGE_VIEW_TYPE_3D;
        };
    }

    void selectAll(VkImageSubresourceRange range) {
        range.set(VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, descriptor.layers());
    }

    /** A copy of every texel, to or from a buffer that holds them as the descriptor says. */
    VkBufferImageCopy.Buffer wholeCopy(MemoryStack stack) {
        var copy = VkBufferImageCopy.calloc(1, stack).bufferRowLength(descriptor.rowLength());
        copy.imageSubresource().set(VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, descriptor.layers());
        copy.imageExtent().set(descriptor.width(), descriptor.height(), descriptor.depth());
        return copy;
    }

    long handle() {
        return handle;
    }

    public Binding binding() {
        return new Binding(this, view, 0, 0);
    }

    @Override
    public void close() {
        vkDestroyImageView(gpu.device(), view, null);
        Vma.vmaDestroyImage(gpu.allocator(), handle, allocation);
    }
}
