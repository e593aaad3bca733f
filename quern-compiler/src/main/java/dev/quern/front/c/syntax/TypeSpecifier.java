package dev.quern.front.c.syntax;

import dev.quern.builtin.type.CType;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** The type that a declaration starts from. */
public sealed interface TypeSpecifier {
    /** A type spelled with keywords, such as {@code unsigned long}. */
    record Basic(CType type) implements TypeSpecifier {}

    /** A typedef name, the user's or the language's; or an unknown name where a type must be. */
    record Named(Identifier name) implements TypeSpecifier {}

    /**
     * A struct or union.
     *
     * @param members null if this only refers to the tag
     * @param pack the limit that {@code #pragma pack} puts on alignment, or 0
     */
    record Struct(
            boolean union,
            @Nullable Identifier tag,
            @Nullable List<Declaration> members,
            List<Attribute> attributes,
            int pack,
            Span span)
            implements TypeSpecifier {}

    record Enumerator(Identifier name, @Nullable Expression value) {}

    /** An enum; the enumerators are null if this only refers to the tag. */
    record Enumeration(
            @Nullable Identifier tag,
            @Nullable TypeName underlying,
            @Nullable List<Enumerator> enumerators,
            List<Attribute> attributes,
            Span span)
            implements TypeSpecifier {}

    /** {@code pipe}, with the type of its packets. */
    record Pipe(TypeSpecifier packet) implements TypeSpecifier {}

    record TypeOfExpression(Expression operand) implements TypeSpecifier {}

    record TypeOfType(TypeName operand) implements TypeSpecifier {}

    /** {@code __auto_type}: the type of the initialiser. */
    record Inferred() implements TypeSpecifier {}
}
