package dev.quern;

import dev.quern.front.lex.Token;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.Module;
import dev.quern.printf.PrintfCheck;
import dev.quern.source.Diagnostics;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** Reports the faults in printf formats, which are found in the IR, against the source. */
final class FormatCheck {
    private FormatCheck() {}

    static void run(Module module, List<Token> tokens, Diagnostics diagnostics) {
        if (module.function("printf") == null) return;
        for (Function function : module.functions()) {
            for (Inst inst : function.instructions()) {
                for (PrintfCheck.Problem problem : PrintfCheck.problems(inst)) {
                    diagnostics.add(problem.at(spanOf(inst, tokens)));
                }
            }
        }
    }

    /** The IR keeps only a line and column, so the text is found again among the tokens. */
    private static @Nullable Span spanOf(Inst call, List<Token> tokens) {
        Location location = call.location();
        if (location == null) return null;
        for (Token token : tokens) {
            Span span = token.span();
            if (span.line() == location.line()
                    && span.column() == location.column()
                    && span.file().equals(location.file())) {
                return span.origin();
            }
        }
        return null;
    }
}
