package dev.quern.builtin.type;

import org.jspecify.annotations.Nullable;

/** A type such as {@code atomic_int}, laid out as its value. {@code atomic_flag} is an int's. */
public record AtomicType(ScalarType value) implements CType {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AtomicType that && value == that.value;
    }

    @Override
    public int hashCode() {
        return value.ordinal();
    }

    @Override
    public String toString() {
        return "atomic_" + value;
    }
}
