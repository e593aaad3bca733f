package dev.quern.front.c.check;

import dev.quern.builtin.type.ArrayType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.VectorType;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Initializer;
import dev.quern.front.c.tree.Variable;
import dev.quern.source.Warning;

import java.util.ArrayList;

/**
 * Checks initialisers (C99 6.7.8). The walk through an aggregate is {@link AggregateInitializer}'s.
 */
final class InitializerChecker {
    private final Checker checker;

    InitializerChecker(Checker checker) {
        this.checker = checker;
    }

    /** Checks a variable's initialiser, which gives an array of unknown length its length. */
    Initializer check(Expression syntax, Variable variable) {
        CType type = variable.type().type();
        if (!type.isAggregate()) return Initializer.of(single(syntax, type), checker.model);
        var aggregate = new AggregateInitializer(checker, variable);
        long length = aggregate.fill(type, 0, syntax);
        if (type instanceof ArrayType array && !array.isComplete())
            variable.complete(new ArrayType(array.element(), length));
        return aggregate.result();
    }

    /** The value, braced or not, for an object that is no array, struct or union. */
    Expr single(Expression syntax, CType type) {
        if (!(syntax instanceof Expression.Braces braces))
            return convert(checker.expressions.value(syntax), type);
        if (type.isError()) return new Expr.Invalid(syntax.span());
        var values = new ArrayList<Expression>();
        for (Expression.Item item : braces.items()) {
            if (!item.designators().isEmpty()) {
                return checker.error(
                        item.designators().getFirst().span(),
                        "a designator needs an array, a struct or a union, not '" + type + "'");
            }
            values.add(item.value());
        }
        if (values.isEmpty()) return convert(Folder.zero(ScalarType.INT, syntax.span()), type);
        if (type instanceof VectorType vector)
            return checker.casts.vector(vector, values, syntax.span());
        if (values.size() > 1)
            checker.diagnostics.warning(
                    Warning.EXCESS_INITIALIZERS,
                    values.get(1).span(),
                    "too many values for '" + type + "'");
        return single(values.getFirst(), type);
    }

    Expr convert(Expr value, CType type) {
        return checker.conversions.assign(value, type.withoutAtomic(), "in this initialiser");
    }
}
