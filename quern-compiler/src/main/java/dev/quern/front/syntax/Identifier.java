package dev.quern.front.syntax;

import dev.quern.source.Span;

/** A name and where it was written. */
public record Identifier(String text, Span span) {}
