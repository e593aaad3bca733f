package dev.quern.ir.syntax;

/** The name of a value or a block, without its {@code %}. A number names nothing in the IR. */
public record Name(String text, boolean isNumber, int offset) {}
