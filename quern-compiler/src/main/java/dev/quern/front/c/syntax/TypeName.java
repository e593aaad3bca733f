package dev.quern.front.c.syntax;

import dev.quern.source.Span;

/** A type as written in a cast, or a parameter. */
public record TypeName(Specifiers specifiers, Declarator declarator) {
    public Span span() {
        return specifiers.span();
    }
}
