package dev.quern.ir.syntax;

/**
 * The name of a value or a block, without its {@code %}. Numbered ones become unnamed in the IR.
 */
public record Name(String text, boolean isNumber, int offset) {}
