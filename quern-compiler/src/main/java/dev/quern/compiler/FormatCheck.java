package dev.quern.compiler;

import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.source.Diagnostics;
import dev.quern.transform.lower.printf.PrintfCheck;

/** Reports the faults in printf formats, which are found in the IR, against the source. */
final class FormatCheck {
    private FormatCheck() {}

    static void run(Module module, Spans spans, Diagnostics diagnostics) {
        if (module.function("printf") == null) return;
        for (Function function : module.functions()) {
            for (Inst inst : function.instructions()) {
                for (PrintfCheck.Problem problem : PrintfCheck.problems(inst)) {
                    diagnostics.add(problem.at(spans.find(inst.location())));
                }
            }
        }
    }
}
