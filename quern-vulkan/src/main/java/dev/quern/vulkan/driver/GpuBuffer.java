package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
import static org.lwjgl.vulkan.VK10.VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;
import static org.lwjgl.vulkan.VK10.VK_BUFFER_USAGE_TRANSFER_DST_BIT;
import static org.lwjgl.vulkan.VK10.VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
import static org.lwjgl.vulkan.VK10.VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
import static org.lwjgl.vulkan.VK10.VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
import static org.lwjgl.vulkan.VK10.VK_SHARING_MODE_CONCURRENT;
import static org.lwjgl.vulkan.VK10.VK_SUCCESS;
import static org.lwjgl.vulkan.VK10.vkCreateBufferView;
import static org.lwjgl.vulkan.VK10.vkDestroyBufferView;
import static org.lwjgl.vulkan.VK12.VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
import static org.lwjgl.vulkan.VK12.vkGetBufferDeviceAddress;

import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.util.vma.Vma;
import org.lwjgl.util.vma.VmaAllocationCreateInfo;
import org.lwjgl.util.vma.VmaAllocationInfo;
import org.lwjgl.vulkan.VkBufferCreateInfo;
import org.lwjgl.vulkan.VkBufferDeviceAddressInfo;
import org.lwjgl.vulkan.VkBufferViewCreateInfo;

import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A Vulkan buffer whose contents start undefined. Buffers share blocks of device memory, of which a
 * driver may allow only 4,096.
 */
public final class GpuBuffer implements AutoCloseable {
    /** Where a buffer's memory is. */
    public enum Place {
        /** On the device, out of the host's reach. */
        DEVICE,
        /** On a device that {@link Adapter#hasUnifiedMemory}, and mapped. */
        UNIFIED,
        /** On the host, and mapped. */
        HOST
    }

    /** Sizes are rounded up to this, since shaders may reach a last byte through a wider view. */
    public static final int GRANULE = 16;

    /** No device asks more of the offset of a {@link Binding}. */
    public static final int BINDING_ALIGNMENT = 256;

    /** That of long16, since a kernel can see a buffer's address. */
    private static final int ALIGNMENT = 128;

    private static final int USAGE =
            VK_BUFFER_USAGE_TRANSFER_SRC_BIT
                    | VK_BUFFER_USAGE_TRANSFER_DST_BIT
                    | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
                    | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
                    | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT
                    | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;

    private final Gpu gpu;
    private final long size;
    private final long handle;
    private final long allocation;
    private final @Nullable MemorySegment mapped;
    private final Map<List<Long>, Long> views = new HashMap<>();

    public GpuBuffer(Gpu gpu, long leastSize, Place place) {
        this.gpu = gpu;
        size = Math.max(1, Math.ceilDiv(leastSize, GRANULE)) * GRANULE;
        try (MemoryStack stack = MemoryStack.stackPush()) {
            int usage =
                    USAGE | (gpu.hasAddresses() ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0);
            var info = VkBufferCreateInfo.calloc(stack).sType$Default().size(size).usage(usage);
            QueueFamilies families = gpu.families();
            if (!families.areOneFamily()) {
                info.sharingMode(VK_SHARING_MODE_CONCURRENT)
                        .queueFamilyIndexCount(2)
                        .pQueueFamilyIndices(
                                stack.ints(
                                        families.compute().number(), families.transfer().number()));
            }
            LongBuffer buffer = stack.mallocLong(1);
            PointerBuffer memory = stack.mallocPointer(1);
            var made = VmaAllocationInfo.malloc(stack);
            int result =
                    Vma.vmaCreateBuffer(
                            gpu.allocator(), info, request(place, stack), buffer, memory, made);
            if (result < VK_SUCCESS) gpu.check(result, "allocate " + leastSize + " bytes");
            handle = buffer.get(0);
            allocation = memory.get(0);
            mapped =
                    place == Place.DEVICE
                            ? null
                            : MemorySegment.ofAddress(made.pMappedData()).reinterpret(size);
        }
    }

    private static VmaAllocationCreateInfo request(Place place, MemoryStack stack) {
        var request = VmaAllocationCreateInfo.calloc(stack).minAlignment(ALIGNMENT);
        return switch (place) {
            case DEVICE -> request.preferredFlags(VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
            case UNIFIED ->
                    request.flags(Vma.VMA_ALLOCATION_CREATE_MAPPED_BIT)
                            .requiredFlags(Adapter.UNIFIED_MEMORY);
            case HOST ->
                    request.flags(Vma.VMA_ALLOCATION_CREATE_MAPPED_BIT)
                            .requiredFlags(
                                    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
                                            | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
                            .preferredFlags(VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
        };
    }

    long handle() {
        return handle;
    }

    public Binding binding() {
        return binding(0, size);
    }

    public Binding binding(long offset, long bytes) {
        return new Binding(this, handle, offset, bytes);
    }

    /** The size after rounding up. */
    public long size() {
        return size;
    }

    public boolean isMapped() {
        return mapped != null;
    }

    /** The memory of a buffer that {@link #isMapped}. */
    public MemorySegment memory() {
        return Objects.requireNonNull(mapped);
    }

    /** Where the buffer is, on a device that was opened with addresses. */
    public long address() {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var info = VkBufferDeviceAddressInfo.calloc(stack).sType$Default().buffer(handle);
            return vkGetBufferDeviceAddress(gpu.device(), info);
        }
    }

    /** A view of the first bytes as texels. It lasts as long as the buffer. */
    public synchronized Binding view(int format, long bytes) {
        long view =
                views.computeIfAbsent(List.of((long) format, bytes), _ -> newView(format, bytes));
        return new Binding(this, view, 0, 0);
    }

    private long newView(int format, long bytes) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var info =
                    VkBufferViewCreateInfo.calloc(stack)
                            .sType$Default()
                            .buffer(handle)
                            .format(format)
                            .range(bytes);
            LongBuffer made = stack.mallocLong(1);
            gpu.check(
                    vkCreateBufferView(gpu.device(), info, null, made), "view a buffer as texels");
            return made.get(0);
        }
    }

    @Override
    public synchronized void close() {
        for (long view : views.values()) vkDestroyBufferView(gpu.device(), view, null);
        Vma.vmaDestroyBuffer(gpu.allocator(), handle, allocation);
    }
}
