package dev.quern.bench.accuracy;

/** The arguments of one call. An integer argument is {@code y}; those not taken are 1. */
record Arguments(Precision precision, double x, double y, double z) {
    static Arguments of(Precision precision, double x) {
        return new Arguments(precision, x, 1, 1);
    }

    Wide wideX() {
        return Wide.of(x);
    }

    Wide wideY() {
        return Wide.of(y);
    }

    boolean isYOdd() {
        return Math.abs(y % 2) == 1;
    }

    /** Whether one is zero, infinite or NaN, where the specification prescribes the result. */
    boolean hasSpecialValue() {
        return isSpecial(x) || isSpecial(y) || isSpecial(z);
    }

    private static boolean isSpecial(double value) {
        return value == 0 || !Double.isFinite(value);
    }
}
