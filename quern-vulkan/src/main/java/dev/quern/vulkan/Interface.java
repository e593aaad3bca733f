package dev.quern.vulkan;

import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_SAMPLER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;

import dev.quern.abi.KernelInfo;
import dev.quern.back.vulkan.model.BufferPieces;
import dev.quern.runtime.spi.Faults;
import dev.quern.spirv.reflect.Entry;
import dev.quern.spirv.reflect.Field;
import dev.quern.spirv.reflect.Reflection;
import dev.quern.spirv.reflect.ReflectionOp;
import dev.quern.vulkan.driver.Adapter;
import dev.quern.vulkan.driver.DescriptorLimit;
import dev.quern.vulkan.driver.Slot;
import dev.quern.vulkan.lower.Extra;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a module's reflection says that every launch of its kernel must supply. */
final class Interface {
    final KernelInfo kernel;
    final List<Entry> entries;
    final List<Extra> extras;
    final BufferPieces pieces;

    /** The pieces of a buffer have consecutive slots. */
    final List<Slot> slots = new ArrayList<>();

    final int pushSize;

    /** The bytes of each buffer that holds by-value arguments. */
    final Map<Slot, Integer> blockSizes = new LinkedHashMap<>();

    /** The memory of each entry that has data. */
    final Map<Entry, VulkanStorage> data = new HashMap<>();

    /** The sampler arguments whose coordinates the module normalizes. */
    final Set<Integer> normalizedSamplers = new HashSet<>();

    Interface(
            VulkanProgram program,
            KernelInfo kernel,
            Reflection reflection,
            List<Extra> extras,
            BufferPieces pieces) {
        this.kernel = kernel;
        this.pieces = pieces;
        this.extras = extras;
        entries = reflection.entriesFor(kernel.name());
        int pushEnd = 0;
        for (Entry entry : entries) {
            Slot slot = entry.has(Field.SET) ? slotOf(entry) : null;
            if (slot != null && !slots.contains(slot)) {
                for (int i = 0; i < pieceCount(entry); i++)
                    slots.add(new Slot(slot.set(), slot.binding() + i, slot.type()));
            }
            if (entry.has(Field.OFFSET)) {
                int end = (int) (entry.number(Field.OFFSET) + entry.number(Field.SIZE));
                if (slot == null) pushEnd = Math.max(pushEnd, end);
                else blockSizes.merge(slot, end, Math::max);
            }
            switch (entry.op()) {
                case CONSTANT_DATA_STORAGE_BUFFER,
                        CONSTANT_DATA_UNIFORM,
                        CONSTANT_DATA_POINTER_PUSH_CONSTANT ->
                        data.put(entry, program.constants(reflection.data(entry)));
                case PROGRAM_SCOPE_VARIABLES_STORAGE_BUFFER,
                        PROGRAM_SCOPE_VARIABLE_POINTER_PUSH_CONSTANT ->
                        data.put(entry, program.variables(reflection.data(entry), relocations()));
                case NORMALIZED_SAMPLER_MASK_PUSH_CONSTANT ->
                        normalizedSamplers.add((int) entry.number(Field.ORDINAL));
                default -> {}
            }
        }
        pushSize = Math.ceilDiv(pushEnd, Integer.BYTES) * Integer.BYTES;
    }

    /** How many descriptors an entry with a slot takes. */
    int pieceCount(Entry entry) {
        if (entry.op() != ReflectionOp.ARGUMENT_STORAGE_BUFFER) return 1;
        return pieces.counts().getOrDefault((int) entry.number(Field.ORDINAL), 1);
    }

    private List<Entry> relocations() {
        return entries.stream()
                .filter(entry ->
                        entry.op() == ReflectionOp.PROGRAM_SCOPE_VARIABLE_POINTER_RELOCATION)
                .toList();
    }

    /** The slot of an entry that has a set and a binding. */
    static Slot slotOf(Entry entry) {
        int type =
                switch (entry.op()) {
                    case ARGUMENT_UNIFORM,
                            ARGUMENT_POD_UNIFORM,
                            ARGUMENT_POINTER_UNIFORM,
                            CONSTANT_DATA_UNIFORM,
                            IMAGE_CHANNEL_ORDER_UNIFORM,
                            IMAGE_CHANNEL_TYPE_UNIFORM ->
                            VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
                    case ARGUMENT_SAMPLED_IMAGE -> VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
                    case ARGUMENT_STORAGE_IMAGE -> VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
                    case ARGUMENT_SAMPLER, LITERAL_SAMPLER -> VK_DESCRIPTOR_TYPE_SAMPLER;
                    case ARGUMENT_UNIFORM_TEXEL_BUFFER -> VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
                    case ARGUMENT_STORAGE_TEXEL_BUFFER -> VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
                    default -> VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
                };
        return new Slot((int) entry.number(Field.SET), (int) entry.number(Field.BINDING), type);
    }

    /** Refuses a kernel with more descriptors than the device takes. */
    void requireWithin(Adapter adapter, boolean checksBounds) {
        for (DescriptorLimit limit : DescriptorLimit.values()) {
            int count = limit.count(slots);
            long most = limit.most(adapter);
            if (count > most)
                throw Faults.limit(kernel.name(), describe(limit, checksBounds), count, most);
        }
    }

    private String describe(DescriptorLimit limit, boolean checksBounds) {
        return switch (limit) {
            case STORAGE_BUFFERS -> {
                String buffers =
                        pieces.counts().isEmpty()
                                ? "buffers"
                                : "buffers and " + pieces.size() + "-byte pieces of larger ones";
                yield checksBounds ? buffers + " (one for bounds checks)" : buffers;
            }
            case UNIFORM_BUFFERS -> "uniform buffers";
            case SAMPLERS -> "samplers";
            case SAMPLED_IMAGES -> "images to read";
            case STORAGE_IMAGES -> "images to write";
            case RESOURCES -> "buffers and images";
        };
    }
}
