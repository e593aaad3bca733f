package dev.quern.compiler;

import dev.quern.analysis.image.Problem;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;

import java.util.LinkedHashSet;

/** Reports breaches of the rules of Intel's media extensions, in programs that use them. */
final class MediaCheck {
    private MediaCheck() {}

    static void run(Module module, Spans spans, Diagnostics diagnostics) {
        if (!Inspector.hasMediaCalls(module)) return;
        // A fault in a helper is found again wherever that is inlined.
        var problems = new LinkedHashSet<Problem>();
        for (Function kernel : module.kernels()) {
            problems.addAll(Inspector.imageUses(kernel).problems());
        }
        for (Problem problem : problems) {
            var error = Diagnostic.error(spans.find(problem.location()), problem.message());
            Problem cause = problem.cause();
            if (cause != null) error = error.note(spans.find(cause.location()), cause.message());
            diagnostics.add(error);
        }
    }
}
