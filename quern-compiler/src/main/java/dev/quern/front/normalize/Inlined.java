package dev.quern.front.normalize;

import dev.quern.analysis.CallGraph;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.TargetException;
import dev.quern.transform.PassDriver;
import dev.quern.transform.call.InlineCalls;
import dev.quern.transform.call.Inlining;
import dev.quern.transform.pipeline.Pipeline;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Predicate;

/** The inlining that importing IR requires, regardless of cost. */
public final class Inlined {
    private Inlined() {}

    /** Inlines the chosen calls of defined functions, and gives the functions that changed. */
    public static Set<Function> where(Module module, Predicate<Inst> chosen) {
        var changed = new LinkedHashSet<Function>();
        var callees = new LinkedHashSet<Function>();
        for (Function fn : CallGraph.calleesFirst(module.functions())) {
            for (Inst call : CallGraph.calls(fn).reversed()) {
                if (call.callee().isDeclaration() || !chosen.test(call)) continue;
                if (fn.valueLimit() > InlineCalls.MAX_FUNCTION_SIZE) {
                    throw new TargetException(
                            call,
                            "'%s' grows past the limit of %s operations"
                                    .formatted(fn.name(), InlineCalls.MAX_FUNCTION_SIZE));
                }
                callees.add(call.callee());
                Inlining.inline(call);
                changed.add(fn);
            }
        }
        for (Inst call : BuiltinCalls.calls(module, callees::contains))
            callees.remove(call.callee());
        for (Function callee : callees) {
            if (!callee.isKernel()) module.remove(callee);
        }
        return changed;
    }

    /**
     * Inlines until the chosen calls are in kernels, and promotes allocas, so that each operand can
     * be traced to its definition.
     */
    public static void intoKernels(Module module, Predicate<Function> chosen) {
        var reaching = new HashSet<Function>();
        for (Function fn : CallGraph.calleesFirst(module.functions())) {
            for (Inst call : CallGraph.calls(fn)) {
                if (reaching.contains(call.callee()) || chosen.test(call.callee()))
                    reaching.add(fn);
            }
        }
        if (reaching.isEmpty()) return;
        // A function that only passes a handle on, or makes one, hides it too.
        Set<Function> changed =
                where(
                        module,
                        call ->
                                reaching.contains(call.callee())
                                        || reaching.contains(call.parent().function()));
        for (Function fn : module.functions()) {
            if (!reaching.contains(fn)) continue;
            boolean hasVariables =
                    fn.instructions().stream().anyMatch(inst -> inst.op() == Op.ALLOCA);
            if (hasVariables || changed.contains(fn)) new PassDriver().run(Pipeline.cleanUp(), fn);
        }
    }
}
