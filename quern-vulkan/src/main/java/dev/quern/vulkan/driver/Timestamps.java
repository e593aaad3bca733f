package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.VK_NULL_HANDLE;
import static org.lwjgl.vulkan.VK10.VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUERY_RESULT_64_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUERY_RESULT_WAIT_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUERY_TYPE_TIMESTAMP;
import static org.lwjgl.vulkan.VK10.vkCmdWriteTimestamp;
import static org.lwjgl.vulkan.VK10.vkCreateQueryPool;
import static org.lwjgl.vulkan.VK10.vkDestroyQueryPool;
import static org.lwjgl.vulkan.VK10.vkGetQueryPoolResults;
import static org.lwjgl.vulkan.VK12.vkResetQueryPool;

import org.jspecify.annotations.Nullable;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkQueryPoolCreateInfo;

import java.nio.LongBuffer;
import java.util.Objects;

/** The device's times of one recording at a time. */
final class Timestamps {
    private final Gpu gpu;
    private final int bits;
    private final double period;
    private long pool;
    private int count;
    private long @Nullable [] ticks;

    /** A queue whose timestamps have no {@code bits} keeps none. */
    Timestamps(Gpu gpu, int bits) {
        this.gpu = gpu;
        this.bits = bits;
        period = gpu.adapter().limits().timestampPeriod();
    }

    boolean areKept() {
        return bits != 0;
    }

    /** Notes when all earlier commands have ended, and gives the note's number. */
    int write(VkCommandBuffer buffer) {
        if (!areKept()) return 0;
        if (pool == VK_NULL_HANDLE) create();
        Objects.checkIndex(count, Commands.MOST_TIMESTAMPS);
        vkCmdWriteTimestamp(buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, count);
        return count++;
    }

    private void create() {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var info =
                    VkQueryPoolCreateInfo.calloc(stack)
                            .sType$Default()
                            .queryType(VK_QUERY_TYPE_TIMESTAMP)
                            .queryCount(Commands.MOST_TIMESTAMPS);
            LongBuffer made = stack.mallocLong(1);
            gpu.check(vkCreateQueryPool(gpu.device(), info, null, made), "time commands");
            pool = made.get(0);
        }
        vkResetQueryPool(gpu.device(), pool, 0, Commands.MOST_TIMESTAMPS);
    }

    /** Once the commands have run: the nanoseconds from a timestamp to the last one. */
    long nanosToLast(int number) {
        if (ticks == null) {
            var read = new long[count];
            int flags = VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT;
            gpu.check(
                    vkGetQueryPoolResults(gpu.device(), pool, 0, count, read, Long.BYTES, flags),
                    "time commands");
            ticks = read;
        }
        return (long) (between(ticks[number], ticks[count - 1], bits) * period);
    }

    /** The counter wraps around at its own width. Readings that are out of order give 0. */
    static long between(long first, long second, int bits) {
        int unused = Long.SIZE - bits;
        return Math.max(0, (second - first) << unused >> unused);
    }

    void reset() {
        if (count > 0) vkResetQueryPool(gpu.device(), pool, 0, count);
        count = 0;
        ticks = null;
    }

    void destroy() {
        vkDestroyQueryPool(gpu.device(), pool, null);
    }
}
