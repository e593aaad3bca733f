package dev.quern;

import dev.quern.builtin.Builtins;
import dev.quern.builtin.Mangler;
import dev.quern.front.lex.Token;
import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.printf.PrintfCheck;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Reports recursion, bad printf calls, and calls by which a kernel reaches a function that has no
 * body.
 */
final class CallCheck {
    private final List<Token> tokens;
    private final Builtins builtins;
    private final Diagnostics diagnostics;
    private final Set<Function> visited = new HashSet<>();
    private final SequencedSet<Function> callers = new LinkedHashSet<>();

    CallCheck(List<Token> tokens, Builtins builtins, Diagnostics diagnostics) {
        this.tokens = tokens;
        this.builtins = builtins;
        this.diagnostics = diagnostics;
    }

    void run(Module module) {
        for (Function kernel : module.kernels()) visit(kernel, true);
        for (Function function : module.functions()) visit(function, false);
    }

    private void visit(Function function, boolean fromKernel) {
        if (!visited.add(function)) return;
        callers.add(function);
        var seen = new HashSet<Function>();
        for (Block block : function.blocks()) {
            for (Inst inst : block) {
                if (inst.op() == Op.CALL && seen.add(inst.callee())) follow(inst, fromKernel);
                for (PrintfCheck.Problem problem : PrintfCheck.problems(inst)) {
                    diagnostics.add(problem.at(spanOf(inst)));
                }
            }
        }
        callers.removeLast();
    }

    private void follow(Inst call, boolean fromKernel) {
        Function callee = call.callee();
        if (callers.contains(callee)) {
            diagnostics.add(
                    Diagnostic.error(
                                    spanOf(call),
                                    "recursive call of '"
                                            + nameOf(callee)
                                            + "'; OpenCL C has no recursion")
                            .note("the cycle is " + cycleThrough(callee)));
        } else if (!callee.isDeclaration()) {
            visit(callee, fromKernel);
        } else if (fromKernel && visited.add(callee) && builtins.forSymbol(callee.name()) == null) {
            diagnostics.error(
                    spanOf(call),
                    "function '" + nameOf(callee) + "' is declared but never defined");
        }
    }

    private String cycleThrough(Function start) {
        var names = new StringJoiner(" -> ");
        for (Function caller : callers) {
            if (caller == start || names.length() > 0) names.add(nameOf(caller));
        }
        return names.add(nameOf(start)).toString();
    }

    private static String nameOf(Function function) {
        return Mangler.baseName(function.name());
    }

    /** The IR keeps only a line and column, so the text is found again among the tokens. */
    private @Nullable Span spanOf(Inst call) {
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
