package dev.quern.vulkan;

import dev.quern.builtin.library.Library;
import dev.quern.compiler.Compiler;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Cancellation;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.NdRange;
import dev.quern.vulkan.lower.Variant;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** Finds out whether the driver ends long loops silently, as lavapipe 22.3 does. */
final class LoopCapProbe {
    /** Well past the one cap that is known, and a few milliseconds on any device. */
    private static final int ITERATIONS = 1 << 18;

    /** The hash keeps a compiler from replacing the loop by its count. */
    private static final String SOURCE =
            """
            kernel void probe(global uint *state) {
                uint wanted = state[0], done = 0, hash = 1;
                do hash = hash * hash + done++; while (done < wanted);
                state[0] = done;
                state[1] = hash;
            }
            """;

    private LoopCapProbe() {}

    /** The number of iterations that a loop is allowed, or 0 if it runs to its end. */
    static int run(VulkanBackend backend, Library library) {
        Module module = new Compiler(library.features()).compile(SOURCE, "").module();
        int[] state = {ITERATIONS, 0};
        VulkanStorage storage = backend.copyOf(MemorySegment.ofArray(state));
        try (var program = new VulkanProgram(backend, BuildOptions.NONE, library, null)) {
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
            program.compile(module.kernels().getFirst(), Variant.PLAIN, null, null)
                    .run(new Plan(launch.range(), Variant.PLAIN, 0, false, false), launch);
            storage.read(0, MemorySegment.ofArray(state));
        } finally {
            storage.free();
        }
        return state[0] == ITERATIONS ? 0 : state[0];
    }
}
