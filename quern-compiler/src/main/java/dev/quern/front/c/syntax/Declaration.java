package dev.quern.front.c.syntax;

import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** What may stand at file scope. All but a function definition may stand in a block too. */
public sealed interface Declaration {
    /** One name of a {@link Group}. */
    record Item(Declarator declarator, @Nullable Expression initializer) {}

    /** Variables, typedefs, prototypes or members that share their specifiers. */
    record Group(Specifiers specifiers, List<Item> items) implements Declaration {}

    record FunctionDefinition(Specifiers specifiers, Declarator declarator, Statement.Compound body)
            implements Declaration {}

    record StaticAssert(Expression condition, Expression.@Nullable StringLiteral message, Span span)
            implements Declaration {}

    /** {@code asm} at file scope, which has no operands. */
    record Assembly(Statement.Assembly statement) implements Declaration {}

    /** {@code #pragma OPENCL FP_CONTRACT} */
    record ContractPragma(boolean on) implements Declaration {}

    /** {@code #pragma OPENCL EXTENSION} */
    record ExtensionPragma(String name, boolean enable) implements Declaration {}
}
