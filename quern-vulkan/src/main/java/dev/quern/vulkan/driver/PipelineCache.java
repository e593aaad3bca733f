package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.VK_PIPELINE_CACHE_HEADER_VERSION_ONE;
import static org.lwjgl.vulkan.VK10.VK_SUCCESS;
import static org.lwjgl.vulkan.VK10.VK_UUID_SIZE;
import static org.lwjgl.vulkan.VK10.vkCreatePipelineCache;
import static org.lwjgl.vulkan.VK10.vkDestroyPipelineCache;
import static org.lwjgl.vulkan.VK10.vkGetPipelineCacheData;

import dev.quern.runtime.spi.CodeCache;

import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkPhysicalDeviceProperties;
import org.lwjgl.vulkan.VkPipelineCacheCreateInfo;

import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;

/**
 * The driver's cache for one pipeline. With an entry for each, a process reads only what it runs,
 * and processes have nothing to merge.
 */
final class PipelineCache implements AutoCloseable {
    /** Four words and a UUID. */
    private static final int HEADER_SIZE = 4 * Integer.BYTES + VK_UUID_SIZE;

    private final Gpu gpu;
    private final CodeCache.Place place;
    private final byte @Nullable [] found;
    private final long handle;

    /** Drivers have crashed on foreign data, so this one sees only what it has written. */
    PipelineCache(Gpu gpu, CodeCache.Place place) {
        this.gpu = gpu;
        this.place = place;
        found = place.find();
        try (MemoryStack stack = MemoryStack.stackPush();
                Arena arena = Arena.ofConfined()) {
            var info = VkPipelineCacheCreateInfo.calloc(stack).sType$Default();
            if (found != null && isOf(gpu.adapter(), found))
                info.pInitialData(buffer(arena, found.length).put(0, found));
            LongBuffer made = stack.mallocLong(1);
            gpu.check(vkCreatePipelineCache(gpu.device(), info, null, made), "cache a pipeline");
            handle = made.get(0);
        }
    }

    /** Whether data has this device's header, and something after it. */
    static boolean isOf(Adapter adapter, byte[] data) {
        if (data.length <= HEADER_SIZE) return false;
        VkPhysicalDeviceProperties device = adapter.basics();
        ByteBuffer header = ByteBuffer.wrap(data, 0, HEADER_SIZE).order(ByteOrder.LITTLE_ENDIAN);
        return header.getInt() == HEADER_SIZE
                && header.getInt() == VK_PIPELINE_CACHE_HEADER_VERSION_ONE
                && header.getInt() == device.vendorID()
                && header.getInt() == device.deviceID()
                && header.equals(device.pipelineCacheUUID());
    }

    long handle() {
        return handle;
    }

    /** Writes what the driver has added. A failure only costs the next process some time. */
    void save() {
        try (MemoryStack stack = MemoryStack.stackPush();
                Arena arena = Arena.ofConfined()) {
            PointerBuffer size = stack.callocPointer(1);
            if (vkGetPipelineCacheData(gpu.device(), handle, size, null) != VK_SUCCESS) return;
            ByteBuffer buffer = buffer(arena, size.get(0));
            if (vkGetPipelineCacheData(gpu.device(), handle, size, buffer) != VK_SUCCESS) return;
            var data = new byte[(int) size.get(0)];
            buffer.get(data);
            if (isOf(gpu.adapter(), data) && !Arrays.equals(data, found)) place.put(data);
        }
    }

    private static ByteBuffer buffer(Arena arena, long size) {
        return arena.allocate(size, Long.BYTES).asByteBuffer();
    }

    @Override
    public void close() {
        vkDestroyPipelineCache(gpu.device(), handle, null);
    }
}
