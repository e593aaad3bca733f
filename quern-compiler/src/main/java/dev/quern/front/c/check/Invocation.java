package dev.quern.front.c.check;

import dev.quern.builtin.type.CType;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.tree.Expr;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** An unchecked call of a name that no table row describes, with helpers to check its arguments. */
record Invocation(Checker checker, Expression.Name name, List<Expression> arguments) {
    String text() {
        return name.text();
    }

    Span span() {
        return name.span();
    }

    /** Whether the number of arguments is in a range; if not, says so. */
    boolean takes(int fewest, int most) {
        int given = arguments.size();
        if (given >= fewest && given <= most) return true;
        int count = given < fewest ? fewest : most;
        String bound = fewest == most ? "" : given < fewest ? "at least " : "at most ";
        error(
                "takes %s%s%s, not %s"
                        .formatted(bound, count, count == 1 ? " argument" : " arguments", given));
        return false;
    }

    Expr value(int index) {
        return checker.expressions.value(arguments.get(index));
    }

    /** The values of all arguments, or null if one has a fault. */
    @Nullable List<Expr> values() {
        return checker.expressions.values(arguments);
    }

    /** The value of an argument that is never run. */
    Expr unevaluated(int index) {
        return checker.expressions.read(checker.expressions.unevaluated(arguments.get(index)));
    }

    Expr.@Nullable Literal constant(int index, String what) {
        return checker.expressions.integerConstant(
                arguments.get(index), what + " '" + text() + "'");
    }

    /** Converts an argument as if by assignment. */
    Expr convert(Expr value, CType type) {
        return checker.conversions.assign(value, type, "for '" + text() + "'");
    }

    Expr invalid() {
        return new Expr.Invalid(span());
    }

    /** Reports a problem, which completes a sentence that starts with the name. */
    Expr error(String problem) {
        return checker.error(span(), "'" + text() + "' " + problem);
    }

    /** Reports an argument of the wrong type, unless it has been reported already. */
    Expr needs(String what, Expr given) {
        return given.isError() ? given : error("needs " + what + ", not '" + given.type() + "'");
    }
}
