package dev.quern.vulkan;

import dev.quern.back.vulkan.model.SubGroupLayout;
import dev.quern.options.BuildOptions;
import dev.quern.options.ClspvFlags;
import dev.quern.runtime.spi.DeviceOptions;
import dev.quern.source.BuildException;

import org.jspecify.annotations.Nullable;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;

/**
 * The options that the device was opened with.
 *
 * @param gpu a part of the name of the Vulkan device to use
 * @param index that device's place in the loader's list, or -1 for any
 * @param stages whether to keep buffers out of the host's reach even where memory is unified
 * @param range the most bytes to bind in one descriptor, or 0 to follow the driver
 * @param usesClock whether a kernel with a timeout may read the device's clock
 * @param signals whether the host also tries to tell a running dispatch to stop
 * @param emulatesLong whether to do as if the driver had no 64-bit integers
 * @param fusedFma whether to trust the driver's {@code Fma} to round once
 * @param mayFuse whether to use it where the driver promises that, or a probe shows it
 * @param degrades whether to make float instructions as poor as Vulkan allows
 * @param floatModes whether to declare float modes, and to rely on what is known of the driver's
 *     arithmetic
 * @param subGroups the most that sub-groups may ask of the driver
 * @param lanes the size of sub-groups in a kernel that requires none, or 0 to follow the driver
 * @param permutes whether to give local ids another order than the driver's lanes have
 * @param flags clspv's flags, which change how modules are compiled
 * @param dump the folder to save each module in, or null
 */
record Settings(
        String gpu,
        int index,
        boolean validates,
        boolean stages,
        int range,
        boolean usesClock,
        boolean signals,
        boolean softwareImages,
        boolean hasDouble,
        boolean emulatesLong,
        boolean fusedFma,
        boolean mayFuse,
        boolean degrades,
        boolean floatModes,
        SubGroups.Way subGroups,
        int lanes,
        boolean permutes,
        ClspvFlags flags,
        @Nullable Path dump) {
    private static final int LEAST_RANGE = 1024;

    static Settings read(DeviceOptions options) {
        String images = Objects.requireNonNullElse(options.text("images"), "vulkan");
        if (!images.equals("vulkan") && !images.equals("software")) {
            throw options.refusal("images is vulkan or software, not '" + images + "'");
        }
        String longs = Objects.requireNonNullElse(options.text("long"), "vulkan");
        if (!longs.equals("vulkan") && !longs.equals("emulated"))
            throw options.refusal("long is vulkan or emulated, not '" + longs + "'");
        String dump = options.text("dump");
        boolean degrades = options.flag("degrade", false);
        boolean floatModes = options.flag("modes", !degrades);
        return new Settings(
                Objects.requireNonNullElse(options.text("gpu"), ""),
                options.integer("index", -1, 0, Integer.MAX_VALUE),
                options.flag("validate", false),
                options.flag("staging", false),
                options.integer("range", 0, LEAST_RANGE, Integer.MAX_VALUE),
                options.flag("clock", true),
                options.flag("signal", true),
                images.equals("software"),
                options.flag("double", true),
                longs.equals("emulated"),
                options.flag("fma", false),
                options.flag("fma", true) && floatModes,
                degrades,
                floatModes,
                subGroups(options),
                lanes(options),
                options.flag("permute", false),
                flags(options),
                dump == null ? null : Path.of(dump));
    }

    private static SubGroups.Way subGroups(DeviceOptions options) {
        String text = Objects.requireNonNullElse(options.text("subgroups"), "driver");
        for (SubGroups.Way way : SubGroups.Way.values()) {
            if (way.name().toLowerCase(Locale.ROOT).equals(text)) return way;
        }
        throw options.refusal(
                "subgroups is driver, shuffles, memory or portable, not '" + text + "'");
    }

    private static int lanes(DeviceOptions options) {
        int lanes = options.integer("lanes", 0, SubGroups.LEAST_SIZE, SubGroupLayout.MAX_SIZE);
        if (Integer.bitCount(lanes) <= 1) return lanes;
        throw options.refusal("lanes is a power of two, not '" + lanes + "'");
    }

    private static ClspvFlags flags(DeviceOptions options) {
        try {
            String text = Objects.requireNonNullElse(options.text("flags"), "");
            ClspvFlags flags = ClspvFlags.parse(BuildOptions.split(text));
            if (flags.others().isEmpty()) return flags;
            throw options.refusal(
                    "'" + flags.others().getFirst() + "' is none of clspv's target flags");
        } catch (BuildException e) {
            throw options.refusal(e.diagnostics().getFirst().message());
        }
    }
}
