package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_SAMPLER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_LAYOUT_GENERAL;
import static org.lwjgl.vulkan.VK10.VK_WHOLE_SIZE;
import static org.lwjgl.vulkan.VK10.vkAllocateDescriptorSets;
import static org.lwjgl.vulkan.VK10.vkCreateDescriptorPool;
import static org.lwjgl.vulkan.VK10.vkDestroyDescriptorPool;
import static org.lwjgl.vulkan.VK10.vkResetDescriptorPool;
import static org.lwjgl.vulkan.VK10.vkUpdateDescriptorSets;

import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkDescriptorBufferInfo;
import org.lwjgl.vulkan.VkDescriptorImageInfo;
import org.lwjgl.vulkan.VkDescriptorPoolCreateInfo;
import org.lwjgl.vulkan.VkDescriptorPoolSize;
import org.lwjgl.vulkan.VkDescriptorSetAllocateInfo;
import org.lwjgl.vulkan.VkWriteDescriptorSet;

import java.nio.LongBuffer;

/** The descriptor sets of one dispatch at a time. */
final class DescriptorPool {
    /** The types from a sampler to a storage buffer, which are numbered from 0. */
    private static final int TYPES = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER + 1;

    private final Gpu gpu;
    private long pool;

    /** How many sets the pool has room for, and how many descriptors of each type. */
    private int capacity;

    DescriptorPool(Gpu gpu) {
        this.gpu = gpu;
    }

    /** Gives up the sets made before, and makes a shader's, with a handle for each of its slots. */
    LongBuffer fill(Shader shader, long[] handles, MemoryStack stack) {
        reserve(Math.max(handles.length, shader.setLayouts().length), stack);
        var info =
                VkDescriptorSetAllocateInfo.calloc(stack)
                        .sType$Default()
                        .descriptorPool(pool)
                        .pSetLayouts(stack.longs(shader.setLayouts()));
        LongBuffer sets = stack.mallocLong(shader.setLayouts().length);
        gpu.check(vkAllocateDescriptorSets(gpu.device(), info, sets), "bind arguments");
        var writes = VkWriteDescriptorSet.calloc(handles.length, stack);
        for (int i = 0; i < handles.length; i++) {
            Slot slot = shader.slots().get(i);
            VkWriteDescriptorSet write =
                    writes.get(i)
                            .sType$Default()
                            .dstSet(sets.get(slot.set()))
                            .dstBinding(slot.binding())
                            .descriptorType(slot.type())
                            .descriptorCount(1);
            describe(write, handles[i], stack);
        }
        vkUpdateDescriptorSets(gpu.device(), writes, null);
        return sets;
    }

    private static void describe(VkWriteDescriptorSet write, long handle, MemoryStack stack) {
        switch (write.descriptorType()) {
            case VK_DESCRIPTOR_TYPE_SAMPLER ->
                    write.pImageInfo(VkDescriptorImageInfo.calloc(1, stack).sampler(handle));
            case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ->
                    write.pImageInfo(
                            VkDescriptorImageInfo.calloc(1, stack)
                                    .imageView(handle)
                                    .imageLayout(VK_IMAGE_LAYOUT_GENERAL));
            case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER ->
                    write.pTexelBufferView(stack.longs(handle));
            default ->
                    write.pBufferInfo(
                            VkDescriptorBufferInfo.calloc(1, stack)
                                    .buffer(handle)
                                    .range(VK_WHOLE_SIZE));
        }
    }

    private void reserve(int needed, MemoryStack stack) {
        if (needed <= capacity) {
            vkResetDescriptorPool(gpu.device(), pool, 0);
            return;
        }
        var sizes = VkDescriptorPoolSize.calloc(TYPES, stack);
        for (int type = 0; type < TYPES; type++) sizes.get(type).set(type, 2 * needed);
        var info =
                VkDescriptorPoolCreateInfo.calloc(stack)
                        .sType$Default()
                        .maxSets(2 * needed)
                        .pPoolSizes(sizes);
        LongBuffer made = stack.mallocLong(1);
        gpu.check(vkCreateDescriptorPool(gpu.device(), info, null, made), "bind arguments");
        destroy();
        pool = made.get(0);
        capacity = 2 * needed;
    }

    void destroy() {
        vkDestroyDescriptorPool(gpu.device(), pool, null);
    }
}
