package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK;
import static org.lwjgl.vulkan.VK10.VK_BORDER_COLOR_INT_TRANSPARENT_BLACK;
import static org.lwjgl.vulkan.VK10.VK_FILTER_LINEAR;
import static org.lwjgl.vulkan.VK10.VK_FILTER_NEAREST;
import static org.lwjgl.vulkan.VK10.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
import static org.lwjgl.vulkan.VK10.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
import static org.lwjgl.vulkan.VK10.VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT;
import static org.lwjgl.vulkan.VK10.VK_SAMPLER_ADDRESS_MODE_REPEAT;
import static org.lwjgl.vulkan.VK10.vkCreateSampler;
import static org.lwjgl.vulkan.VK10.vkDestroySampler;

import dev.quern.abi.Filter;
import dev.quern.abi.SamplerState;

import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkSamplerCreateInfo;

import java.nio.LongBuffer;
import java.util.HashMap;
import java.util.Map;

/** A device's samplers, made when first asked for. There are a few dozen at most. */
public final class Samplers implements AutoCloseable {
    private final Gpu gpu;
    private final Map<Integer, Long> made = new HashMap<>();

    public Samplers(Gpu gpu) {
        this.gpu = gpu;
    }

    /** Whether Vulkan has a sampler that does this. */
    public static boolean exists(SamplerState state) {
        return switch (state.addressing()) {
            case NONE, CLAMP_TO_EDGE, CLAMP -> true;
            case REPEAT, MIRRORED_REPEAT -> state.normalized();
            case MIRRORED_REPEAT_101 -> false;
        };
    }

    /** A sampler that {@link #exists}, for images of integers or of floats. */
    public synchronized Binding get(SamplerState state, boolean forIntegers) {
        int key = 2 * state.bits() + (forIntegers ? 1 : 0);
        return new Binding(null, made.computeIfAbsent(key, _ -> create(state, forIntegers)), 0, 0);
    }

    private long create(SamplerState state, boolean forIntegers) {
        int filter = state.filter() == Filter.LINEAR ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
        int mode =
                switch (state.addressing()) {
                    case NONE, CLAMP_TO_EDGE -> VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
                    case CLAMP -> VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
                    case REPEAT -> VK_SAMPLER_ADDRESS_MODE_REPEAT;
                    case MIRRORED_REPEAT -> VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT;
                    case MIRRORED_REPEAT_101 ->
                            throw new IllegalArgumentException("Vulkan has no " + state);
                };
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var info =
                    VkSamplerCreateInfo.calloc(stack)
                            .sType$Default()
                            .magFilter(filter)
                            .minFilter(filter)
                            .addressModeU(mode)
                            .addressModeV(mode)
                            .addressModeW(mode)
                            .borderColor(
                                    forIntegers
                                            ? VK_BORDER_COLOR_INT_TRANSPARENT_BLACK
                                            : VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK)
                            .unnormalizedCoordinates(!state.normalized());
            LongBuffer sampler = stack.mallocLong(1);
            gpu.check(vkCreateSampler(gpu.device(), info, null, sampler), "make a sampler");
            return sampler.get(0);
        }
    }

    @Override
    public synchronized void close() {
        for (long sampler : made.values()) vkDestroySampler(gpu.device(), sampler, null);
    }
}
