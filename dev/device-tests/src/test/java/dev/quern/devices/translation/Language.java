package dev.quern.devices.translation;

import dev.quern.cli.host.HostException;
import dev.quern.options.VulkanOptions;
import dev.quern.options.VulkanProfile;
import dev.quern.testing.Tool;

import java.util.List;

/** What SPIRV-Cross translates to, with the options that docs/shading-languages.md gives. */
enum Language {
    METAL(VulkanProfile.METAL, "--msl --msl-version 20300 --msl-decoration-binding"),
    HLSL(VulkanProfile.HLSL, "--hlsl --shader-model 51 --hlsl-force-storage-buffer-as-uav"),
    GLSL_ES(VulkanProfile.GLSL_ES, "--es --version 320 --remove-unused-variables");

    /** Compiles HLSL from standard input to SPIR-V. */
    static final List<String> GLSLANG_HLSL =
            List.of("glslangValidator", "--stdin", "-D", "-V", "-S", "comp", "-e", "main");

    private final VulkanProfile profile;
    private final String flags;

    Language(VulkanProfile profile, String flags) {
        this.profile = profile;
        this.flags = flags;
    }

    VulkanOptions options() {
        return VulkanOptions.DEFAULT.with(profile);
    }

    /** The text of one entry point. */
    String translate(byte[] module, String entry) {
        List<String> words = List.of(flags.split(" ", -1));
        Tool.Result result =
                Tool.of("spirv-cross", "-", words, "--entry", entry).input(module).run();
        if (result.status() != 0) throw new HostException(result.err().strip());
        return result.out();
    }
}
