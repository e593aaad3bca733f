package dev.quern.cli;

import dev.quern.options.BuildOptions;
import dev.quern.options.ClspvFlags;
import dev.quern.options.Features;
import dev.quern.options.Flag;
import dev.quern.options.LanguageVersion;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.Source;
import dev.quern.source.Warning;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The targets and macros that clspv derives from its flags, where they differ from Quern's own. */
final class ClspvDialect {
    private static final VulkanOptions DEFAULT =
            VulkanOptions.DEFAULT
                    .withSpirvMinor(0)
                    .with(VulkanFeature.IMPLIED_STORAGE_CAPABILITIES, VulkanFeature.NARROW_PRODUCTS)
                    .without(VulkanFeature.ARM_DOT_PRODUCT);

    /** OpenCL C 3.0 has these wherever the device does, without being asked. */
    private static final List<String> UNASKED = List.of("__opencl_c_fp64", "__opencl_c_images");

    private static final String INT64 = "__opencl_c_int64";

    private final BuildOptions build;
    private final List<String> asked;
    private final VulkanOptions forIr;
    private final VulkanOptions forSource;

    ClspvDialect(ClspvFlags flags, BuildOptions build) {
        this.build = build;
        VulkanOptions given = flags.applyTo(DEFAULT);
        asked = Objects.requireNonNullElse(given.languageFeatures(), List.of());
        VulkanOptions device = withGroups(withStorage(given.withLanguageFeatures(null)));
        forIr = target(device, device.features().languageFeatures());
        forSource = build.version() == LanguageVersion.CL3_0 ? target(device, UNASKED) : forIr;
    }

    private VulkanOptions target(VulkanOptions device, List<String> unasked) {
        var names = new ArrayList<>(unasked);
        names.addAll(asked);
        names.add(Features.CLSPV);
        return device.withLanguageFeatures(names);
    }

    /** From OpenCL 2.0 on, groups may be non-uniform unless the build says otherwise. */
    private VulkanOptions withGroups(VulkanOptions device) {
        boolean mayVary =
                device.has(VulkanFeature.NON_UNIFORM_GROUPS) || build.version().number() >= 200;
        return device.with(
                VulkanFeature.NON_UNIFORM_GROUPS,
                mayVary && !build.has(Flag.UNIFORM_WORK_GROUP_SIZE));
    }

    /** Only a storage capability could declare a type that the device cannot compute in. */
    private static VulkanOptions withStorage(VulkanOptions device) {
        if (!device.has(VulkanFeature.IMPLIED_STORAGE_CAPABILITIES)) return device;
        if (!device.has(VulkanFeature.INT8)) device = device.without(VulkanFeature.STORAGE_8BIT);
        return device.has(VulkanFeature.INT16)
                ? device
                : device.without(VulkanFeature.STORAGE_16BIT);
    }

    /** IR may use all that the device allows: it was compiled under feature macros of its own. */
    VulkanOptions targetForIr() {
        return forIr;
    }

    VulkanOptions targetFor(Source source) {
        return source.isIr() ? forIr : forSource;
    }

    int pointerBits() {
        return forIr.features().pointerBits();
    }

    /** The build options that change Quern's predefined macros into clspv's. */
    List<String> macroOptions() {
        int version = Math.max(120, build.version().number());
        var words =
                new ArrayList<>(List.of("-U__OPENCL_VERSION__", "-D__OPENCL_VERSION__=" + version));
        // The macro must be asked for, though the type need not.
        if (build.version() == LanguageVersion.CL3_0 && !asked.contains(INT64))
            words.add("-U" + INT64);
        return words;
    }

    /** One for each feature that was asked for and cannot be had, unless the options hide it. */
    List<Diagnostic> warnings() {
        Diagnostics warnings = build.newDiagnostics().fork();
        for (String name : asked) {
            if (forIr.features().has(name)) continue;
            warnings.warning(
                    Warning.MISSING_FEATURE,
                    null,
                    "this target lacks '" + name + "', so it is not defined");
        }
        return warnings.finish();
    }
}
