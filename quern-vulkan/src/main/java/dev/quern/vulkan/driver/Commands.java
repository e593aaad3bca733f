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
import static org.lwjgl.vulkan.VK10.VK_NULL_HANDLE;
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

import dev.quern.runtime.spi.OffCarrier;
import dev.quern.runtime.spi.Work;

import org.jspecify.annotations.Nullable;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A command buffer being recorded. It puts a barrier ahead of a command that reads or writes what
 * an earlier one writes, or writes what one reads; and one after the last command.
 */
public final class Commands {
    public static final int MOST_TIMESTAMPS = 512;

    private static final int STAGES =
            VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    private static final int WRITES = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
    private static final int ACCESSES =
            WRITES
                    | VK_ACCESS_SHADER_READ_BIT
                    | VK_ACCESS_UNIFORM_READ_BIT
                    | VK_ACCESS_TRANSFER_READ_BIT;
    private static final int TRANSFERS = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;

    private final Gpu gpu;
    private final boolean computes;
    private final VkCommandBuffer buffer;
    private final DescriptorSets descriptors;
    private final Scratch scratch;
    private final Timestamps timestamps;
    private final List<Runnable> atEndOfStep = new ArrayList<>();
    private final List<Runnable> ifAbandoned = new ArrayList<>();
    private final List<Runnable> atRelease = new ArrayList<>();

    /** The buffers and images that are in use since the last barrier: true if they are written. */
    private final Map<Object, Boolean> inUse = new HashMap<>();

    /** Whether there is any command since the last barrier. */
    private boolean isBusy;

    private int barriers;
    private long boundPipeline;
    private long pool;
    private long fence;

    Commands(Gpu gpu, QueueFamilies.Choice queue) {
        this.gpu = gpu;
        computes = queue.family().computes();
        descriptors = new DescriptorSets(gpu);
        scratch = new Scratch(gpu);
        timestamps = new Timestamps(gpu, queue.family().timestampBits());
        VkDevice device = gpu.device();
        try (MemoryStack stack = MemoryStack.stackPush()) {
            LongBuffer made = stack.mallocLong(1);
            var poolInfo =
                    VkCommandPoolCreateInfo.calloc(stack)
                            .sType$Default()
                            .queueFamilyIndex(queue.number());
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
        barriers = 0;
        boundPipeline = VK_NULL_HANDLE;
        check(vkResetCommandPool(gpu.device(), pool, 0));
        check(vkResetFences(gpu.device(), fence));
        descriptors.trim();
        scratch.reset();
        timestamps.reset();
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

    /** Runs an action just before the {@link #borrow borrowed} memory is taken back. */
    public void atRelease(Runnable action) {
        atRelease.add(action);
    }

    /** Memory for one command to read or write, which holds anything. */
    public HostBlock borrow(long size) {
        return scratch.take(size);
    }

    /** Copies bytes. The ranges must not overlap. */
    public void copy(GpuBuffer from, long offset, GpuBuffer to, long toOffset, long size) {
        copy(from, offset, to, toOffset, List.of(new Work.Run(0, 0, size)));
    }

    /** The same for runs, which count from the two offsets. */
    public void copy(
            GpuBuffer from, long offset, GpuBuffer to, long toOffset, List<Work.Run> runs) {
        if (clashes(from, false) || clashes(to, true)) barrier();
        use(from, false);
        use(to, true);
        try (var regions = VkBufferCopy.malloc(runs.size())) {
            for (Work.Run run : runs)
                regions.get().set(offset + run.from(), toOffset + run.to(), run.size());
            vkCmdCopyBuffer(buffer, from.handle(), to.handle(), regions.flip());
        }
    }

    /** Repeats a word over a range of whole words. */
    public void fill(GpuBuffer target, long offset, long size, int word) {
        useAlone(target, true);
        vkCmdFillBuffer(buffer, target.handle(), offset, size, word);
    }

    /** Replaces all of an image's texels. Its changes of layout are barriers for the image. */
    public void copy(GpuBuffer from, GpuImage to) {
        int layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
        useAlone(from, false);
        transition(to, VK_IMAGE_LAYOUT_UNDEFINED, layout);
        try (MemoryStack stack = MemoryStack.stackPush()) {
            vkCmdCopyBufferToImage(buffer, from.handle(), to.handle(), layout, to.wholeCopy(stack));
        }
        transition(to, layout, VK_IMAGE_LAYOUT_GENERAL);
    }

    /** Copies all of an image's texels to the start of a buffer. */
    public void copy(GpuImage from, GpuBuffer to) {
        int layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
        useAlone(to, true);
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
     * @param bindings one for each of the shader's slots; the list must not change afterwards
     * @param groups how many groups there are in x, y and z
     */
    public void dispatch(
            Shader shader, long pipeline, List<Binding> bindings, byte[] pushed, int[] groups) {
        // An address may lead to any buffer.
        boolean waits = gpu.hasAddresses();
        for (int i = 0; i < bindings.size(); i++)
            waits |= clashes(bindings.get(i).resource(), shader.writes(i));
        if (waits) barrier();
        for (int i = 0; i < bindings.size(); i++) use(bindings.get(i).resource(), shader.writes(i));
        isBusy = true;

        if (pipeline != boundPipeline)
            vkCmdBindPipeline(buffer, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        boundPipeline = pipeline;
        try (MemoryStack stack = MemoryStack.stackPush()) {
            if (!bindings.isEmpty()) {
                LongBuffer sets = stack.longs(descriptors.get(shader, bindings));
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
        if (gpu.hasAddresses()) barrier();
    }

    /** Notes the time at which all earlier commands have ended, for {@link Submission#between}. */
    public int timestamp() {
        return timestamps.write(buffer);
    }

    private boolean clashes(@Nullable Object resource, boolean writes) {
        Boolean isWritten = inUse.get(resource);
        return isWritten != null && (isWritten || writes);
    }

    private void use(@Nullable Object resource, boolean writes) {
        isBusy = true;
        // No two copies share a borrowed block.
        if (resource == null || scratch.owns(resource)) return;
        if (writes) inUse.put(resource, true);
        else inUse.putIfAbsent(resource, false);
    }

    private void useAlone(GpuBuffer resource, boolean writes) {
        if (clashes(resource, writes)) barrier();
        use(resource, writes);
    }

    /** Makes later commands wait for all earlier ones. */
    public void barrier() {
        if (!isBusy) return;
        barrier(0, 0);
        barriers++;
    }

    /** The masks are of what waits besides the queue's own commands. */
    private void barrier(int moreStages, int moreAccesses) {
        int stages = computes ? STAGES : VK_PIPELINE_STAGE_TRANSFER_BIT;
        int accesses = computes ? ACCESSES : TRANSFERS;
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var memory =
                    VkMemoryBarrier.calloc(1, stack)
                            .sType$Default()
                            .srcAccessMask(accesses & WRITES)
                            .dstAccessMask(accesses | moreAccesses);
            vkCmdPipelineBarrier(buffer, stages, stages | moreStages, 0, memory, null, null);
        }
        inUse.clear();
        isBusy = false;
    }

    /** How many barriers there are between the commands so far. */
    int barriers() {
        return barriers;
    }

    /** Gives the {@link System#nanoTime} of the submission. */
    long submit(VkQueue queue) {
        endStep();
        barrier(VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
        check(vkEndCommandBuffer(buffer));
        gpu.requireValid();
        long now = System.nanoTime();
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var info =
                    VkSubmitInfo.calloc(stack)
                            .sType$Default()
                            .pCommandBuffers(stack.pointers(buffer));
            check(vkQueueSubmit(queue, info, fence));
        }
        ifAbandoned.clear();
        return now;
    }

    /** Gives the {@link System#nanoTime} at which the commands were seen to have ended. */
    long await() {
        if (OffCarrier.isNeeded()) return OffCarrier.get(this::await);
        int result;
        do {
            result = vkWaitForFences(gpu.device(), fence, true, Long.MAX_VALUE);
        } while (result == VK_TIMEOUT);
        long now = System.nanoTime();
        check(result);
        gpu.requireValid();
        return now;
    }

    Timestamps timestamps() {
        return timestamps;
    }

    private void check(int result) {
        gpu.check(result, "run commands");
    }

    void release() {
        for (Runnable action : atRelease) action.run();
        atRelease.clear();
    }

    void destroy() {
        ifAbandoned.reversed().forEach(Runnable::run);
        release();
        vkDestroyCommandPool(gpu.device(), pool, null);
        vkDestroyFence(gpu.device(), fence, null);
        descriptors.destroy();
        scratch.destroy();
        timestamps.destroy();
    }
}
