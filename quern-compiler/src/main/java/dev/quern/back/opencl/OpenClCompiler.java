package dev.quern.back.opencl;

import static dev.quern.transform.Form.GUARDED_DIVISIONS;
import static dev.quern.transform.Form.LEGAL_OPERATIONS;
import static dev.quern.transform.Form.LINKED;
import static dev.quern.transform.Form.NO_TRAPS;

import dev.quern.analysis.image.Problem;
import dev.quern.builtin.library.Library;
import dev.quern.intel.resource.ImageUses;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.TargetException;
import dev.quern.options.BuildOptions;
import dev.quern.transform.PassDriver;
import dev.quern.transform.Steps;
import dev.quern.transform.call.ReturnAtTraps;
import dev.quern.transform.legalize.GuardDivisions;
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
        var steps = new Steps();
        steps.optimise(Pipeline.beforeLinking(library));
        steps.add("link", module -> library.link(module, call -> CallWriter.of(call) != null))
                .ensures(LINKED);
        steps.optimise(Pipeline.afterLinking());
        steps.add(new ReturnAtTraps()).ensures(NO_TRAPS);
        steps.add(new LegalizeForOpenCl()).needs(LINKED).ensures(LEGAL_OPERATIONS);
        steps.add(new GuardDivisions()).ensures(GUARDED_DIVISIONS);
        return steps.output(NO_TRAPS, LEGAL_OPERATIONS, GUARDED_DIVISIONS);
    }

    /** SPIR-V has no way to choose between two images or samplers. */
    private static void checkImages(Function kernel) {
        List<Problem> problems = ImageUses.of(kernel).problems();
        if (problems.isEmpty()) return;
        throw new TargetException(problems.getFirst().location(), problems.getFirst().message());
    }
}
