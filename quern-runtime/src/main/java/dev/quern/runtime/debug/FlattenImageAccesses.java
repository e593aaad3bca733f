package dev.quern.runtime.debug;

import dev.quern.analysis.CallGraph;
import dev.quern.analysis.image.ImageCall;
import dev.quern.builtin.Mangler;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Type;
import dev.quern.transform.call.Inlining;
import dev.quern.transform.legalize.Scalarize;
import dev.quern.transform.pipeline.Pipeline;

import java.util.HashSet;
import java.util.Set;

/**
 * Optimises the library's image reads and writes, each into one function. As written, a read is
 * hundreds of steps, and most of them are calls and copies. The program itself stays as it is.
 */
final class FlattenImageAccesses {
    private final Set<Function> done = new HashSet<>();

    void run(Module module) {
        for (Function function : module.functions()) {
            String name = Mangler.baseName(function.name());
            if (function.has(Function.Trait.LIBRARY) && ImageCall.readsOrWrites(name)) {
                flatten(function);
                new Scalarize().run(function);
                Pipeline.cleanUp().run(function);
            }
        }
    }

    private void flatten(Function function) {
        if (!done.add(function)) return;
        while (!CallGraph.calls(function).isEmpty()) {
            for (Inst call : CallGraph.calls(function).reversed()) {
                // The program may call other builtins too, so only their copies are changed.
                if (takesImage(call.callee())) flatten(call.callee());
                Inlining.inline(call);
            }
        }
        Pipeline.cleanUp().run(function);
    }

    private static boolean takesImage(Function function) {
        return !function.params().isEmpty() && function.param(0).type() instanceof Type.Image;
    }
}
