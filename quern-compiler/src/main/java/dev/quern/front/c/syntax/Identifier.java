package dev.quern.front.c.syntax;

import dev.quern.source.Span;

/** A name and where it was written. */
public record Identifier(String text, Span span) {}
