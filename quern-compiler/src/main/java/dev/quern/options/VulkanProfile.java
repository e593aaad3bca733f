package dev.quern.options;

import static dev.quern.options.VulkanFeature.FLOAT16;
import static dev.quern.options.VulkanFeature.FLOAT64;
import static dev.quern.options.VulkanFeature.INT16;
import static dev.quern.options.VulkanFeature.INT64;
import static dev.quern.options.VulkanFeature.INT64_ATOMICS;
import static dev.quern.options.VulkanFeature.INT8;
import static dev.quern.options.VulkanFeature.LANES_FOLLOW_IDS;
import static dev.quern.options.VulkanFeature.NO_EXTENDED_PRODUCTS;
import static dev.quern.options.VulkanFeature.READ_WITHOUT_FORMAT;
import static dev.quern.options.VulkanFeature.RGBA32_IMAGES;
import static dev.quern.options.VulkanFeature.STORAGE_16BIT;
import static dev.quern.options.VulkanFeature.STORAGE_8BIT;
import static dev.quern.options.VulkanFeature.SUB_GROUPS;
import static dev.quern.options.VulkanFeature.TRANSLATED;
import static dev.quern.options.VulkanFeature.WORD_VIEWS;
import static dev.quern.options.VulkanOptions.FloatMode.Kind.SIGNED_ZERO_INF_NAN_PRESERVE;

import dev.quern.options.VulkanOptions.Limits;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What every device of some kind promises, for {@link VulkanOptions#with(VulkanProfile)}. Its name
 * on the command line is its {@link #toString}.
 */
public enum VulkanProfile {
    /** Android's baseline of 2021, {@code VP_ANDROID_vulkan_profile_2021}: Vulkan 1.0. */
    ANDROID_2021,
    /** Android's baseline of 2022: Vulkan 1.1. */
    ANDROID_2022,
    /** Android's baseline of 2025: Vulkan 1.1. */
    ANDROID_2025,
    /** Chips that launch with Android 15, {@code VP_ANDROID_15_requirements}: Vulkan 1.3. */
    ANDROID_15,
    /** Chips that launch with Android 16: Vulkan 1.3. */
    ANDROID_16,
    /** Windows, Linux and macOS, {@code VP_LUNARG_desktop_baseline_2024}: Vulkan 1.2. */
    DESKTOP_2024,
    /** MoltenVK 1.2 or later, on a Mac or on Apple's A13 or later: Vulkan 1.2. */
    MOLTENVK,
    /** For translation by SPIRV-Cross to the Metal Shading Language. */
    METAL,
    /** For translation by SPIRV-Cross to HLSL. */
    HLSL,
    /** For translation by SPIRV-Cross to GLSL ES. */
    GLSL_ES;

    /** Every profile's name. */
    public static List<String> names() {
        return Stream.of(values()).map(VulkanProfile::toString).toList();
    }

    VulkanOptions applyTo(VulkanOptions base) {
        return switch (this) {
            case ANDROID_2021 -> least(base).with(RGBA32_IMAGES);
            case ANDROID_2022 -> ANDROID_2021.applyTo(base).withSpirvMinor(3).with(INT16);
            case ANDROID_2025 ->
                    sized(ANDROID_2022.applyTo(base), 128, 65536).with(READ_WITHOUT_FORMAT);
            case ANDROID_15 ->
                    least(base)
                            .withSpirvMinor(6)
                            .with(INT8, INT16, FLOAT16, STORAGE_8BIT, STORAGE_16BIT)
                            .with(READ_WITHOUT_FORMAT, SUB_GROUPS);
            case ANDROID_16 ->
                    sized(ANDROID_15.applyTo(base), 128, 65536)
                            .with(SIGNED_ZERO_INF_NAN_PRESERVE, 16)
                            .with(SIGNED_ZERO_INF_NAN_PRESERVE, 32);
            case DESKTOP_2024 ->
                    sized(least(base), 128, 65536)
                            .withSpirvMinor(5)
                            .with(INT8, INT16, STORAGE_8BIT, STORAGE_16BIT, SUB_GROUPS)
                            .with(SIGNED_ZERO_INF_NAN_PRESERVE, 32);
            case MOLTENVK ->
                    sized(DESKTOP_2024.applyTo(base), 4096, 65536)
                            .with(INT64, FLOAT16, READ_WITHOUT_FORMAT)
                            .with(SIGNED_ZERO_INF_NAN_PRESERVE, 16);
            case METAL -> translated(MOLTENVK.applyTo(base));
            case HLSL ->
                    translated(sized(least(base), 128, 65536)).with(WORD_VIEWS, LANES_FOLLOW_IDS);
            case GLSL_ES -> translated(least(base)).with(WORD_VIEWS, RGBA32_IMAGES);
        };
    }

    /** The same interface, on the least that Vulkan 1.0 allows. */
    private static VulkanOptions least(VulkanOptions base) {
        var bare =
                new VulkanOptions(
                        0,
                        base.pointerBits(),
                        base.enabled(),
                        base.pod(),
                        base.limits(),
                        Set.of(),
                        base.languageFeatures());
        return sized(bare, 128, 16384)
                .without(INT8, INT16, INT64, INT64_ATOMICS, FLOAT16, FLOAT64)
                .without(STORAGE_8BIT, STORAGE_16BIT, SUB_GROUPS)
                .without(
                        READ_WITHOUT_FORMAT,
                        RGBA32_IMAGES,
                        TRANSLATED,
                        WORD_VIEWS,
                        LANES_FOLLOW_IDS);
    }

    /** SPIRV-Cross has no wide product for HLSL, and gives GLSL's signed one unsigned operands. */
    private static VulkanOptions translated(VulkanOptions base) {
        return base.with(TRANSLATED, NO_EXTENDED_PRODUCTS);
    }

    private static VulkanOptions sized(VulkanOptions base, int pushConstants, int uniformBuffer) {
        return base.withLimits(
                new Limits(pushConstants, uniformBuffer, base.limits().printfBuffer()));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
