package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_SAMPLER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;

import org.lwjgl.vulkan.VkPhysicalDeviceLimits;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan12Features;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan12Properties;

import java.util.List;

/**
 * The kinds of descriptors that a shader may have only so many of.
 *
 * <p>The usual limits do not count sets that are laid out for an update-after-bind pool. Those have
 * larger ones, which mean something where the driver has the feature for that kind. No binding is
 * in fact updated after it is bound, so the features stay off, as robust buffer access may require.
 */
public enum DescriptorLimit {
    STORAGE_BUFFERS,
    UNIFORM_BUFFERS,
    SAMPLERS,
    SAMPLED_IMAGES,
    STORAGE_IMAGES,
    /** All but samplers. */
    RESOURCES;

    /** Whether a shader with these slots is beyond a usual limit. */
    static boolean needsLargeSets(Adapter adapter, List<Slot> slots) {
        for (DescriptorLimit limit : values()) {
            if (limit.count(slots) > limit.usual(adapter.limits())) return true;
        }
        return false;
    }

    public int count(List<Slot> slots) {
        int count = 0;
        for (Slot slot : slots) {
            if (counts(slot.type())) count++;
        }
        return count;
    }

    private boolean counts(int type) {
        return switch (this) {
            case STORAGE_BUFFERS -> type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
            case UNIFORM_BUFFERS -> type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
            case SAMPLERS -> type == VK_DESCRIPTOR_TYPE_SAMPLER;
            case SAMPLED_IMAGES ->
                    type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE
                            || type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
            case STORAGE_IMAGES ->
                    type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                            || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
            case RESOURCES -> type != VK_DESCRIPTOR_TYPE_SAMPLER;
        };
    }

    /** The most that a shader can have. */
    public long most(Adapter adapter) {
        return isRaised(adapter.features12())
                ? Math.max(usual(adapter.limits()), raised(adapter.properties12()))
                : usual(adapter.limits());
    }

    private long usual(VkPhysicalDeviceLimits has) {
        return switch (this) {
            case STORAGE_BUFFERS ->
                    least(
                            has.maxPerStageDescriptorStorageBuffers(),
                            has.maxDescriptorSetStorageBuffers());
            case UNIFORM_BUFFERS ->
                    least(
                            has.maxPerStageDescriptorUniformBuffers(),
                            has.maxDescriptorSetUniformBuffers());
            case SAMPLERS ->
                    least(has.maxPerStageDescriptorSamplers(), has.maxDescriptorSetSamplers());
            case SAMPLED_IMAGES ->
                    least(
                            has.maxPerStageDescriptorSampledImages(),
                            has.maxDescriptorSetSampledImages());
            case STORAGE_IMAGES ->
                    least(
                            has.maxPerStageDescriptorStorageImages(),
                            has.maxDescriptorSetStorageImages());
            case RESOURCES -> Integer.toUnsignedLong(has.maxPerStageResources());
        };
    }

    private boolean isRaised(VkPhysicalDeviceVulkan12Features has) {
        return switch (this) {
            case STORAGE_BUFFERS, RESOURCES -> has.descriptorBindingStorageBufferUpdateAfterBind();
            case UNIFORM_BUFFERS -> has.descriptorBindingUniformBufferUpdateAfterBind();
            case SAMPLERS, SAMPLED_IMAGES -> has.descriptorBindingSampledImageUpdateAfterBind();
            case STORAGE_IMAGES -> has.descriptorBindingStorageImageUpdateAfterBind();
        };
    }

    private long raised(VkPhysicalDeviceVulkan12Properties has) {
        return switch (this) {
            case STORAGE_BUFFERS ->
                    least(
                            has.maxPerStageDescriptorUpdateAfterBindStorageBuffers(),
                            has.maxDescriptorSetUpdateAfterBindStorageBuffers());
            case UNIFORM_BUFFERS ->
                    least(
                            has.maxPerStageDescriptorUpdateAfterBindUniformBuffers(),
                            has.maxDescriptorSetUpdateAfterBindUniformBuffers());
            case SAMPLERS ->
                    least(
                            has.maxPerStageDescriptorUpdateAfterBindSamplers(),
                            has.maxDescriptorSetUpdateAfterBindSamplers());
            case SAMPLED_IMAGES ->
                    least(
                            has.maxPerStageDescriptorUpdateAfterBindSampledImages(),
                            has.maxDescriptorSetUpdateAfterBindSampledImages());
            case STORAGE_IMAGES ->
                    least(
                            has.maxPerStageDescriptorUpdateAfterBindStorageImages(),
                            has.maxDescriptorSetUpdateAfterBindStorageImages());
            case RESOURCES -> Integer.toUnsignedLong(has.maxPerStageUpdateAfterBindResources());
        };
    }

    private static long least(int one, int other) {
        return Math.min(Integer.toUnsignedLong(one), Integer.toUnsignedLong(other));
    }
}
