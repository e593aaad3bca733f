package dev.quern.ir.syntax;

import java.math.BigInteger;
import java.util.List;

/** A value as an instruction or an initialiser writes it. */
public record Operand(LlvmType type, Term term, int offset) {
    /** What follows the type. */
    public sealed interface Term {}

    /** {@code %name} */
    public record Variable(String name) implements Term {}

    /** {@code @name} */
    public record Symbol(String name) implements Term {}

    /** An integer, or the bits of a {@code half}, {@code float} or {@code double}. */
    public record Bits(BigInteger value) implements Term {}

    /** A constant that is the same all through. */
    public enum Fill implements Term {
        ZERO,
        UNDEFINED
    }

    /** The lanes of a vector, the elements of an array or the fields of a struct. */
    public record Elements(List<Operand> elements) implements Term {}

    /** {@code c"..."}, with one byte in each {@code char}. */
    public record Bytes(String bytes) implements Term {}

    /** A constant expression. */
    public record Expression(Statement statement) implements Term {}

    /** Anything else, such as inline assembly or metadata. */
    public record Other(String description) implements Term {}
}
