package dev.quern.builtin.type;

import org.jspecify.annotations.Nullable;

/** A vector such as {@code float4}. */
public record VectorType(ScalarType element, int lanes) implements CType {
    public VectorType {
        if (!isValidLength(lanes)) {
            throw new IllegalArgumentException("no vector of " + lanes + " lanes");
        }
    }

    public static boolean isValidLength(long lanes) {
        return lanes == 2 || lanes == 3 || lanes == 4 || lanes == 8 || lanes == 16;
    }

    /** The lanes that the vector occupies in memory, where three are padded to four. */
    public int storedLanes() {
        return lanes == 3 ? 4 : lanes;
    }

    @Override
    public ScalarType scalar() {
        return element;
    }

    // Written out, here and in the other types, because the generated methods link slowly on a cold
    // JVM.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof VectorType that && element == that.element && lanes == that.lanes;
    }

    @Override
    public int hashCode() {
        return element.ordinal() * 31 + lanes;
    }

    @Override
    public String toString() {
        return element.toString() + lanes;
    }
}
