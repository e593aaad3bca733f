/** Compiles OpenCL C to SPIR-V and LLVM IR. Start at {@link dev.quern.Quern}. */
@SuppressWarnings("module") // The devices' modules are built after this one.
module dev.quern.compiler {
    requires transitive org.jspecify;
    requires static org.lwjgl.spvc;

    exports dev.quern;
    exports dev.quern.abi;
    exports dev.quern.options;
    exports dev.quern.source;
    exports dev.quern.spirv.reflect;

    // Internal, but shared with Quern's devices.
    exports dev.quern.analysis to
            dev.quern.runtime,
            dev.quern.cpu,
            dev.quern.vulkan;
    exports dev.quern.builtin to
            dev.quern.runtime,
            dev.quern.cpu,
            dev.quern.vulkan;
    exports dev.quern.eval to
            dev.quern.runtime,
            dev.quern.cpu,
            dev.quern.vulkan;
    exports dev.quern.front.type to
            dev.quern.runtime,
            dev.quern.cpu,
            dev.quern.vulkan;
    exports dev.quern.ir to
            dev.quern.runtime,
            dev.quern.cpu,
            dev.quern.vulkan;
    exports dev.quern.ir.text to
            dev.quern.runtime,
            dev.quern.cpu,
            dev.quern.vulkan;
    exports dev.quern.library to
            dev.quern.runtime,
            dev.quern.cpu,
            dev.quern.vulkan;
    exports dev.quern.pass to
            dev.quern.runtime,
            dev.quern.cpu,
            dev.quern.vulkan;
    exports dev.quern.pipe to
            dev.quern.runtime,
            dev.quern.cpu,
            dev.quern.vulkan;
    exports dev.quern.printf to
            dev.quern.runtime,
            dev.quern.cpu,
            dev.quern.vulkan;
    exports dev.quern.resource to
            dev.quern.runtime,
            dev.quern.cpu,
            dev.quern.vulkan;
    exports dev.quern.shader to
            dev.quern.runtime,
            dev.quern.cpu,
            dev.quern.vulkan;
    exports dev.quern.shader.model to
            dev.quern.vulkan;

    uses dev.quern.source.Disassembler;
}
