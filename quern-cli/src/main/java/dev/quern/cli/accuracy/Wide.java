package dev.quern.cli.accuracy;

/**
 * A finite number with about 106 significant bits that neither overflows nor underflows: {@code
 * (high + low) * 2^exponent}, where {@code high} is zero or between 1 and 2 in magnitude.
 */
public record Wide(double high, double low, int exponent) {
    static final Wide ZERO = new Wide(0, 0, 0);
    static final Wide ONE = of(1);
    private static final int BITS = 110;

    static Wide of(double value) {
        if (!Double.isFinite(value)) throw new IllegalArgumentException("not finite: " + value);
        boolean subnormal = Math.abs(value) < Double.MIN_NORMAL;
        return subnormal ? sum(value * 0x1p64, 0, -64) : sum(value, 0, 0);
    }

    private static Wide sum(double a, double b, int exponent) {
        double high = a + b;
        if (high == 0) return new Wide(0, 0, 0);
        int shift = Math.getExponent(high);
        double factor = Math.scalb(1.0, -shift);
        return new Wide(high * factor, sumError(a, b) * factor, exponent + shift);
    }

    private static double sumError(double a, double b) {
        double sum = a + b;
        double bPart = sum - a;
        return (a - (sum - bPart)) + (b - bPart);
    }

    boolean isZero() {
        return high == 0;
    }

    boolean isNegative() {
        return high < 0;
    }

    /** Whether adding this to a number would leave it unchanged. */
    boolean isLostBeside(Wide other) {
        return isZero() || (!other.isZero() && exponent < other.exponent - BITS);
    }

    double toDouble() {
        return Math.scalb(high, exponent);
    }

    Wide negated() {
        return new Wide(-high, -low, exponent);
    }

    Wide negatedIf(boolean condition) {
        return condition ? negated() : this;
    }

    Wide abs() {
        return negatedIf(isNegative());
    }

    /** This times {@code 2^power}. */
    Wide scaled(int power) {
        return isZero() ? this : new Wide(high, low, exponent + power);
    }

    Wide plus(Wide other) {
        if (other.isLostBeside(this)) return this;
        if (isLostBeside(other)) return other;
        double factor = Math.scalb(1.0, other.exponent - exponent);
        double otherHigh = other.high * factor;
        double otherLow = other.low * factor;
        double highs = high + otherHigh;
        double middle = sumError(high, otherHigh) + (low + otherLow);
        return sum(highs + middle, sumError(highs, middle) + sumError(low, otherLow), exponent);
    }

    Wide plus(double other) {
        return plus(of(other));
    }

    Wide minus(Wide other) {
        return plus(other.negated());
    }

    Wide times(Wide other) {
        double product = high * other.high;
        double rest = Math.fma(high, other.high, -product) + (high * other.low + low * other.high);
        return sum(product, rest, exponent + other.exponent);
    }

    Wide times(double other) {
        return times(of(other));
    }

    Wide over(Wide divisor) {
        double quotient = high / divisor.high;
        double rest = Math.fma(-quotient, divisor.high, high) + (low - quotient * divisor.low);
        return sum(quotient, rest / divisor.high, exponent - divisor.exponent);
    }

    Wide over(double divisor) {
        return over(of(divisor));
    }

    Wide squared() {
        return times(this);
    }

    Wide sqrt() {
        if (isZero()) return this;
        Wide estimate = of(Math.sqrt(Math.scalb(high, exponent & 1))).scaled(exponent >> 1);
        return estimate.plus(over(estimate)).scaled(-1);
    }
}
