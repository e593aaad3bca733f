package dev.quern.front.c.syntax;

import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** A statement, or a declaration in a block. */
public sealed interface Statement {
    /** A block; {@code end} is its closing brace. */
    record Compound(List<Statement> items, Span end) implements Statement {}

    record Empty() implements Statement {}

    record Declare(Declaration declaration) implements Statement {}

    record Evaluate(Expression expression) implements Statement {}

    /** One {@code if} or {@code else if}. */
    record Arm(Expression condition, Statement body) {}

    record If(List<Arm> arms, @Nullable Statement otherwise) implements Statement {}

    record Switch(Expression value, Statement body, Span span) implements Statement {}

    /** A request to unroll a loop: fully if there is no count, not at all if it is 1. */
    record Unroll(@Nullable Expression count, Span span) {}

    /** A {@code for} or {@code while} loop if it tests first, else a {@code do} loop. */
    record Loop(
            @Nullable Statement setup,
            @Nullable Expression condition,
            @Nullable Expression step,
            Statement body,
            boolean testsFirst,
            @Nullable Unroll unroll,
            Span span)
            implements Statement {}

    /** What may stand before a colon at the head of a statement. */
    sealed interface Label {}

    record NamedLabel(Identifier name) implements Label {}

    /** {@code case first:}, or GNU C's {@code case first ... last:}. */
    record CaseLabel(Expression first, @Nullable Expression last, Span span) implements Label {}

    record DefaultLabel(Span span) implements Label {}

    record Labeled(List<Label> labels, Statement body) implements Statement {}

    /** {@code __label__}, which confines labels to the enclosing block. */
    record LocalLabels(List<Identifier> names) implements Statement {}

    record Goto(Identifier label) implements Statement {}

    record Break(Span span) implements Statement {}

    record Continue(Span span) implements Statement {}

    /** {@code [name] "constraint" (value)}, where the name may be missing, and is then empty. */
    record Operand(String name, Expression.StringLiteral constraint, Expression value) {}

    /** GNU C's {@code asm}. */
    record Assembly(
            Expression.StringLiteral template,
            List<Operand> outputs,
            List<Operand> inputs,
            List<Expression.StringLiteral> clobbers,
            List<Identifier> labels,
            Span span)
            implements Statement {}

    record Return(@Nullable Expression value, Span span) implements Statement {}
}
