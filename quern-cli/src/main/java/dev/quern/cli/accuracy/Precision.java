package dev.quern.cli.accuracy;

import dev.quern.builtin.type.ScalarType;

import java.util.Locale;

/** A floating-point format. Its numbers are held in doubles, which have room for all of them. */
public enum Precision {
    HALF(ScalarType.HALF, 16, 11),
    FLOAT(ScalarType.FLOAT, 32, 24),
    DOUBLE(ScalarType.DOUBLE, 64, 53);

    final ScalarType type;
    final int bits;
    final int significantBits;
    final int maxExponent;

    Precision(ScalarType type, int bits, int significantBits) {
        this.type = type;
        this.bits = bits;
        this.significantBits = significantBits;
        this.maxExponent = (1 << (bits - significantBits - 1)) - 1;
    }

    double leastNormal() {
        return Math.scalb(1.0, 1 - maxExponent);
    }

    /** The exponent of the last place in numbers that have the given exponent. */
    int lastPlace(int exponent) {
        return Math.clamp(exponent, 1 - maxExponent, maxExponent) - significantBits + 1;
    }

    double round(double value) {
        return decode(encode(value));
    }

    double decode(long encoding) {
        return switch (this) {
            case HALF -> Float.float16ToFloat((short) encoding);
            case FLOAT -> Float.intBitsToFloat((int) encoding);
            case DOUBLE -> Double.longBitsToDouble(encoding);
        };
    }

    /** The bits of the nearest number, sign-extended. */
    long encode(double value) {
        return switch (this) {
            case HALF -> {
                // Rounding to float on the way would round twice.
                int place = lastPlace(Math.getExponent(value));
                double rounded = Math.scalb(Math.rint(Math.scalb(value, -place)), place);
                yield Float.floatToFloat16((float) rounded);
            }
            case FLOAT -> Float.floatToRawIntBits((float) value);
            case DOUBLE -> Double.doubleToRawLongBits(value);
        };
    }

    /** The number so many places further from zero than the one nearest a value. */
    double step(double value, long places) {
        return decode(encode(value) + places);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
