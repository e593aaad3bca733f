package dev.quern.intel.resource;

import dev.quern.analysis.image.ImageCall;
import dev.quern.analysis.image.Problem;
import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.PassDriver;
import dev.quern.transform.Repeat;
import dev.quern.transform.call.InlineCalls;
import dev.quern.transform.memory.PromoteLocals;
import dev.quern.transform.pipeline.Pipeline;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Follows the images of kernels that are still as the front end or the IR reader gave them. */
public final class ImageAnalysis {
    private ImageAnalysis() {}

    /** The uses of images and samplers, found on a copy of the kernel. */
    public static ImageUses uses(Function kernel) {
        boolean isMedia = hasMediaCalls(kernel.module());
        if (!takesImage(kernel) && !isMedia) return ImageUses.of(kernel);
        Function copy = Cloner.extractKernel(kernel);
        // The sizes of media blocks must fold to constants.
        FunctionPass tidy = isMedia ? Pipeline.cleanUp() : new Repeat(1, new PromoteLocals());
        new PassDriver().run(List.of(new InlineCalls(tidy)), copy.module());
        return ImageUses.of(copy);
    }

    /** The breaches of the rules of Intel's media extensions, in a program that uses them. */
    public static Set<Problem> mediaProblems(Module module) {
        if (!hasMediaCalls(module)) return Set.of();
        // A fault in a helper is found again wherever that is inlined.
        var problems = new LinkedHashSet<Problem>();
        for (Function kernel : module.kernels()) problems.addAll(uses(kernel).problems());
        return problems;
    }

    /** Whether a module calls any builtin whose uses can conflict. */
    private static boolean hasMediaCalls(Module module) {
        for (Function function : module.functions()) {
            ImageCall.Kind kind = ImageCall.Kind.of(function);
            if (kind != null && kind.isMedia()) return true;
        }
        return false;
    }

    private static boolean takesImage(Function kernel) {
        for (Param param : kernel.params()) {
            if (param.type() instanceof Type.Image) return true;
        }
        return false;
    }
}
