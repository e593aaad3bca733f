package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.VK_ACCESS_HOST_READ_BIT;
import static org.lwjgl.vulkan.VK10.VK_ACCESS_HOST_WRITE_BIT;
import static org.lwjgl.vulkan.VK10.VK_ACCESS_SHADER_READ_BIT;
import static org.lwjgl.vulkan.VK10.VK_ACCESS_SHADER_WRITE_BIT;
import static org.lwjgl.vulkan.VK10.VK_ACCESS_TRANSFER_READ_BIT;
import static org.lwjgl.vulkan.VK10.VK_ACCESS_TRANSFER_WRITE_BIT;
import static org.lwjgl.vulkan.VK10.VK_ACCESS_UNIFORM_READ_BIT;
import static org.lwjgl.vulkan.VK10.VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_LAYOUT_GENERAL;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_LAYOUT_UNDEFINED;
import static org.lwjgl.vulkan.VK10.VK_PIPELINE_BIND_POINT_COMPUTE;
import static org.lwjgl.vulkan.VK10.VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
import static org.lwjgl.vulkan.VK10.VK_PIPELINE_STAGE_HOST_BIT;
import static org.lwjgl.vulkan.VK10.VK_PIPELINE_STAGE_TRANSFER_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUEUE_FAMILY_IGNORED;
import static org.lwjgl.vulkan.VK10.VK_SHADER_STAGE_COMPUTE_BIT;
import static org.lwjgl.vulkan.VK10.VK_TIMEOUT;
import static org.lwjgl.vulkan.VK10.vkAllocateCommandBuffers;
import static org.lwjgl.vulkan.VK10.vkBeginCommandBuffer;
import static org.lwjgl.vulkan.VK10.vkCmdBindDescriptorSets;
import static org.lwjgl.vulkan.VK10.vkCmdBindPipeline;
import static org.lwjgl.vulkan.VK10.vkCmdCopyBuffer;
import static org.lwjgl.vulkan.VK10.vkCmdCopyBufferToImage;
import static org.lwjgl.vulkan.VK10.vkCmdCopyImageToBuffer;
import static org.lwjgl.vulkan.VK10.vkCmdDispatch;
import static org.lwjgl.vulkan.VK10.vkCmdFillBuffer;
import static org.lwjgl.vulkan.VK10.vkCmdPipelineBarrier;
import static org.lwjgl.vulkan.VK10.vkCmdPushConstants;
import static org.lwjgl.vulkan.VK10.vkCreateCommandPool;
import static org.lwjgl.vulkan.VK10.vkCreateFence;
import static org.lwjgl.vulkan.VK10.vkDestroyCommandPool;
import static org.lwjgl.vulkan.VK10.vkDestroyFence;
import static org.lwjgl.vulkan.VK10.vkEndCommandBuffer;
import static org.lwjgl.vulkan.VK10.vkQueueSubmit;
import static org.lwjgl.vulkan.VK10.vkResetCommandPool;
import static org.lwjgl.vulkan.VK10.vkResetFences;
import static org.lwjgl.vulkan.VK10.vkWaitForFences;

import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkBufferCopy;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkCommandBufferAllocateInfo;
import org.lwjgl.vulkan.VkCommandBufferBeginInfo;
import org.lwjgl.vulkan.VkCommandPoolCreateInfo;
import org.lwjgl.vulkan.VkDevice;
import org.lwjgl.vulkan.VkFenceCreateInfo;
import org.lwjgl.vulkan.VkImageMemoryBarrier;
import org.lwjgl.vulkan.VkMemoryBarrier;
import org.lwjgl.vulkan.VkQueue;
import org.lwjgl.vulkan.VkSubmitInfo;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;

/** A command buffer being recorded. A barrier goes ahead of each command, and after the last. */
public final class Commands {
    private static final int STAGES =
            VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    private static final int WRITES = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
    private static final int ACCESSES =
            WRITES
                    | VK_ACCESS_SHADER_READ_BIT
                    | VK_ACCESS_UNIFORM_READ_BIT
                    | VK_ACCESS_TRANSFER_READ_BIT;

    private final Gpu gpu;

    private final VkCommandBuffer buffer;
    private final List<Runnable> atEndOfStep = new ArrayList<>();
    private final List<Runnable> ifAbandoned = new ArrayList<>();

    /** One for each dispatch of a recording. They are kept for later recordings. */
    private final List<DescriptorPool> descriptors = new ArrayList<>();

    private int dispatches;
    private long pool;
    private long fence;

    Commands(Gpu gpu, int family) {
        this.gpu = gpu;

        VkDevice device = gpu.device();
        try (MemoryStack stack = MemoryStack.stackPush()) {
            LongBuffer made = stack.mallocLong(1);
            var poolInfo =
                    VkCommandPoolCreateInfo.calloc(stack).sType$Default().queueFamilyIndex(family);
            check(vkCreateCommandPool(device, poolInfo, null, made));
            pool = made.get(0);
            check(
                    vkCreateFence(
                            device, VkFenceCreateInfo.calloc(stack).sType$Default(), null, made));
            fence = made.get(0);
            var info =
                    VkCommandBufferAllocateInfo.calloc(stack)
                            .sType$Default()
                            .commandPool(pool)
                            .commandBufferCount(1);
            PointerBuffer allocated = stack.mallocPointer(1);
            check(vkAllocateCommandBuffers(device, info, allocated));
            buffer = new VkCommandBuffer(allocated.get(0), device);
        } catch (RuntimeException e) {
            destroy();
            throw e;
        }
    }

    void begin() {
        dispatches = 0;
        check(vkResetCommandPool(gpu.device(), pool, 0));
        check(vkResetFences(gpu.device(), fence));
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var info =
                    VkCommandBufferBeginInfo.calloc(stack)
                            .sType$Default()
                            .flags(VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
            check(vkBeginCommandBuffer(buffer, info));
        }
    }

    /** Runs an action once the present launch or copy is recorded, and before the next is. */
    public void atEndOfStep(Runnable action) {
        atEndOfStep.add(action);
    }

    /** Ends a launch or a copy. Submitting ends the last. */
    public void endStep() {
        for (Runnable action : atEndOfStep) action.run();
        atEndOfStep.clear();
    }

    /** Runs an action if the recording is never submitted. Later ones run first. */
    public void ifAbandoned(Runnable undo) {
        ifAbandoned.add(undo);
    }

    /** Copies bytes. The ranges must not overlap. */
    public void copy(GpuBuffer from, long offset, GpuBuffer to, long toOffset, long size) {
        barrier(STAGES, ACCESSES);
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var region =
                    VkBufferCopy.calloc(1, stack).srcOffset(offset).dstOffset(toOffset).size(size);
            vkCmdCopyBuffer(buffer, from.handle(), to.handle(), region);
        }
    }

    /** Sets a whole buffer to zero. */
    public void clear(GpuBuffer target) {
        barrier(STAGES, ACCESSES);
        vkCmdFillBuffer(buffer, target.handle(), 0, target.size(), 0);
    }

    /** Replaces all of an image's texels. */
    public void copy(GpuBuffer from, GpuImage to) {
        int layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
        barrier(STAGES, ACCESSES);
        transition(to, VK_IMAGE_LAYOUT_UNDEFINED, layout);
        try (MemoryStack stack = MemoryStack.stackPush()) {
            vkCmdCopyBufferToImage(buffer, from.handle(), to.handle(), layout, to.wholeCopy(stack));
        }
        transition(to, layout, VK_IMAGE_LAYOUT_GENERAL);
    }

    /** Copies all of an image's texels to the start of a buffer. */
    public void copy(GpuImage from, GpuBuffer to) {
        int layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
        barrier(STAGES, ACCESSES);
        transition(from, VK_IMAGE_LAYOUT_GENERAL, layout);
        try (MemoryStack stack = MemoryStack.stackPush()) {
            vkCmdCopyImageToBuffer(
                    buffer, from.handle(), layout, to.handle(), from.wholeCopy(stack));
        }
        transition(from, layout, VK_IMAGE_LAYOUT_GENERAL);
    }

    private void transition(GpuImage image, int from, int to) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var change =
                    VkImageMemoryBarrier.calloc(1, stack)
                            .sType$Default()
                            .image(image.handle())
                            .oldLayout(from)
                            .newLayout(to)
                            .srcAccessMask(WRITES)
                            .dstAccessMask(ACCESSES)
                            .srcQueueFamilyIndex(VK_QUEUE_FAMILY_IGNORED)
                            .dstQueueFamilyIndex(VK_QUEUE_FAMILY_IGNORED);
            image.selectAll(change.subresourceRange());
            vkCmdPipelineBarrier(buffer, STAGES, STAGES, 0, null, null, change);
        }
    }

    /**
     * Runs work-groups.
     *
     * @param handles for each of the shader's slots, a buffer, a view or a sampler
     * @param groups how many groups there are in x, y and z
     */
    public void dispatch(
            Shader shader, long pipeline, long[] handles, byte[] pushed, int[] groups) {
        barrier(STAGES, ACCESSES);
        vkCmdBindPipeline(buffer, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        try (MemoryStack stack = MemoryStack.stackPush()) {
            if (handles.length > 0) {
                if (dispatches == descriptors.size()) descriptors.add(new DescriptorPool(gpu));
                LongBuffer sets = descriptors.get(dispatches++).fill(shader, handles, stack);
                vkCmdBindDescriptorSets(
                        buffer, VK_PIPELINE_BIND_POINT_COMPUTE, shader.layout(), 0, sets, null);
            }
            if (pushed.length > 0) {
                vkCmdPushConstants(
                        buffer,
                        shader.layout(),
                        VK_SHADER_STAGE_COMPUTE_BIT,
                        0,
                        stack.bytes(pushed));
            }
        }
        vkCmdDispatch(buffer, groups[0], groups[1], groups[2]);
    }

    private void barrier(int stages, int accesses) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var memory =
                    VkMemoryBarrier.calloc(1, stack)
                            .sType$Default()
                            .srcAccessMask(WRITES)
                            .dstAccessMask(accesses);
            vkCmdPipelineBarrier(buffer, STAGES, stages, 0, memory, null, null);
        }
    }

    void submit(VkQueue queue) {
        endStep();
        barrier(VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
        check(vkEndCommandBuffer(buffer));
        gpu.requireValid();
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var info =
                    VkSubmitInfo.calloc(stack)
                            .sType$Default()
                            .pCommandBuffers(stack.pointers(buffer));
            check(vkQueueSubmit(queue, info, fence));
        }
        ifAbandoned.clear();
    }

    void await() {
        int result;
        do {
            result = vkWaitForFences(gpu.device(), fence, true, Long.MAX_VALUE);
        } while (result == VK_TIMEOUT);
        check(result);
    }

    private void check(int result) {
        gpu.check(result, "run commands");
    }

    void destroy() {
        ifAbandoned.reversed().forEach(Runnable::run);
        descriptors.forEach(DescriptorPool::destroy);
        vkDestroyFence(gpu.device(), fence, null);
        vkDestroyCommandPool(gpu.device(), pool, null);
    }
}
