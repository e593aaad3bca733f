package dev.quern.cli.data;

import dev.quern.abi.ScalarType;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** An array of scalars as NumPy has them. Its data is little-endian, with the last axis fastest. */
public record NpyArray(ScalarType type, List<Long> shape, MemorySegment data) {
    /** NumPy's name for a scalar type, such as {@code float32}. */
    public static String dtype(ScalarType type) {
        if (type == ScalarType.BOOL) return "bool";
        return (type.isFloat() ? "float" : type.isSigned() ? "int" : "uint") + 8 * type.size();
    }
}
