package dev.quern.ir.text;

import dev.quern.ir.Type;

import java.util.List;

/** An LLVM type as it lies in memory. Only the reader sees these: the IR has bytes and offsets. */
sealed interface Shape {
    long size();

    int alignment();

    /** A type that a value of the IR can have. */
    record Single(Type type, long size, int alignment) implements Shape {}

    record Array(Shape element, long length, long size, int alignment) implements Shape {}

    record Struct(List<Shape> fields, List<Long> offsets, long size, int alignment)
            implements Shape {}
}
