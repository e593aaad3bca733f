package dev.quern;

import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.options.VulkanOptions;

import java.util.List;

/**
 * What a program is compiled to. A target keeps the builtins it has compiled; threads may share it.
 */
public interface Target {
    /** SPIR-V for Vulkan 1.2, with clspv's default layout. */
    static Target vulkan() {
        return vulkan(VulkanOptions.DEFAULT);
    }

    /** SPIR-V for a particular Vulkan device and host. */
    static Target vulkan(VulkanOptions options) {
        return new VulkanTarget(options);
    }

    /** SPIR-V for OpenCL drivers with 64-bit addresses. */
    static Target opencl() {
        return opencl(Features.ALL);
    }

    /** SPIR-V for an OpenCL device with these extensions and this width of address. */
    static Target opencl(Features device) {
        return new OpenClTarget(device);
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
        return new LlvmTarget(Features.ALL.withPointerBits(pointerBits), forIgc);
    }

    /** What programs for this target may use. */
    Features features();

    /** The macros that this target defines beside those of its features. */
    default List<BuildOptions.MacroOption> macros() {
        return List.of();
    }

    /**
     * Translates a module whose builtins are still calls, and changes it on the way.
     *
     * @throws dev.quern.ir.TargetException if the target cannot express something that the module
     *     does
     */
    byte[] emit(Module module, BuildOptions options);
}
