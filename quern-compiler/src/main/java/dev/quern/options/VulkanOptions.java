package dev.quern.options;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The device that a Vulkan module is for, and the interface that its host expects.
 *
 * @param spirvMinor the module is SPIR-V 1.{@code spirvMinor}
 * @param pointerBits the width of pointers and {@code size_t}: 32 or 64
 * @param pod where by-value arguments go
 * @param limits sizes in bytes
 * @param floatModes the execution modes to declare
 * @param languageFeatures the only {@code __opencl_c_} macros to define, or null for all that the
 *     device allows. Sub-groups that are asked for, and that the device lacks, have one work-item
 */
public record VulkanOptions(
        int spirvMinor,
        int pointerBits,
        Set<VulkanFeature> enabled,
        PodPlace pod,
        Limits limits,
        Set<FloatMode> floatModes,
        @Nullable List<String> languageFeatures) {

    /** Where by-value arguments go. */
    public enum PodPlace {
        /** Push constants, or else a uniform buffer, or else a storage buffer. */
        FIRST_FIT,
        PUSH_CONSTANTS,
        UNIFORM_BUFFER,
        STORAGE_BUFFER
    }

    /** Sizes in bytes. */
    public record Limits(int pushConstants, int uniformBuffer, int printfBuffer) {
        public static final Limits DEFAULT = new Limits(128, 65536, 1 << 20);
    }

    /** An execution mode for the floats of one width. */
    public record FloatMode(Kind kind, int bits) {
        /** The modes of {@code SPV_KHR_float_controls}. */
        public enum Kind {
            DENORM_PRESERVE,
            DENORM_FLUSH_TO_ZERO,
            SIGNED_ZERO_INF_NAN_PRESERVE,
            ROUND_TO_NEAREST_EVEN
        }
    }

    /** Vulkan 1.2 with every number type, and clspv's default layout. */
    public static final VulkanOptions DEFAULT =
            new VulkanOptions(
                    5,
                    32,
                    EnumSet.of(
                            VulkanFeature.INT8,
                            VulkanFeature.INT16,
                            VulkanFeature.INT64,
                            VulkanFeature.FLOAT16,
                            VulkanFeature.FLOAT64,
                            VulkanFeature.INT64_ATOMICS,
                            VulkanFeature.STORAGE_8BIT,
                            VulkanFeature.STORAGE_16BIT,
                            VulkanFeature.IMAGES,
                            VulkanFeature.READ_WITHOUT_FORMAT,
                            VulkanFeature.SUB_GROUPS,
                            VulkanFeature.ARM_DOT_PRODUCT,
                            VulkanFeature.WORK_DIM,
                            VulkanFeature.CLUSTER_POD),
                    PodPlace.FIRST_FIT,
                    Limits.DEFAULT,
                    Set.of(),
                    null);

    public VulkanOptions {
        if (spirvMinor < 0 || spirvMinor > 6) {
            throw new IllegalArgumentException("there is no SPIR-V 1." + spirvMinor);
        }
        if (enabled.contains(VulkanFeature.PHYSICAL_STORAGE_BUFFERS) && pointerBits != 64) {
            throw new IllegalArgumentException("physical storage buffers need 64-bit pointers");
        }
        enabled = Set.copyOf(enabled);
        floatModes = Set.copyOf(floatModes);
        languageFeatures = languageFeatures == null ? null : List.copyOf(languageFeatures);
    }

    public boolean has(VulkanFeature feature) {
        return enabled.contains(feature);
    }

    public boolean has(FloatMode.Kind kind, int bits) {
        for (FloatMode mode : floatModes) {
            if (mode.kind() == kind && mode.bits() == bits) return true;
        }
        return false;
    }

    /** Whether sub-groups are the device's own, and not single work-items. */
    public boolean hasSubGroups() {
        return has(VulkanFeature.SUB_GROUPS) && spirvMinor >= 3;
    }

    /** Whether {@code fma} of floats is the driver's. */
    public boolean fusesFloats() {
        return has(VulkanFeature.FUSED_FMA) || has(VulkanFeature.SHADER_FMA);
    }

    /** Whether that of doubles is too. It could not be mended for subnormal ones. */
    public boolean hasFusedFma() {
        return fusesFloats() && !has(VulkanFeature.FLUSHES_DOUBLES);
    }

    /** Whether a {@code read_write} image can be read. */
    public boolean readsStorageImages() {
        return has(VulkanFeature.READ_WITHOUT_FORMAT) || has(VulkanFeature.RGBA32_IMAGES);
    }

    public VulkanOptions with(VulkanFeature... features) {
        VulkanOptions options = this;
        for (VulkanFeature feature : features) options = options.with(feature, true);
        return options;
    }

    public VulkanOptions without(VulkanFeature... features) {
        VulkanOptions options = this;
        for (VulkanFeature feature : features) options = options.with(feature, false);
        return options;
    }

    public VulkanOptions with(VulkanFeature feature, boolean on) {
        var set = new HashSet<>(enabled);
        if (on) set.add(feature);
        else set.remove(feature);
        return new VulkanOptions(
                spirvMinor, pointerBits, set, pod, limits, floatModes, languageFeatures);
    }

    public VulkanOptions with(FloatMode.Kind kind, int bits) {
        var modes = new HashSet<>(floatModes);
        modes.add(new FloatMode(kind, bits));
        return new VulkanOptions(
                spirvMinor, pointerBits, enabled, pod, limits, modes, languageFeatures);
    }

    /**
     * The same interface for the devices of a profile. That sets the SPIR-V version, the device's
     * features and limits, and the float modes, so refine it afterwards.
     */
    public VulkanOptions with(VulkanProfile profile) {
        return profile.applyTo(this);
    }

    public VulkanOptions withSpirvMinor(int minor) {
        return new VulkanOptions(
                minor, pointerBits, enabled, pod, limits, floatModes, languageFeatures);
    }

    public VulkanOptions withPointerBits(int bits) {
        return new VulkanOptions(
                spirvMinor, bits, enabled, pod, limits, floatModes, languageFeatures);
    }

    public VulkanOptions withPod(PodPlace place) {
        return new VulkanOptions(
                spirvMinor, pointerBits, enabled, place, limits, floatModes, languageFeatures);
    }

    public VulkanOptions withLimits(Limits sizes) {
        return new VulkanOptions(
                spirvMinor, pointerBits, enabled, pod, sizes, floatModes, languageFeatures);
    }

    public VulkanOptions withLanguageFeatures(@Nullable List<String> names) {
        return new VulkanOptions(spirvMinor, pointerBits, enabled, pod, limits, floatModes, names);
    }

    /** What programs for this device may use. */
    public Features features() {
        Features all =
                Features.ALL
                        .withPointerBits(pointerBits)
                        .withFusedFma(hasFusedFma())
                        .withSubnormals(
                                has(FloatMode.Kind.DENORM_PRESERVE, 32)
                                        || has(VulkanFeature.KEEPS_SUBNORMALS));
        if (!has(VulkanFeature.FLOAT64)) all = all.withoutDouble();
        if (asksFor(Features.CLSPV)) all = all.with(Features.CLSPV);
        var lacking = new ArrayList<String>();
        for (String name : all.extensions()) {
            if (!allows(name)) lacking.add(name);
        }
        for (String name : all.languageFeatures()) {
            boolean chosen =
                    languageFeatures == null || asksFor(name) || name.equals("__opencl_c_int64");
            if (!chosen || !allows(name)) lacking.add(name);
        }
        return all.without(lacking.toArray(new String[0]));
    }

    private boolean asksFor(String feature) {
        return languageFeatures != null && languageFeatures.contains(feature);
    }

    private boolean allows(String name) {
        return switch (name) {
            case "cl_khr_fp16" -> has(VulkanFeature.FLOAT16);
            case "__opencl_c_read_write_images" ->
                    has(VulkanFeature.IMAGES) && readsStorageImages();
            case "__opencl_c_subgroups", "cl_khr_subgroups" ->
                    hasSubGroups() || asksFor("__opencl_c_subgroups");
            case "__opencl_c_pipes",
                    "cl_khr_mipmap_image_writes",
                    "cl_intel_media_block_io",
                    "cl_intel_mirrored_repeat_101" ->
                    false;
            default -> {
                if (name.startsWith("cl_arm_integer_dot_product_"))
                    yield has(VulkanFeature.ARM_DOT_PRODUCT);
                if (name.contains("image")) yield has(VulkanFeature.IMAGES);
                if (name.contains("64") && name.contains("atomic"))
                    yield has(VulkanFeature.INT64_ATOMICS) && has(VulkanFeature.INT64);
                yield !name.contains("subgroup") || hasSubGroups();
            }
        };
    }
}
