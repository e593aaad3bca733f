package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.VK_NULL_HANDLE;
import static org.lwjgl.vulkan.VK10.VK_SHADER_STAGE_COMPUTE_BIT;
import static org.lwjgl.vulkan.VK10.vkCreateComputePipelines;
import static org.lwjgl.vulkan.VK10.vkCreateDescriptorSetLayout;
import static org.lwjgl.vulkan.VK10.vkCreatePipelineLayout;
import static org.lwjgl.vulkan.VK10.vkCreateShaderModule;
import static org.lwjgl.vulkan.VK10.vkDestroyDescriptorSetLayout;
import static org.lwjgl.vulkan.VK10.vkDestroyPipeline;
import static org.lwjgl.vulkan.VK10.vkDestroyPipelineLayout;
import static org.lwjgl.vulkan.VK10.vkDestroyShaderModule;
import static org.lwjgl.vulkan.VK12.VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.runtime.spi.CodeCache;

import org.jspecify.annotations.Nullable;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkComputePipelineCreateInfo;
import org.lwjgl.vulkan.VkDescriptorSetLayoutBinding;
import org.lwjgl.vulkan.VkDescriptorSetLayoutCreateInfo;
import org.lwjgl.vulkan.VkDevice;
import org.lwjgl.vulkan.VkPipelineLayoutCreateInfo;
import org.lwjgl.vulkan.VkPipelineShaderStageCreateInfo;
import org.lwjgl.vulkan.VkPipelineShaderStageRequiredSubgroupSizeCreateInfo;
import org.lwjgl.vulkan.VkPushConstantRange;
import org.lwjgl.vulkan.VkShaderModuleCreateInfo;
import org.lwjgl.vulkan.VkSpecializationInfo;
import org.lwjgl.vulkan.VkSpecializationMapEntry;

import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** One entry point of a SPIR-V module, with its layout and the pipelines made from it so far. */
public final class Shader implements AutoCloseable {
    private final Gpu gpu;
    private final String entryPoint;
    private final List<Slot> slots;
    private final boolean[] written;
    private final long[] setLayouts;
    private final Map<Specialization, Long> pipelines = new ConcurrentHashMap<>();
    private final boolean hasLargeSets;
    private final CodeCache.@Nullable Place kept;
    private long module;
    private long layout;

    /** {@code kept} names this module under this driver; with null, no pipeline is cached. */
    public Shader(
            Gpu gpu,
            byte[] spirv,
            String entryPoint,
            List<Slot> slots,
            int pushSize,
            CodeCache.@Nullable Place kept) {
        this.kept = kept;
        hasLargeSets = DescriptorLimit.needsLargeSets(gpu.adapter(), slots);
        this.gpu = gpu;
        this.entryPoint = entryPoint;
        this.slots = List.copyOf(slots);
        written = WrittenSlots.of(spirv, slots);
        setLayouts = new long[slots.stream().mapToInt(slot -> slot.set() + 1).max().orElse(0)];
        try (MemoryStack stack = MemoryStack.stackPush();
                Arena arena = Arena.ofConfined()) {
            LongBuffer made = stack.mallocLong(1);
            ByteBuffer code =
                    arena.allocate(spirv.length, Integer.BYTES).asByteBuffer().put(0, spirv);
            var info = VkShaderModuleCreateInfo.calloc(stack).sType$Default().pCode(code);
            gpu.check(vkCreateShaderModule(gpu.device(), info, null, made), "load a module");
            module = made.get(0);
            // A driver may crash on a module that is not valid.
            gpu.requireValid();
            for (int set = 0; set < setLayouts.length; set++)
                setLayouts[set] = setLayout(set, stack);
            layout = pipelineLayout(pushSize, stack);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private long setLayout(int set, MemoryStack stack) {
        // There may be more than the stack has room for.
        try (var bindings = VkDescriptorSetLayoutBinding.calloc(slots.size())) {
            for (Slot slot : slots) {
                if (slot.set() != set) continue;
                bindings.get()
                        .binding(slot.binding())
                        .descriptorType(slot.type())
                        .descriptorCount(1)
                        .stageFlags(VK_SHADER_STAGE_COMPUTE_BIT);
            }
            int flags =
                    hasLargeSets ? VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT : 0;
            var info =
                    VkDescriptorSetLayoutCreateInfo.calloc(stack)
                            .sType$Default()
                            .flags(flags)
                            .pBindings(bindings.flip());
            LongBuffer made = stack.mallocLong(1);
            gpu.check(
                    vkCreateDescriptorSetLayout(gpu.device(), info, null, made),
                    "lay out arguments");
            return made.get(0);
        }
    }

    private long pipelineLayout(int pushSize, MemoryStack stack) {
        var info =
                VkPipelineLayoutCreateInfo.calloc(stack)
                        .sType$Default()
                        .pSetLayouts(stack.longs(setLayouts));
        if (pushSize > 0) {
            info.pPushConstantRanges(
                    VkPushConstantRange.calloc(1, stack)
                            .stageFlags(VK_SHADER_STAGE_COMPUTE_BIT)
                            .size(pushSize));
        }
        LongBuffer made = stack.mallocLong(1);
        gpu.check(vkCreatePipelineLayout(gpu.device(), info, null, made), "lay out arguments");
        return made.get(0);
    }

    /** The pipeline for a specialization, which the driver compiles on the first call. */
    public long pipeline(Specialization specialization) {
        return pipelines.computeIfAbsent(specialization, this::compile);
    }

    private long compile(Specialization specialization) {
        if (kept == null) return compile(specialization, VK_NULL_HANDLE);
        try (var cache = new PipelineCache(gpu, kept.beside(nameOf(specialization)))) {
            long pipeline = compile(specialization, cache.handle());
            cache.save();
            return pipeline;
        }
    }

    private static byte[] nameOf(Specialization specialization) {
        var name = new StringBuilder().append(new TreeMap<>(specialization.constants()));
        name.append(specialization.subGroupSize()).append(specialization.fullSubGroups());
        return name.toString().getBytes(UTF_8);
    }

    private long compile(Specialization specialization, long cache) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var info = VkComputePipelineCreateInfo.calloc(1, stack).sType$Default().layout(layout);
            VkPipelineShaderStageCreateInfo stage =
                    info.stage()
                            .sType$Default()
                            .stage(VK_SHADER_STAGE_COMPUTE_BIT)
                            .module(module)
                            .pName(stack.UTF8(entryPoint))
                            .pSpecializationInfo(constants(specialization.constants(), stack));
            if (specialization.fullSubGroups()) {
                stage.flags(VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT);
            }
            if (specialization.subGroupSize() != 0) {
                var size = VkPipelineShaderStageRequiredSubgroupSizeCreateInfo.calloc(stack);
                stage.pNext(
                        size.sType$Default().requiredSubgroupSize(specialization.subGroupSize()));
            }
            LongBuffer made = stack.mallocLong(1);
            gpu.check(
                    vkCreateComputePipelines(gpu.device(), cache, info, null, made),
                    "compile kernel '" + entryPoint + "'");
            return made.get(0);
        }
    }

    private static VkSpecializationInfo constants(Map<Integer, Integer> values, MemoryStack stack) {
        var entries = VkSpecializationMapEntry.calloc(values.size(), stack);
        ByteBuffer data = stack.malloc(values.size() * Integer.BYTES);
        for (Map.Entry<Integer, Integer> value : values.entrySet()) {
            entries.get().set(value.getKey(), data.position(), Integer.BYTES);
            data.putInt(value.getValue());
        }
        return VkSpecializationInfo.calloc(stack).pMapEntries(entries.flip()).pData(data.flip());
    }

    List<Slot> slots() {
        return slots;
    }

    /** Whether it may write through the slot at this index. */
    boolean writes(int slot) {
        return written[slot];
    }

    /** Whether its sets must come from an update-after-bind pool: see {@link DescriptorLimit}. */
    boolean hasLargeSets() {
        return hasLargeSets;
    }

    long[] setLayouts() {
        return setLayouts;
    }

    long layout() {
        return layout;
    }

    @Override
    public void close() {
        VkDevice device = gpu.device();
        for (long pipeline : pipelines.values()) vkDestroyPipeline(device, pipeline, null);
        vkDestroyPipelineLayout(device, layout, null);
        for (long setLayout : setLayouts) vkDestroyDescriptorSetLayout(device, setLayout, null);
        vkDestroyShaderModule(device, module, null);
    }
}
