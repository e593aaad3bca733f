package dev.quern.vulkan;

import static java.util.stream.Collectors.joining;

import dev.quern.options.VulkanOptions;
import dev.quern.vulkan.driver.Adapter;

import org.lwjgl.vulkan.VkPhysicalDeviceLimits;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What a bug report should say of a driver, and of how Quern compiles for it. */
final class DriverDetails {
    private DriverDetails() {}

    static Map<String, String> of(Adapter adapter, VulkanOptions target) {
        VkPhysicalDeviceLimits limits = adapter.limits();
        var details = new LinkedHashMap<String, String>();
        details.put(
                "driver",
                "%s, version 0x%x, vendor 0x%x"
                        .formatted(
                                adapter.properties12().driverNameString(),
                                adapter.driverVersion(),
                                adapter.gpu().vendorId()));
        details.put(
                "memory bytes",
                adapter.gpu().memory() + (adapter.hasUnifiedMemory() ? ", unified" : ""));
        details.put(
                "driver sub-group size", Integer.toString(adapter.properties11().subgroupSize()));
        details.put("push constant bytes", Integer.toUnsignedString(limits.maxPushConstantsSize()));
        details.put(
                "storage buffers",
                Integer.toUnsignedString(limits.maxPerStageDescriptorStorageBuffers()));
        details.put("pointer bits", Integer.toString(target.pointerBits()));
        details.put("target features", words(target.enabled().stream().map(Enum::name)));
        details.put(
                "float modes",
                words(target.floatModes().stream().map(mode -> mode.kind() + "=" + mode.bits())));
        return details;
    }

    private static String words(Stream<String> names) {
        return names.sorted().collect(joining(" ")).toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
