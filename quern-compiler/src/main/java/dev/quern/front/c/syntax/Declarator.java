package dev.quern.front.c.syntax;

import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * A name and the steps from the specifiers' type to its own, in the order they apply: {@code *a[3]}
 * has a pointer, then an array.
 *
 * @param name empty in a type name or an unnamed parameter
 */
public record Declarator(
        String name, List<Derivation> derivations, List<Attribute> attributes, Span span) {
    /** One step from a type to another. */
    public sealed interface Derivation {}

    public record Pointer(Qualifiers qualifiers) implements Derivation {}

    /** The {@code ^} that makes a block's type of a function's. */
    public record Block(Span span) implements Derivation {}

    /** An array; qualifiers in the brackets are those of a parameter. */
    public record Array(@Nullable Expression length, Qualifiers qualifiers, Span span)
            implements Derivation {}

    /** A function. Each parameter is a type name whose declarator may have a name. */
    public record Parameters(List<TypeName> list, boolean variadic, Span span)
            implements Derivation {}

    public static Declarator empty(Span span) {
        return new Declarator("", List.of(), List.of(), span);
    }

    /** For a function, the declarator of its result. */
    public Declarator ofResult() {
        return new Declarator(
                name, derivations.subList(0, derivations.size() - 1), List.of(), span);
    }

    /** The parameter list, if this declares a function. */
    public @Nullable Parameters parameters() {
        return !derivations.isEmpty() && derivations.getLast() instanceof Parameters last
                ? last
                : null;
    }
}
