package dev.quern.vulkan;

import dev.quern.builtin.library.Library;
import dev.quern.compiler.Compiler;
import dev.quern.ir.Function;
import dev.quern.options.BuildOptions;
import dev.quern.options.VulkanOptions;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Cancellation;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.NdRange;
import dev.quern.vulkan.lower.Variant;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** A kernel of the device's own, whose one work-item changes some words. */
final class Probe implements AutoCloseable {
    private final VulkanBackend backend;
    private final VulkanProgram program;
    private final KernelModule module;

    Probe(VulkanBackend backend, Library library, Function kernel) {
        this(backend, library, kernel, backend.target);
    }

    Probe(VulkanBackend backend, Library library, Function kernel, VulkanOptions target) {
        this.backend = backend;
        program = new VulkanProgram(backend, BuildOptions.NONE, library, null);
        ModuleCode code = program.compile(kernel, target, Variant.PLAIN, null, null);
        module = program.load(kernel, Variant.PLAIN, code);
    }

    static Function parse(String source, Library library) {
        return new Compiler(library.features()).compile(source, "").module().kernels().getFirst();
    }

    /** Gives what a run makes of these words. */
    int[] run(int... words) {
        VulkanStorage storage = backend.copyOf(MemorySegment.ofArray(words));
        try {
            var launch =
                    new Launch(
                            NdRange.of(1).withLocal(1),
                            List.of(new Argument.Memory(storage)),
                            null,
                            new Cancellation(),
                            false,
                            Runnable::run,
                            null,
                            null);
            var plan = new Plan(launch.range(), Variant.PLAIN, 0, false, false);
            GpuBatch.run(backend.gpu, module.step(plan, launch, false, false));
            var result = new int[words.length];
            storage.read(0, MemorySegment.ofArray(result));
            return result;
        } finally {
            storage.free();
        }
    }

    @Override
    public void close() {
        program.close();
    }
}
