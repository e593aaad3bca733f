package dev.quern.builtin;

import dev.quern.builtin.type.ScalarType;

/**
 * The error that the specification's full profile allows a builtin, in units in the last place.
 * Zero asks for the exact result, correctly rounded; infinity means that no bound is set.
 */
public record UlpBound(double forFloat, double forDouble, double forHalf) {
    static final UlpBound EXACT = new UlpBound(0, 0, 0);
    static final UlpBound NONE =
            new UlpBound(
                    Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY);

    public double in(ScalarType precision) {
        return switch (precision) {
            case FLOAT -> forFloat;
            case DOUBLE -> forDouble;
            case HALF -> forHalf;
            default -> throw new IllegalArgumentException(precision + " is not a floating type");
        };
    }
}
