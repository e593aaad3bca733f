package dev.quern.front.c.check;

import dev.quern.front.c.syntax.Declaration;
import dev.quern.front.c.syntax.Declarator;
import dev.quern.front.c.syntax.Specifiers;
import dev.quern.front.c.syntax.TypeName;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.FunctionSymbol;
import dev.quern.front.c.tree.FunctionSymbol.Property;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.Variable;
import dev.quern.source.Diagnostics;
import dev.quern.source.Span;
import dev.quern.source.Warning;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Finds the variables, parameters and static functions that nothing uses. */
final class UnusedNames {
    private record Declared(Object symbol, String name, Span span, Warning kind) {}

    private final List<Declared> declared = new ArrayList<>();

    /** For each variable or function that is named, how many of its uses need its value. */
    private final Map<Object, Integer> reads = new HashMap<>();

    void declare(Variable variable, Warning kind, Specifiers specifiers, Declarator declarator) {
        if (!variable.name().isEmpty() && !isExcused(specifiers, declarator))
            declared.add(new Declared(variable, variable.name(), variable.span(), kind));
    }

    void define(
            FunctionSymbol function,
            List<Variable> parameters,
            Declaration.FunctionDefinition syntax) {
        Declarator declarator = syntax.declarator();
        List<TypeName> written = Objects.requireNonNull(declarator.parameters()).list();
        for (int i = 0; i < parameters.size(); i++) {
            TypeName type = written.get(i);
            declare(
                    parameters.get(i),
                    Warning.UNUSED_PARAMETER,
                    type.specifiers(),
                    type.declarator());
        }
        if (function.is(Property.STATIC)
                && !function.is(Property.INLINE)
                && !isExcused(syntax.specifiers(), declarator)) {
            declared.add(
                    new Declared(
                            function, function.name(), declarator.span(), Warning.UNUSED_FUNCTION));
        }
    }

    private static boolean isExcused(Specifiers specifiers, Declarator declarator) {
        for (String name : List.of("unused", "maybe_unused", "used")) {
            if (TypeResolver.hasAttribute(specifiers, declarator, name)) return true;
        }
        return false;
    }

    /** Notes that an expression names a variable or a function. */
    void use(Object symbol) {
        reads.merge(symbol, 1, Integer::sum);
    }

    /** An assignment whose own value is thrown away does not read its target. */
    void discarded(Expr value) {
        Place target = value instanceof Expr.Assign assign ? assign.target() : null;
        if (value instanceof Expr.Update update) target = update.target();
        if (target instanceof Place.Named named && !named.qualType().isVolatile())
            reads.merge(named.variable(), -1, Integer::sum);
    }

    void report(Diagnostics diagnostics) {
        for (Declared each : declared) {
            Integer count = reads.get(each.symbol);
            if (count == null) {
                diagnostics.warning(each.kind, each.span, "'" + each.name + "' is never used");
            } else if (count == 0 && each.kind == Warning.UNUSED_VARIABLE) {
                diagnostics.warning(
                        Warning.UNUSED_BUT_SET_VARIABLE,
                        each.span,
                        "'" + each.name + "' is set but never read");
            }
        }
    }
}
