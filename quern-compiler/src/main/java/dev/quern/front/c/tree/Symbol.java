package dev.quern.front.c.tree;

import dev.quern.builtin.type.QualType;
import dev.quern.source.Span;

import java.util.List;

/** What an ordinary identifier stands for. */
public sealed interface Symbol
        permits Variable, Symbol.Typedef, Symbol.Enumerator, Symbol.Functions {
    /** Where it is declared. */
    Span span();

    /** A typedef; {@code hostDependent} if it names a pointer-sized integer. */
    record Typedef(QualType type, boolean hostDependent, Span span) implements Symbol {}

    record Enumerator(Expr.Literal value, Span span) implements Symbol {}

    /** The functions of one name: one, unless they are overloadable. */
    record Functions(List<FunctionSymbol> overloads, Span span) implements Symbol {}
}
