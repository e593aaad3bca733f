package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.vkCreateDevice;
import static org.lwjgl.vulkan.VK12.VK_API_VERSION_1_2;

import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkDevice;
import org.lwjgl.vulkan.VkDeviceCreateInfo;
import org.lwjgl.vulkan.VkDeviceQueueCreateInfo;
import org.lwjgl.vulkan.VkPhysicalDeviceFeatures;
import org.lwjgl.vulkan.VkPhysicalDeviceImageRobustnessFeatures;
import org.lwjgl.vulkan.VkPhysicalDeviceShaderClockFeaturesKHR;
import org.lwjgl.vulkan.VkPhysicalDeviceSubgroupSizeControlFeatures;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan11Features;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan12Features;

import java.util.List;

/** Creates a device with the features that generated modules may use, and no others. */
final class LogicalDevice {
    private static final List<String> EXTENSIONS =
            List.of(
                    Adapter.SIZE_CONTROL,
                    Adapter.IMAGE_ROBUSTNESS,
                    Adapter.CLOCK,
                    OptionalInstructions.FMA,
                    OptionalInstructions.DOT_PRODUCT,
                    "VK_KHR_portability_subset",
                    "VK_KHR_shader_non_semantic_info");

    private LogicalDevice() {}

    static VkDevice create(Adapter adapter, QueueFamilies families, boolean hasAddresses) {
        try (MemoryStack stack = MemoryStack.stackPush()) {

            PointerBuffer extensions = stack.mallocPointer(EXTENSIONS.size());
            for (String name : EXTENSIONS) {
                if (adapter.has(name)) extensions.put(stack.UTF8(name));
            }
            var info =
                    VkDeviceCreateInfo.calloc(stack)
                            .sType$Default()
                            .pQueueCreateInfos(queues(families, stack))
                            .ppEnabledExtensionNames(extensions.flip())
                            .pEnabledFeatures(wanted(adapter.features(), stack))
                            .pNext(wanted(adapter.features11(), stack))
                            .pNext(
                                    wanted(adapter.features12(), stack)
                                            .bufferDeviceAddress(hasAddresses));
            if (adapter.has(Adapter.SIZE_CONTROL)) {
                info.pNext(
                        VkPhysicalDeviceSubgroupSizeControlFeatures.calloc(stack)
                                .sType$Default()
                                .subgroupSizeControl(adapter.controlsSubGroupSize())
                                .computeFullSubgroups(adapter.canFillSubGroups()));
            }
            if (adapter.hasDeviceClock()) {
                info.pNext(
                        VkPhysicalDeviceShaderClockFeaturesKHR.calloc(stack)
                                .sType$Default()
                                .shaderDeviceClock(true));
            }
            if (adapter.has(Adapter.IMAGE_ROBUSTNESS)) {
                info.pNext(
                        VkPhysicalDeviceImageRobustnessFeatures.calloc(stack)
                                .sType$Default()
                                .robustImageAccess(true));
            }
            adapter.instructions().enable(info, stack);
            PointerBuffer made = stack.mallocPointer(1);
            Results.check(vkCreateDevice(adapter.handle(), info, null, made), "open the device");
            return new VkDevice(made.get(0), adapter.handle(), info, VK_API_VERSION_1_2);
        }
    }

    private static VkDeviceQueueCreateInfo.Buffer queues(
            QueueFamilies families, MemoryStack stack) {
        List<QueueFamilies.Choice> lastOfEach =
                families.areOneFamily()
                        ? List.of(families.transfer())
                        : List.of(families.compute(), families.transfer());
        var queues = VkDeviceQueueCreateInfo.calloc(lastOfEach.size(), stack);
        for (QueueFamilies.Choice last : lastOfEach) {
            queues.get()
                    .sType$Default()
                    .queueFamilyIndex(last.number())
                    .pQueuePriorities(stack.floats(1, 1).limit(last.index() + 1));
        }
        return queues.flip();
    }

    private static VkPhysicalDeviceFeatures wanted(
            VkPhysicalDeviceFeatures has, MemoryStack stack) {
        return VkPhysicalDeviceFeatures.calloc(stack)
                .robustBufferAccess(has.robustBufferAccess())
                .shaderInt16(has.shaderInt16())
                .shaderInt64(has.shaderInt64())
                .shaderFloat64(has.shaderFloat64())
                .shaderStorageImageExtendedFormats(has.shaderStorageImageExtendedFormats())
                .shaderStorageImageReadWithoutFormat(has.shaderStorageImageReadWithoutFormat())
                .shaderStorageImageWriteWithoutFormat(has.shaderStorageImageWriteWithoutFormat());
    }

    private static VkPhysicalDeviceVulkan11Features wanted(
            VkPhysicalDeviceVulkan11Features has, MemoryStack stack) {
        return VkPhysicalDeviceVulkan11Features.calloc(stack)
                .sType$Default()
                .storageBuffer16BitAccess(has.storageBuffer16BitAccess())
                .uniformAndStorageBuffer16BitAccess(has.uniformAndStorageBuffer16BitAccess())
                .storagePushConstant16(has.storagePushConstant16())
                .variablePointersStorageBuffer(has.variablePointersStorageBuffer())
                .variablePointers(has.variablePointers());
    }

    private static VkPhysicalDeviceVulkan12Features wanted(
            VkPhysicalDeviceVulkan12Features has, MemoryStack stack) {
        return VkPhysicalDeviceVulkan12Features.calloc(stack)
                .sType$Default()
                .hostQueryReset(true)
                .storageBuffer8BitAccess(has.storageBuffer8BitAccess())
                .uniformAndStorageBuffer8BitAccess(has.uniformAndStorageBuffer8BitAccess())
                .storagePushConstant8(has.storagePushConstant8())
                .shaderInt8(has.shaderInt8())
                .shaderFloat16(has.shaderFloat16())
                .shaderBufferInt64Atomics(has.shaderBufferInt64Atomics())
                .shaderSharedInt64Atomics(has.shaderSharedInt64Atomics())
                .uniformBufferStandardLayout(has.uniformBufferStandardLayout())
                .shaderSubgroupExtendedTypes(has.shaderSubgroupExtendedTypes())
                .subgroupBroadcastDynamicId(has.subgroupBroadcastDynamicId());
    }
}
