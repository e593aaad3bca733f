package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_SAMPLER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_LAYOUT_GENERAL;
import static org.lwjgl.vulkan.VK10.vkAllocateDescriptorSets;
import static org.lwjgl.vulkan.VK10.vkCreateDescriptorPool;
import static org.lwjgl.vulkan.VK10.vkDestroyDescriptorPool;
import static org.lwjgl.vulkan.VK10.vkUpdateDescriptorSets;

import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkDescriptorBufferInfo;
import org.lwjgl.vulkan.VkDescriptorImageInfo;
import org.lwjgl.vulkan.VkDescriptorPoolCreateInfo;
import org.lwjgl.vulkan.VkDescriptorPoolSize;
import org.lwjgl.vulkan.VkDescriptorSetAllocateInfo;
import org.lwjgl.vulkan.VkWriteDescriptorSet;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The descriptor sets of one recording at a time. A later one with the same bindings reuses them.
 */
final class DescriptorSets {
    /** The types from a sampler to a storage buffer, which are numbered from 0. */
    private static final int TYPES = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER + 1;

    /** How many sets a pool has room for, and how many descriptors of each type. */
    private static final int POOL_SIZE = 256;

    /** Beyond this many, most are likely to be of buffers that are gone. */
    private static final int MOST_KEPT = 2048;

    private record Key(Shader shader, List<Binding> bindings) {}

    private final Gpu gpu;
    private final Map<Key, long[]> made = new HashMap<>();
    private final List<Long> pools = new ArrayList<>();

    /** What is left of the last pool. */
    private int room;

    DescriptorSets(Gpu gpu) {
        this.gpu = gpu;
    }

    /** A shader's sets, with a binding for each of its slots. */
    long[] get(Shader shader, List<Binding> bindings) {
        return made.computeIfAbsent(new Key(shader, bindings), this::make);
    }

    private long[] make(Key key) {
        long[] layouts = key.shader().setLayouts();
        int count = key.bindings().size();
        var sets = new long[layouts.length];
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var info =
                    VkDescriptorSetAllocateInfo.calloc(stack)
                            .sType$Default()
                            .descriptorPool(reserve(Math.max(count, layouts.length), stack))
                            .pSetLayouts(stack.longs(layouts));
            gpu.check(vkAllocateDescriptorSets(gpu.device(), info, sets), "bind arguments");

            var writes = VkWriteDescriptorSet.calloc(count, stack);
            for (int i = 0; i < count; i++) {
                Slot slot = key.shader().slots().get(i);
                VkWriteDescriptorSet write =
                        writes.get(i)
                                .sType$Default()
                                .dstSet(sets[slot.set()])
                                .dstBinding(slot.binding())
                                .descriptorType(slot.type())
                                .descriptorCount(1);
                describe(write, key.bindings().get(i), stack);
            }
            vkUpdateDescriptorSets(gpu.device(), writes, null);
        }
        return sets;
    }

    private static void describe(VkWriteDescriptorSet write, Binding binding, MemoryStack stack) {
        long handle = binding.handle();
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
                                    .offset(binding.offset())
                                    .range(binding.size()));
        }
    }

    private long reserve(int needed, MemoryStack stack) {
        if (needed > room) {
            int size = Math.max(needed, POOL_SIZE);
            var sizes = VkDescriptorPoolSize.calloc(TYPES, stack);
            for (int type = 0; type < TYPES; type++) sizes.get(type).set(type, size);
            var info =
                    VkDescriptorPoolCreateInfo.calloc(stack)
                            .sType$Default()
                            .maxSets(size)
                            .pPoolSizes(sizes);
            LongBuffer pool = stack.mallocLong(1);
            gpu.check(vkCreateDescriptorPool(gpu.device(), info, null, pool), "bind arguments");
            pools.add(pool.get(0));
            room = size;
        }
        room -= needed;
        return pools.getLast();
    }

    /** Between recordings: starts afresh if there are many sets. */
    void trim() {
        if (made.size() > MOST_KEPT) destroy();
    }

    void destroy() {
        for (long pool : pools) vkDestroyDescriptorPool(gpu.device(), pool, null);
        pools.clear();
        made.clear();
        room = 0;
    }
}
