package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.VK_API_VERSION_MAJOR;
import static org.lwjgl.vulkan.VK10.VK_API_VERSION_MINOR;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_HEAP_DEVICE_LOCAL_BIT;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
import static org.lwjgl.vulkan.VK10.VK_PHYSICAL_DEVICE_TYPE_CPU;
import static org.lwjgl.vulkan.VK10.VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
import static org.lwjgl.vulkan.VK10.VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
import static org.lwjgl.vulkan.VK10.VK_PHYSICAL_DEVICE_TYPE_OTHER;
import static org.lwjgl.vulkan.VK10.VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU;
import static org.lwjgl.vulkan.VK10.VK_SHADER_STAGE_COMPUTE_BIT;
import static org.lwjgl.vulkan.VK10.vkEnumerateDeviceExtensionProperties;
import static org.lwjgl.vulkan.VK10.vkGetPhysicalDeviceFormatProperties;
import static org.lwjgl.vulkan.VK10.vkGetPhysicalDeviceMemoryProperties;
import static org.lwjgl.vulkan.VK10.vkGetPhysicalDeviceProperties;
import static org.lwjgl.vulkan.VK11.vkGetPhysicalDeviceFeatures2;
import static org.lwjgl.vulkan.VK11.vkGetPhysicalDeviceFormatProperties2;
import static org.lwjgl.vulkan.VK11.vkGetPhysicalDeviceProperties2;
import static org.lwjgl.vulkan.VK12.VK_API_VERSION_1_2;
import static org.lwjgl.vulkan.VK13.VK_API_VERSION_1_3;
import static org.lwjgl.vulkan.VK13.VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;

import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.Hardware;

import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkExtensionProperties;
import org.lwjgl.vulkan.VkFormatProperties;
import org.lwjgl.vulkan.VkFormatProperties2;
import org.lwjgl.vulkan.VkFormatProperties3;
import org.lwjgl.vulkan.VkPhysicalDevice;
import org.lwjgl.vulkan.VkPhysicalDeviceFeatures;
import org.lwjgl.vulkan.VkPhysicalDeviceFeatures2;
import org.lwjgl.vulkan.VkPhysicalDeviceLimits;
import org.lwjgl.vulkan.VkPhysicalDeviceMaintenance4Properties;
import org.lwjgl.vulkan.VkPhysicalDeviceMemoryProperties;
import org.lwjgl.vulkan.VkPhysicalDeviceProperties;
import org.lwjgl.vulkan.VkPhysicalDeviceProperties2;
import org.lwjgl.vulkan.VkPhysicalDeviceShaderClockFeaturesKHR;
import org.lwjgl.vulkan.VkPhysicalDeviceSubgroupSizeControlFeatures;
import org.lwjgl.vulkan.VkPhysicalDeviceSubgroupSizeControlProperties;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan11Features;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan11Properties;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan12Features;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan12Properties;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** A physical device of Vulkan 1.2 or later: what it has, and how much. */
public final class Adapter {
    /** The kinds of device, best first. */
    private static final List<Integer> PREFERENCE =
            List.of(
                    VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                    VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
                    VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU,
                    VK_PHYSICAL_DEVICE_TYPE_OTHER,
                    VK_PHYSICAL_DEVICE_TYPE_CPU);

    /** Memory that the device works in at full speed, and that the host can also read quickly. */
    static final int UNIFIED_MEMORY =
            VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
                    | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
                    | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                    | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

    static final String SIZE_CONTROL = "VK_EXT_subgroup_size_control";
    private static final String FORMAT_FLAGS = "VK_KHR_format_feature_flags2";
    static final String IMAGE_ROBUSTNESS = "VK_EXT_image_robustness";

    static final String CLOCK = "VK_KHR_shader_clock";
    private static final String MAINTENANCE_4 = "VK_KHR_maintenance4";

    private final VkPhysicalDevice handle;
    private final Set<String> extensions = new HashSet<>();
    private final VkPhysicalDeviceProperties2 properties = VkPhysicalDeviceProperties2.create();
    private final VkPhysicalDeviceVulkan11Properties properties11 =
            VkPhysicalDeviceVulkan11Properties.create();
    private final VkPhysicalDeviceVulkan12Properties properties12 =
            VkPhysicalDeviceVulkan12Properties.create();
    private final VkPhysicalDeviceSubgroupSizeControlProperties subGroupSizes =
            VkPhysicalDeviceSubgroupSizeControlProperties.create();
    private final VkPhysicalDeviceFeatures2 features = VkPhysicalDeviceFeatures2.create();
    private final VkPhysicalDeviceVulkan11Features features11 =
            VkPhysicalDeviceVulkan11Features.create();
    private final VkPhysicalDeviceVulkan12Features features12 =
            VkPhysicalDeviceVulkan12Features.create();
    private final VkPhysicalDeviceSubgroupSizeControlFeatures sizeControl =
            VkPhysicalDeviceSubgroupSizeControlFeatures.create();
    private final VkPhysicalDeviceShaderClockFeaturesKHR clocks =
            VkPhysicalDeviceShaderClockFeaturesKHR.create();
    private final VkPhysicalDeviceMaintenance4Properties bufferLimit =
            VkPhysicalDeviceMaintenance4Properties.create();
    private final VkPhysicalDeviceMemoryProperties memory =
            VkPhysicalDeviceMemoryProperties.create();
    private final OptionalInstructions instructions = new OptionalInstructions();

    private Adapter(VkPhysicalDevice handle) {
        this.handle = handle;
        var count = new int[1];
        vkEnumerateDeviceExtensionProperties(handle, (CharSequence) null, count, null);
        try (var all = VkExtensionProperties.calloc(count[0])) {
            vkEnumerateDeviceExtensionProperties(handle, (CharSequence) null, count, all);
            for (VkExtensionProperties one : all) extensions.add(one.extensionNameString());
        }
        properties
                .sType$Default()
                .pNext(properties11.sType$Default())
                .pNext(properties12.sType$Default());
        features.sType$Default()
                .pNext(features11.sType$Default())
                .pNext(features12.sType$Default());
        if (has(SIZE_CONTROL)) {
            properties.pNext(subGroupSizes.sType$Default());
            features.pNext(sizeControl.sType$Default());
        }
        if (has(CLOCK)) features.pNext(clocks.sType$Default());
        if (has(MAINTENANCE_4)) properties.pNext(bufferLimit.sType$Default());
        instructions.addTo(properties, features, extensions);
        vkGetPhysicalDeviceProperties2(handle, properties);
        vkGetPhysicalDeviceFeatures2(handle, features);
        vkGetPhysicalDeviceMemoryProperties(handle, memory);
    }

    /**
     * The best device whose name contains {@code wanted}, in any case, at {@code index} unless that
     * is -1.
     */
    static Adapter choose(Instance instance, String wanted, int index) {
        Adapter best = null;
        var refused = new ArrayList<String>();
        List<VkPhysicalDevice> devices = instance.devices();
        for (int i = 0; i < devices.size(); i++) {
            VkPhysicalDevice device = devices.get(i);
            VkPhysicalDeviceProperties basics = basicsOf(device);
            String name = basics.deviceNameString();
            if (!name.toLowerCase(Locale.ROOT).contains(wanted.toLowerCase(Locale.ROOT))
                    || (index >= 0 && i != index)) {
                refused.add(name);
            } else if (!willDo(device)) {
                refused.add(name + " (which lacks Vulkan 1.2 compute)");
            } else if (best == null || rank(basics) < rank(best.properties.properties())) {
                best = new Adapter(device);
            }
        }
        if (best != null) return best;
        if (refused.isEmpty()) throw new CodedException("no Vulkan driver finds a device");
        String problem = wanted.isEmpty() ? "will do" : "matches '" + wanted + "'";
        if (index >= 0) problem += " at index " + index;
        throw new CodedException(
                "no Vulkan device " + problem + "; there is: " + String.join(", ", refused));
    }

    static List<Integer> realOnes(Instance instance) {
        List<VkPhysicalDevice> devices = instance.devices();
        return IntStream.range(0, devices.size())
                .filter(i ->
                        willDo(devices.get(i))
                                && basicsOf(devices.get(i)).deviceType()
                                        != VK_PHYSICAL_DEVICE_TYPE_CPU)
                .boxed()
                .sorted(Comparator.comparingInt(i -> rank(basicsOf(devices.get(i)))))
                .toList();
    }

    private static VkPhysicalDeviceProperties basicsOf(VkPhysicalDevice device) {
        var basics = VkPhysicalDeviceProperties.create();
        vkGetPhysicalDeviceProperties(device, basics);
        return basics;
    }

    private static boolean willDo(VkPhysicalDevice device) {
        return basicsOf(device).apiVersion() >= VK_API_VERSION_1_2
                && QueueFamilies.of(device).stream().anyMatch(QueueFamilies.Family::computes);
    }

    private static int rank(VkPhysicalDeviceProperties device) {
        return PREFERENCE.indexOf(device.deviceType());
    }

    VkPhysicalDevice handle() {
        return handle;
    }

    boolean has(String extension) {
        return extensions.contains(extension);
    }

    /** The device, its driver and its Vulkan version. */
    public String description() {
        int version = properties.properties().apiVersion();
        return "%s, %s, Vulkan %s.%s"
                .formatted(
                        properties.properties().deviceNameString(),
                        properties12.driverInfoString(),
                        VK_API_VERSION_MAJOR(version),
                        VK_API_VERSION_MINOR(version));
    }

    /** Tells this device under this release of its driver from any other. */
    public String identity() {
        var text = new StringBuilder(basics().deviceNameString());
        text.append(' ')
                .append(properties12.driverInfoString())
                .append(' ')
                .append(driverVersion());
        text.append(' ').append(basics().vendorID()).append(' ').append(basics().deviceID());
        for (ByteBuffer uuid : List.of(basics().pipelineCacheUUID(), properties11.driverUUID()))
            text.append(' ').append(uuid.getLong(0)).append(' ').append(uuid.getLong(Long.BYTES));
        return text.toString();
    }

    VkPhysicalDeviceProperties basics() {
        return properties.properties();
    }

    public Hardware.Gpu gpu() {
        long largest = 0;
        for (int i = 0; i < memory.memoryHeapCount(); i++) {
            if ((memory.memoryHeaps(i).flags() & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0)
                largest = Math.max(largest, memory.memoryHeaps(i).size());
        }
        VkPhysicalDeviceProperties basics = properties.properties();
        return new Hardware.Gpu(
                basics.deviceNameString(), basics.vendorID(), largest, hasUnifiedMemory());
    }

    /** In an encoding of the vendor's own. */
    public int driverVersion() {
        return properties.properties().driverVersion();
    }

    public VkPhysicalDeviceLimits limits() {
        return properties.properties().limits();
    }

    public VkPhysicalDeviceVulkan11Properties properties11() {
        return properties11;
    }

    public VkPhysicalDeviceVulkan12Properties properties12() {
        return properties12;
    }

    public VkPhysicalDeviceFeatures features() {
        return features.features();
    }

    public VkPhysicalDeviceVulkan11Features features11() {
        return features11;
    }

    public VkPhysicalDeviceVulkan12Features features12() {
        return features12;
    }

    public OptionalInstructions instructions() {
        return instructions;
    }

    public SubGroupSizes subGroupSizes() {
        int usual = properties11.subgroupSize();
        boolean canChoose =
                sizeControl.subgroupSizeControl()
                        && (subGroupSizes.requiredSubgroupSizeStages()
                                        & VK_SHADER_STAGE_COMPUTE_BIT)
                                != 0
                        && subGroupSizes.minSubgroupSize() < subGroupSizes.maxSubgroupSize();
        if (!canChoose) return new SubGroupSizes(usual, usual, usual, Integer.MAX_VALUE);
        return new SubGroupSizes(
                subGroupSizes.minSubgroupSize(),
                usual,
                subGroupSizes.maxSubgroupSize(),
                (int)
                        Math.min(
                                Integer.toUnsignedLong(
                                        subGroupSizes.maxComputeWorkgroupSubgroups()),
                                Integer.MAX_VALUE));
    }

    /** Whether a pipeline can require that no sub-group has idle lanes. */
    public boolean canFillSubGroups() {
        return sizeControl.computeFullSubgroups();
    }

    boolean controlsSubGroupSize() {
        return sizeControl.subgroupSizeControl();
    }

    /** Whether shaders can read a clock that is the same for all of them. */
    public boolean hasDeviceClock() {
        return clocks.shaderDeviceClock();
    }

    /** The most bytes that one buffer can have. */
    public long largestBuffer() {
        long largest = gpu().memory();
        for (long limit :
                new long[] {properties11.maxMemoryAllocationSize(), bufferLimit.maxBufferSize()}) {
            // A limit is unsigned, and 0 if the driver has not been asked for it.
            if (limit > 0) largest = Math.min(largest, limit);
        }
        return largest;
    }

    /** Whether the host can work in the device's memory, with no copy in between. */
    public boolean hasUnifiedMemory() {
        // A discrete card may offer a small window of such memory.
        if (properties.properties().deviceType() == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU)
            return false;
        for (int i = 0; i < memory.memoryTypeCount(); i++) {
            if ((memory.memoryTypes(i).propertyFlags() & UNIFIED_MEMORY) == UNIFIED_MEMORY)
                return true;
        }
        return false;
    }

    /** Whether a shader that declares no format may write this one, in images or texel buffers. */
    public boolean writesWithoutFormat(int format, boolean inBuffers) {
        if (!features().shaderStorageImageWriteWithoutFormat()) return false;
        // A driver that can answer for each format may take some back.
        if (!has(FORMAT_FLAGS) && properties.properties().apiVersion() < VK_API_VERSION_1_3)
            return true;
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var found = VkFormatProperties3.calloc(stack).sType$Default();
            vkGetPhysicalDeviceFormatProperties2(
                    handle, format, VkFormatProperties2.calloc(stack).sType$Default().pNext(found));
            long bits = inBuffers ? found.bufferFeatures() : found.optimalTilingFeatures();
            return (bits & VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT) != 0;
        }
    }

    /** The {@code VK_FORMAT_FEATURE} bits of a format, in images or in texel buffers. */
    public int formatFeatures(int format, boolean inBuffers) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var found = VkFormatProperties.malloc(stack);
            vkGetPhysicalDeviceFormatProperties(handle, format, found);
            return inBuffers ? found.bufferFeatures() : found.optimalTilingFeatures();
        }
    }
}
