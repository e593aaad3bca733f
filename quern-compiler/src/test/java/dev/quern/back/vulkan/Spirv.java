package dev.quern.back.vulkan;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.options.BuildOptions;
import dev.quern.options.ClspvFlags;
import dev.quern.options.VulkanOptions;
import dev.quern.testing.Tool;

import java.util.List;

/** Compiles for Vulkan, and hands the result to Khronos's tools. */
final class Spirv {
    /** What clvk passes for a device with few optional features. */
    static final String CLVK =
            "-arch=spir -cl-arm-non-uniform-work-group-size -global-offset -max-pushconstant-size=128"
                    + " -max-ubo-size=16384 -module-constants-in-storage-buffer -long-vector"
                    + " -cl-kernel-arg-info -enable-printf -printf-buffer-size=1048576";

    private static final List<String> ENVIRONMENTS =
            List.of(
                    "vulkan1.0",
                    "vulkan1.1",
                    "vulkan1.1",
                    "vulkan1.1",
                    "vulkan1.1spv1.4",
                    "vulkan1.2",
                    "vulkan1.3");

    private Spirv() {}

    /** The default options, changed by clspv's flags. */
    static VulkanOptions options(String flags) {
        return ClspvFlags.parse(BuildOptions.split(flags)).applyTo(VulkanOptions.DEFAULT);
    }

    /** Checks a module against the first Vulkan that takes its version. */
    static void validate(byte[] module) {
        Tool.of("spirv-val", "--target-env", ENVIRONMENTS.get(module[5]), "-")
                .input(module)
                .run()
                .output();
    }

    /** The text of a valid module, without its header and indentation. */
    static String disassemble(String source, String buildOptions, String flags) {
        return disassemble(
                Quern.compile(source, buildOptions, Target.vulkan(options(flags))).bytes());
    }

    static String disassemble(byte[] module) {
        validate(module);
        return Tool.of("spirv-dis", "--no-header", "--no-indent", "-").input(module).run().output();
    }
}
