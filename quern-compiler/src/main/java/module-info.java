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
            dev.quern.cpu,
            dev.quern.runtime,
            dev.quern.vulkan;
    exports dev.quern.analysis.image to
            dev.quern.runtime,
            dev.quern.vulkan;
    exports dev.quern.back.simd to
            dev.quern.cpu;
    exports dev.quern.back.simd.emit to
            dev.quern.cpu;
    exports dev.quern.back.simd.isa to
            dev.quern.cpu;
    exports dev.quern.back.simd.plan to
            dev.quern.cpu,
            dev.quern.vulkan;
    exports dev.quern.back.vulkan to
            dev.quern.vulkan;
    exports dev.quern.back.vulkan.model to
            dev.quern.vulkan;
    exports dev.quern.back.vulkan.proof to
            dev.quern.vulkan;
    exports dev.quern.builtin to
            dev.quern.runtime,
            dev.quern.vulkan;
    exports dev.quern.builtin.library to
            dev.quern.runtime,
            dev.quern.vulkan;
    exports dev.quern.builtin.type to
            dev.quern.vulkan;
    exports dev.quern.compiler to
            dev.quern.bindings,
            dev.quern.runtime,
            dev.quern.vulkan;
    exports dev.quern.eval to
            dev.quern.cpu,
            dev.quern.runtime,
            dev.quern.vulkan;
    exports dev.quern.front.link to
            dev.quern.runtime;
    exports dev.quern.intel.resource to
            dev.quern.runtime,
            dev.quern.vulkan;
    exports dev.quern.ir to
            dev.quern.bindings,
            dev.quern.cpu,
            dev.quern.runtime,
            dev.quern.vulkan;
    exports dev.quern.ir.text to
            dev.quern.cpu,
            dev.quern.runtime;
    exports dev.quern.support to
            dev.quern.cpu,
            dev.quern.runtime;
    exports dev.quern.transform to
            dev.quern.cpu,
            dev.quern.runtime,
            dev.quern.vulkan;
    exports dev.quern.transform.call to
            dev.quern.runtime,
            dev.quern.vulkan;
    exports dev.quern.transform.legalize to
            dev.quern.cpu,
            dev.quern.runtime,
            dev.quern.vulkan;
    exports dev.quern.transform.lower.image to
            dev.quern.vulkan;
    exports dev.quern.transform.lower.pipe to
            dev.quern.runtime;
    exports dev.quern.transform.lower.printf to
            dev.quern.runtime;
    exports dev.quern.transform.lower.shared to
            dev.quern.runtime;
    exports dev.quern.transform.pipeline to
            dev.quern.cpu,
            dev.quern.runtime,
            dev.quern.vulkan;
    exports dev.quern.transform.scalar to
            dev.quern.vulkan;

    uses dev.quern.source.Disassembler;
}
