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
import static org.lwjgl.vulkan.VK12.VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT;

import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkDescriptorBufferInfo;
import org.lwjgl.vulkan.VkDescriptorImageInfo;
import org.lwjgl.vulkan.VkDescriptorPoolCreateInfo;
import org.lwjgl.vulkan.VkDescriptorPoolSize;
import org.lwjgl.vulkan.VkDescriptorSetAllocateInfo;
import org.lwjgl.vulkan.VkWriteDescriptorSet;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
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

    /** The device has room for only so many descriptors in update-after-bind pools. */
    private static final int MOST_POOLS = 128;

    private record Key(Shader shader, List<Binding> bindings) {}

    private final Gpu gpu;
    private final Map<Key, long[]> made = new HashMap<>();
    private final List<Long> pools = new ArrayList<>();

    /** The pool that usual sets come from, and what is left of it. */
    private long shared;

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
        List<Slot> slots = key.shader().slots();
        long pool =
                key.shader().hasLargeSets()
                        ? ownPool(slots, layouts.length)
                        : reserve(Math.max(slots.size(), layouts.length));
        var sets = new long[layouts.length];
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var info =
                    VkDescriptorSetAllocateInfo.calloc(stack)
                            .sType$Default()
                            .descriptorPool(pool)
                            .pSetLayouts(stack.longs(layouts));
            gpu.check(vkAllocateDescriptorSets(gpu.device(), info, sets), "bind arguments");
        }
        for (int i = 0; i < slots.size(); i++) {
            Slot slot = slots.get(i);
            try (MemoryStack stack = MemoryStack.stackPush()) {
                var write =
                        VkWriteDescriptorSet.calloc(1, stack)
                                .sType$Default()
                                .dstSet(sets[slot.set()])
                                .dstBinding(slot.binding())
                                .descriptorType(slot.type())
                                .descriptorCount(1);
                describe(write.get(0), key.bindings().get(i), stack);
                vkUpdateDescriptorSets(gpu.device(), write, null);
            }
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

    private long reserve(int needed) {
        if (needed > room) {
            int size = Math.max(needed, POOL_SIZE);
            var counts = new int[TYPES];
            Arrays.fill(counts, size);
            shared = newPool(0, size, counts);
            room = size;
        }
        room -= needed;
        return shared;
    }

    private long ownPool(List<Slot> slots, int sets) {
        var counts = new int[TYPES];
        for (Slot slot : slots) counts[slot.type()]++;
        return newPool(VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT, sets, counts);
    }

    /** {@code counts} are of descriptors, by type. */
    private long newPool(int flags, int sets, int[] counts) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var sizes = VkDescriptorPoolSize.calloc(TYPES, stack);
            for (int type = 0; type < TYPES; type++) {
                if (counts[type] > 0) sizes.get().set(type, counts[type]);
            }
            var info =
                    VkDescriptorPoolCreateInfo.calloc(stack)
                            .sType$Default()
                            .flags(flags)
                            .maxSets(sets)
                            .pPoolSizes(sizes.flip());
            LongBuffer pool = stack.mallocLong(1);
            gpu.check(vkCreateDescriptorPool(gpu.device(), info, null, pool), "bind arguments");
            pools.add(pool.get(0));
            return pool.get(0);
        }
    }

    /** Between recordings: starts afresh if there are many sets. */
    void trim() {
        if (made.size() > MOST_KEPT || pools.size() > MOST_POOLS) destroy();
    }

    void destroy() {
        for (long pool : pools) vkDestroyDescriptorPool(gpu.device(), pool, null);
        pools.clear();
        made.clear();
        room = 0;
    }
}
