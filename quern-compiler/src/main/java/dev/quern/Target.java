package dev.quern;

import dev.quern.compiler.Backend;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.options.VulkanOptions;

import java.util.List;

/**
 * What a program is compiled to. A target keeps the builtins it has compiled; threads may share it.
 */
public sealed interface Target permits BackendTarget {
    /** SPIR-V for Vulkan 1.2, with clspv's default layout. */
    static Target vulkan() {
        return vulkan(VulkanOptions.DEFAULT);
    }

    /** SPIR-V for a particular Vulkan device and host. */
    static Target vulkan(VulkanOptions options) {
        return new BackendTarget(Backend.vulkan(options));
    }

    /** SPIR-V for OpenCL drivers with 64-bit addresses. */
    static Target opencl() {
        return opencl(Features.ALL);
    }

    /** SPIR-V for an OpenCL device with these extensions and this width of address. */
    static Target opencl(Features device) {
        return new BackendTarget(Backend.opencl(device));
    }

    /** SPIR-style LLVM IR for {@code spir64}, as text. */
    static Target llvm() {
        return llvm(Long.SIZE, false);
    }

    /**
     * SPIR-style LLVM IR, as text.
     *
     * @param pointerBits 32 for {@code spir}, or 64 for {@code spir64}
     * @param forIgc whether to keep within what Intel's graphics compiler accepts
     */
    static Target llvm(int pointerBits, boolean forIgc) {
        return new BackendTarget(Backend.llvm(pointerBits, forIgc));
    }

    /** What programs for this target may use. */
    Features features();

    /** The macros that this target defines beside those of its features. */
    List<BuildOptions.MacroOption> macros();
}
