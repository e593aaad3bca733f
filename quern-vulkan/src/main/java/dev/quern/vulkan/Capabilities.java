package dev.quern.vulkan;

import static org.lwjgl.vulkan.VK12.VK_DRIVER_ID_GOOGLE_SWIFTSHADER;
import static org.lwjgl.vulkan.VK12.VK_DRIVER_ID_MESA_LLVMPIPE;
import static org.lwjgl.vulkan.VK12.VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
import static org.lwjgl.vulkan.VK12.VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;

import dev.quern.options.Features;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;
import dev.quern.options.VulkanOptions.FloatMode.Kind;
import dev.quern.runtime.spi.BackendLimits;
import dev.quern.vulkan.driver.Adapter;
import dev.quern.vulkan.driver.GpuBuffer;

import org.lwjgl.vulkan.VkPhysicalDeviceFeatures;
import org.lwjgl.vulkan.VkPhysicalDeviceLimits;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan12Features;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan12Properties;

/** Turns what a Vulkan device has into what the compiler and the runtime ask about. */
final class Capabilities {
    /** Vulkan states no limit. Drivers fail or crash somewhere above this. */
    private static final long PRIVATE_MEMORY = 128 << 10;

    private static final long PRINTF_BUFFER = 4 << 20;

    /** An access to a buffer has a branch for each of its pieces. */
    private static final int MOST_PIECES = 32;

    private Capabilities() {}

    /** How to compile for a device. With {@code flushes}, subnormal floats need not be kept. */
    static VulkanOptions target(Adapter adapter, Settings settings, boolean flushes) {
        VkPhysicalDeviceFeatures has = adapter.features();
        VkPhysicalDeviceVulkan12Features has12 = adapter.features12();
        VkPhysicalDeviceLimits limits = adapter.limits();
        boolean hasLong = has.shaderInt64() && !settings.emulatesLong();
        boolean promisesFma =
                settings.mayFuse()
                        && adapter.instructions()
                                .hasFma(has.shaderFloat64() && settings.hasDouble());
        VulkanOptions options =
                VulkanOptions.DEFAULT
                        .withPointerBits(hasLong ? 64 : 32)
                        .withLimits(
                                new VulkanOptions.Limits(
                                        atMostInt(limits.maxPushConstantsSize()),
                                        atMostInt(limits.maxUniformBufferRange()),
                                        (int) PRINTF_BUFFER))
                        .with(VulkanFeature.INT8, has12.shaderInt8())
                        .with(VulkanFeature.INT16, has.shaderInt16())
                        .with(VulkanFeature.INT64, hasLong)
                        .with(VulkanFeature.FLOAT16, has12.shaderFloat16())
                        .with(
                                VulkanFeature.FLOAT64,
                                has.shaderFloat64()
                                        && (settings.hasDouble() || settings.degrades()))
                        .with(
                                VulkanFeature.INT64_ATOMICS,
                                has12.shaderBufferInt64Atomics()
                                        && has12.shaderSharedInt64Atomics())
                        .with(VulkanFeature.STORAGE_8BIT, has12.storageBuffer8BitAccess())
                        .with(
                                VulkanFeature.STORAGE_16BIT,
                                adapter.features11().storageBuffer16BitAccess())
                        .with(
                                VulkanFeature.READ_WITHOUT_FORMAT,
                                has.shaderStorageImageReadWithoutFormat())
                        .with(VulkanFeature.FUSED_FMA, settings.fusedFma())
                        .with(VulkanFeature.SHADER_FMA, promisesFma)
                        .with(
                                VulkanFeature.INTEGER_DOT_PRODUCT,
                                adapter.instructions().acceleratesDotProducts())
                        .with(VulkanFeature.DEGRADED_FLOATS, settings.degrades())
                        .with(VulkanFeature.PERMUTED_LANES, settings.permutes())
                        .with(
                                VulkanFeature.NON_UNIFORM_GROUPS,
                                VulkanFeature.GLOBAL_OFFSET,
                                VulkanFeature.CONSTANTS_IN_STORAGE_BUFFER,
                                VulkanFeature.LONG_DATA,
                                VulkanFeature.CLEAR_MEMORY);
        if (adapter.properties12().driverID() == VK_DRIVER_ID_MESA_LLVMPIPE)
            options = forLavapipe(options, adapter, settings);
        if (adapter.properties12().driverID() == VK_DRIVER_ID_GOOGLE_SWIFTSHADER)
            options =
                    options.with(
                            VulkanFeature.PIN_LOOP_RESULTS,
                            VulkanFeature.SPLIT_UNSIGNED_CONVERSIONS);
        if (settings.floatModes())
            options = withFloatModes(options, adapter.properties12(), flushes);
        // The device binds images of any format, whichever profile the flags name.
        return settings.flags().applyTo(options).without(VulkanFeature.RGBA32_IMAGES);
    }

    private static VulkanOptions forLavapipe(
            VulkanOptions options, Adapter adapter, Settings settings) {
        // Old releases, 22.3 among them, call themselves version 0.0.1.
        boolean isOld = adapter.driverVersion() == 1;
        return options.with(VulkanFeature.NO_SUB_GROUP_BARRIERS)
                .with(VulkanFeature.EXACT_DIVISION, settings.floatModes() && !settings.degrades())
                .with(VulkanFeature.KEEPS_HALF_SUBNORMALS, settings.floatModes())
                .with(VulkanFeature.NO_MEMORY_BARRIERS, isOld)
                .with(VulkanFeature.KEEPS_SUBNORMALS, isOld && settings.floatModes())
                .with(VulkanFeature.FLUSH_EXTREMES, !isOld && settings.floatModes())
                .with(VulkanFeature.HIDE_ZERO_TESTS, !isOld)
                .with(VulkanFeature.PIN_LOOP_RESULTS, isOld)
                .with(VulkanFeature.RETIRE_IDLE_LANES, isOld)
                .with(VulkanFeature.HIDE_MERGE_MASKS, isOld)
                .with(VulkanFeature.HIDE_SIGN_EXTENSIONS, isOld);
    }

    private static VulkanOptions withFloatModes(
            VulkanOptions options, VkPhysicalDeviceVulkan12Properties has, boolean flushes) {
        options =
                withMode(
                        options,
                        Kind.SIGNED_ZERO_INF_NAN_PRESERVE,
                        VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL,
                        has.shaderSignedZeroInfNanPreserveFloat16(),
                        has.shaderSignedZeroInfNanPreserveFloat32(),
                        has.shaderSignedZeroInfNanPreserveFloat64());
        options =
                withMode(
                        options,
                        Kind.ROUND_TO_NEAREST_EVEN,
                        has.roundingModeIndependence(),
                        has.shaderRoundingModeRTEFloat16(),
                        has.shaderRoundingModeRTEFloat32(),
                        has.shaderRoundingModeRTEFloat64());
        boolean canFlush =
                has.shaderDenormFlushToZeroFloat32()
                        && has.denormBehaviorIndependence()
                                != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
        if (flushes && canFlush) options = options.with(Kind.DENORM_FLUSH_TO_ZERO, 32);
        return withMode(
                options,
                Kind.DENORM_PRESERVE,
                has.denormBehaviorIndependence(),
                has.shaderDenormPreserveFloat16(),
                has.shaderDenormPreserveFloat32() && !(flushes && canFlush),
                has.shaderDenormPreserveFloat64());
    }

    /** Widths that the device cannot set apart get a mode only if all of them have it. */
    private static VulkanOptions withMode(
            VulkanOptions options,
            Kind kind,
            int independence,
            boolean has16,
            boolean has32,
            boolean has64) {
        boolean allApart = independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
        boolean floatApart = independence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
        boolean others = has16 && has64 && (floatApart || has32);
        if (allApart ? has16 : others) options = options.with(kind, 16);
        if (floatApart ? has32 : others) options = options.with(kind, 32);
        return (allApart ? has64 : others) ? options.with(kind, 64) : options;
    }

    /** What programs may use: all that the target has, and what the device does in software. */
    static Features features(VulkanOptions target, Settings settings) {
        Features features = target.features().with("__opencl_c_pipes");
        // Where the driver has no half, it is computed in float. Only a flag takes it away.
        VulkanOptions complete = VulkanOptions.DEFAULT.withPointerBits(target.pointerBits());
        if (settings.flags().applyTo(complete).has(VulkanFeature.FLOAT16))
            features = features.with("cl_khr_fp16");
        // Degrading needs the driver's doubles even where programs get none.
        if (!settings.hasDouble()) features = features.withoutDouble();
        if (!features.hasImages()) return features;
        features =
                features.with(
                        "__opencl_c_read_write_images",
                        "cl_khr_mipmap_image_writes",
                        "cl_intel_mirrored_repeat_101");
        return target.hasSubGroups() ? features.with("cl_intel_media_block_io") : features;
    }

    /** The most bytes of a buffer that a shader reaches through one descriptor. */
    static long bindingRange(Adapter adapter, Settings settings) {
        long range = Integer.toUnsignedLong(adapter.limits().maxStorageBufferRange());
        return settings.range() == 0 ? range : Math.min(range, settings.range());
    }

    static BackendLimits limits(Adapter adapter, Settings settings) {
        VkPhysicalDeviceLimits limits = adapter.limits();
        long range = bindingRange(adapter, settings);
        // The pieces of one buffer leave half of the descriptors to the other arguments.
        int pieces =
                Math.min(atMostInt(limits.maxPerStageDescriptorStorageBuffers()) / 2, MOST_PIECES);
        long bound = Math.max(range, pieces * Long.highestOneBit(range));
        // A shader's offsets into a buffer have 32 bits.
        long allocation =
                Math.min(Math.min(bound, adapter.largestBuffer()), (1L << Integer.SIZE) - 1);
        return new BackendLimits(
                1,
                Math.min(
                        limits.maxComputeWorkGroupInvocations(), limits.maxComputeWorkGroupSize(0)),
                limits.maxComputeSharedMemorySize(),
                PRIVATE_MEMORY,
                allocation / GpuBuffer.GRANULE * GpuBuffer.GRANULE,
                PRINTF_BUFFER,
                Math.min(limits.maxImageDimension1D(), limits.maxImageDimension2D()),
                limits.maxImageDimension3D(),
                limits.maxImageArrayLayers(),
                atMostInt(limits.maxTexelBufferElements()));
    }

    /** Vulkan's limits are unsigned. */
    static int atMostInt(int limit) {
        return limit < 0 ? Integer.MAX_VALUE : limit;
    }
}
