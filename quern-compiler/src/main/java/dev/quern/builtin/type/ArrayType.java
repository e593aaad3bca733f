package dev.quern.builtin.type;

import org.jspecify.annotations.Nullable;

/** An array, whose length may be {@link #UNKNOWN}. */
public record ArrayType(CType element, long length) implements CType {
    public static final long UNKNOWN = -1;

    String dimensions() {
        String own = length == UNKNOWN ? "[]" : "[" + length + "]";
        return element instanceof ArrayType inner ? own + inner.dimensions() : own;
    }

    @Override
    public boolean isComplete() {
        return length != UNKNOWN;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ArrayType that
                && length == that.length
                && element.equals(that.element);
    }

    @Override
    public int hashCode() {
        return element.hashCode() * 31 + Long.hashCode(length);
    }

    @Override
    public String toString() {
        return innermost() + dimensions();
    }
}
