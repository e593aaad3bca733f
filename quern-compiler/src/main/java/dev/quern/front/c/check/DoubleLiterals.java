package dev.quern.front.c.check;

import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.front.c.tree.Expr;
import dev.quern.options.Flag;
import dev.quern.source.Diagnostic;
import dev.quern.source.Span;
import dev.quern.source.Warning;

import java.util.IdentityHashMap;
import java.util.List;

/** Finds arithmetic that is done in {@code double} only because a literal has no suffix. */
final class DoubleLiterals {
    private final Checker checker;

    /** The values that owe their type to literals alone, each with the first of those. */
    private final IdentityHashMap<Expr, Span> causes = new IdentityHashMap<>();

    DoubleLiterals(Checker checker) {
        this.checker = checker;
    }

    void literal(Expr value) {
        if (value.type() == ScalarType.DOUBLE) causes.put(value, value.span());
    }

    /** Looks at an operation, whose operands have not been converted. */
    void combined(List<Expr> operands, Expr result) {
        Span cause = null;
        boolean widens = false;
        for (Expr operand : operands) {
            if (operand.type().scalar() == ScalarType.DOUBLE) {
                Span own = causes.get(operand);
                if (own == null) return;
                if (cause == null) cause = own;
            } else {
                widens |= operand.type().isFloating();
            }
        }
        if (cause == null) return;
        if (result.type() == ScalarType.DOUBLE) causes.put(result, cause);
        if (widens && !(result instanceof Expr.Literal)) report(cause);
    }

    /** A result that ends up as a {@code float} had no need to be a {@code double}. */
    void converted(Expr value, CType to) {
        Span cause = causes.get(value);
        if (cause != null && to.isFloating() && to != ScalarType.DOUBLE) report(cause);
    }

    private void report(Span literal) {
        if (!checker.mayRun()) return;
        String message = literal.text() + " is a double, so this arithmetic is done in double";
        Diagnostic found =
                checker.dialect.options().has(Flag.REMARKS)
                        ? Diagnostic.remark(literal, message)
                        : Diagnostic.warning(Warning.DOUBLE_PROMOTION, literal, message);
        boolean isOwn = !literal.source().name().equals("<built-in>");
        String single = isOwn ? literal.text() + "f" : "the form that ends in _F";
        checker.diagnostics.add(
                found.help("write " + single + ", or build with -cl-single-precision-constant"));
    }
}
