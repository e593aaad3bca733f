package dev.quern.back.opencl;

import dev.quern.analysis.image.Problem;
import dev.quern.builtin.library.Library;
import dev.quern.intel.resource.ImageUses;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.TargetException;
import dev.quern.options.BuildOptions;
import dev.quern.transform.PassDriver;
import dev.quern.transform.Steps;
import dev.quern.transform.pipeline.Pipeline;

import java.util.List;

/** Compiles IR to SPIR-V with the {@code Kernel} capability. */
public final class OpenClCompiler {
    private OpenClCompiler() {}

    /**
     * Compiles a module whose builtins are still calls, and changes it on the way.
     *
     * @throws TargetException if SPIR-V cannot express something that the module does
     */
    public static byte[] compile(Module module, BuildOptions options, Library library) {
        new PassDriver().run(steps(library), module);
        for (Function kernel : module.kernels()) checkImages(kernel);
        return new ModuleWriter(module, options, library.builtins()).write();
    }

    public static Steps steps(Library library) {
        return Pipeline.forDriver(
                library, call -> CallWriter.of(call) != null, new LegalizeForOpenCl());
    }

    /** SPIR-V has no way to choose between two images or samplers. */
    private static void checkImages(Function kernel) {
        List<Problem> problems = ImageUses.of(kernel).problems();
        if (problems.isEmpty()) return;
        throw new TargetException(problems.getFirst().location(), problems.getFirst().message());
    }
}
