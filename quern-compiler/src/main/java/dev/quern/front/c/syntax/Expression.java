package dev.quern.front.c.syntax;

import dev.quern.front.c.lex.Operator;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** An expression, or the braced list that an initialiser may have in its place. */
public sealed interface Expression {
    Span span();

    record Name(String text, Span span) implements Expression {}

    /** An integer or floating constant, as written. */
    record Numeral(String text, Span span) implements Expression {}

    /** A character constant, with its quotes. */
    record CharacterLiteral(String text, Span span) implements Expression {}

    /** Adjacent string literals, each with its quotes. */
    record StringLiteral(List<String> pieces, Span span) implements Expression {}

    record Parenthesized(Expression inner, Span span) implements Expression {}

    /** The prefix operators that do not assign. */
    enum Prefix {
        PLUS,
        NEGATE,
        COMPLEMENT,
        NOT,
        ADDRESS,
        DEREFERENCE
    }

    record Unary(Prefix operator, Expression operand, Span span) implements Expression {}

    /** {@code ++} or {@code --}, which add or subtract. */
    record Increment(Operator operator, boolean postfix, Expression operand, Span span)
            implements Expression {}

    record Binary(Operator operator, Expression left, Expression right, Span span)
            implements Expression {}

    /** An assignment; the operator is that of a compound one. */
    record Assignment(@Nullable Operator operator, Expression target, Expression value, Span span)
            implements Expression {}

    /** {@code a ? b : c}; GNU C lets {@code b} be left out. */
    record Conditional(
            Expression condition, @Nullable Expression then, Expression otherwise, Span span)
            implements Expression {}

    record Comma(List<Expression> items, Span span) implements Expression {}

    /** A cast or, if the type proves to be a vector and parentheses follow, a vector literal. */
    record Cast(TypeName type, Expression operand, Span span) implements Expression {}

    record CompoundLiteral(TypeName type, Braces initializer, Span span) implements Expression {}

    record Call(Expression callee, List<Expression> arguments, Span span) implements Expression {}

    record Index(Expression base, Expression index, Span span) implements Expression {}

    /** A struct member or vector components. */
    record Member(Expression base, boolean arrow, String name, Span span) implements Expression {}

    /** What a {@link Measure} asks. */
    enum Dimension {
        SIZEOF,
        ALIGNOF,
        VEC_STEP,
        VECTOR_ELEMENTS
    }

    /**
     * {@code sizeof}, {@code _Alignof} or a lane count. An expression operand is held as its {@code
     * typeof}.
     */
    record Measure(Dimension dimension, TypeName type, Span span) implements Expression {}

    record OffsetOf(TypeName type, List<Designator> path, Span span) implements Expression {}

    /**
     * {@code __builtin_astype} or {@code __builtin_bit_cast} if it keeps the bits, else {@code
     * __builtin_convertvector}.
     */
    record Retype(boolean keepsBits, Expression operand, TypeName type, Span span)
            implements Expression {}

    /** {@code __builtin_types_compatible_p} */
    record SameType(TypeName first, TypeName second, Span span) implements Expression {}

    /** One choice of a {@link Generic}; the default has no type. */
    record Association(@Nullable TypeName type, Expression value) {}

    record Generic(Expression control, List<Association> choices, Span span)
            implements Expression {}

    /** <code>({ ... })</code> */
    record StatementExpression(Statement.Compound body, Span span) implements Expression {}

    /** <code>^ result (parameters) { ... }</code>, where a missing result is inferred. */
    record BlockLiteral(
            @Nullable TypeName result,
            Declarator.Parameters parameters,
            Statement.Compound body,
            Span span)
            implements Expression {}

    /** One item of {@link Braces}. */
    record Item(List<Designator> designators, Expression value) {}

    record Braces(List<Item> items, Span span) implements Expression {}
}
