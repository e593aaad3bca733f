package dev.quern.abi;

import java.util.List;

/** How a value lies in memory. Sizes and offsets are in bytes. */
public sealed interface DataLayout {
    long size();

    /** A scalar (one lane) or a vector. A vector of three lanes takes the room of four. */
    record Numeric(ScalarType scalar, int lanes) implements DataLayout {
        @Override
        public long size() {
            return (long) scalar.size() * (lanes == 3 ? 4 : lanes);
        }
    }

    /** An array. */
    record Array(DataLayout element, long length) implements DataLayout {
        @Override
        public long size() {
            return element.size() * length;
        }
    }

    /** A struct, or a union, whose fields all start at 0. */
    record Struct(String name, boolean isUnion, List<Field> fields, long size)
            implements DataLayout {
        public Struct {
            fields = List.copyOf(fields);
        }
    }

    /** Bytes that mean nothing to the host: {@code void}, an incomplete type or a pointer. */
    record Opaque(long size) implements DataLayout {}

    /** A member of a struct or union. */
    record Field(String name, long offset, DataLayout layout) {}
}
