package dev.quern.vulkan;

import dev.quern.options.BuildOptions;
import dev.quern.options.ClspvFlags;
import dev.quern.runtime.spi.DeviceOptions;
import dev.quern.source.BuildException;

import java.util.Objects;

/**
 * The options that the device was opened with.
 *
 * @param gpu a part of the name of the Vulkan device to use
 * @param stages whether to keep buffers out of the host's reach even where memory is unified
 * @param flags clspv's flags, which change how modules are compiled
 */
record Settings(
        String gpu,
        boolean validates,
        boolean stages,
        boolean softwareImages,
        boolean hasDouble,
        boolean fusedFma,
        ClspvFlags flags) {
    static Settings read(DeviceOptions options) {
        String images = Objects.requireNonNullElse(options.text("images"), "vulkan");
        if (!images.equals("vulkan") && !images.equals("software")) {
            throw options.refusal("images is vulkan or software, not '" + images + "'");
        }
        return new Settings(
                Objects.requireNonNullElse(options.text("gpu"), ""),
                options.flag("validate", false),
                options.flag("staging", false),
                images.equals("software"),
                options.flag("double", true),
                options.flag("fma", false),
                flags(options));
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
