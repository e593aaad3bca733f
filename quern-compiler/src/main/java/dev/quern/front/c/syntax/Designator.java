package dev.quern.front.c.syntax;

import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

/** One step to a part of an object, in an initialiser or {@code offsetof}. */
public sealed interface Designator {
    Span span();

    record Member(String name, Span span) implements Designator {}

    /** {@code [first]}, or GNU C's {@code [first ... last]}. */
    record Index(Expression first, @Nullable Expression last, Span span) implements Designator {}
}
