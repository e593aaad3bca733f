package dev.quern.vulkan.driver;

import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkDeviceCreateInfo;
import org.lwjgl.vulkan.VkPhysicalDeviceFeatures2;
import org.lwjgl.vulkan.VkPhysicalDeviceProperties2;
import org.lwjgl.vulkan.VkPhysicalDeviceShaderFmaFeaturesKHR;
import org.lwjgl.vulkan.VkPhysicalDeviceShaderIntegerDotProductFeatures;
import org.lwjgl.vulkan.VkPhysicalDeviceShaderIntegerDotProductProperties;

import java.util.Set;

/** The arithmetic that extensions add to a device. */
public final class OptionalInstructions {
    static final String FMA = "VK_KHR_shader_fma";
    static final String DOT_PRODUCT = "VK_KHR_shader_integer_dot_product";

    private final VkPhysicalDeviceShaderFmaFeaturesKHR fma =
            VkPhysicalDeviceShaderFmaFeaturesKHR.create();
    private final VkPhysicalDeviceShaderIntegerDotProductFeatures dot =
            VkPhysicalDeviceShaderIntegerDotProductFeatures.create();
    private final VkPhysicalDeviceShaderIntegerDotProductProperties dotSpeeds =
            VkPhysicalDeviceShaderIntegerDotProductProperties.create();

    /** Joins two queries that are yet to be made. */
    void addTo(
            VkPhysicalDeviceProperties2 properties,
            VkPhysicalDeviceFeatures2 features,
            Set<String> extensions) {
        if (extensions.contains(FMA)) features.pNext(fma.sType$Default());
        if (extensions.contains(DOT_PRODUCT)) {
            features.pNext(dot.sType$Default());
            properties.pNext(dotSpeeds.sType$Default());
        }
    }

    void enable(VkDeviceCreateInfo info, MemoryStack stack) {
        if (fma.shaderFmaFloat32()) {
            info.pNext(
                    VkPhysicalDeviceShaderFmaFeaturesKHR.calloc(stack)
                            .sType$Default()
                            .shaderFmaFloat32(true)
                            .shaderFmaFloat64(fma.shaderFmaFloat64()));
        }
        if (dot.shaderIntegerDotProduct()) {
            info.pNext(
                    VkPhysicalDeviceShaderIntegerDotProductFeatures.calloc(stack)
                            .sType$Default()
                            .shaderIntegerDotProduct(true));
        }
    }

    /** Whether {@code OpFmaKHR} takes floats, and doubles if they are wanted too. */
    public boolean hasFma(boolean withDouble) {
        return fma.shaderFmaFloat32() && (!withDouble || fma.shaderFmaFloat64());
    }

    /** Whether a dot product of four packed bytes is faster than its products and sums. */
    public boolean acceleratesDotProducts() {
        return dot.shaderIntegerDotProduct()
                && (dotSpeeds.integerDotProduct4x8BitPackedSignedAccelerated()
                        || dotSpeeds.integerDotProduct4x8BitPackedUnsignedAccelerated());
    }
}
