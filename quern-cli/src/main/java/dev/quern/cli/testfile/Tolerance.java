package dev.quern.cli.testfile;

import dev.quern.abi.ScalarType;
import dev.quern.cli.data.DataException;
import dev.quern.cli.data.Numbers;

import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * How far a result may lie from what is expected. No tolerance loosens {@code nan} or {@code inf}:
 * each matches only itself.
 *
 * @param inUlps whether the amount counts units in the last place of the expected value
 */
record Tolerance(double amount, boolean inUlps) {
    static final Tolerance EXACT = new Tolerance(0, false);

    /** Reads the optional {@code tolerance T [ulp]} that ends a line. */
    static Tolerance parse(Words words) {
        if (!words.accept("tolerance")) return EXACT;
        String text = words.next("the tolerance");
        double amount = Double.longBitsToDouble(Numbers.parse(text, ScalarType.DOUBLE));
        if (!Double.isFinite(amount) || amount < 0) {
            throw new DataException("a tolerance cannot be " + text);
        }
        return new Tolerance(amount, words.accept("ulp"));
    }

    boolean accepts(long actual, long expected, ScalarType type) {
        if (actual == expected) return true;
        if (!type.isFloat()) {
            BigInteger gap =
                    Numbers.toInteger(actual, type).subtract(Numbers.toInteger(expected, type));
            return new BigDecimal(gap.abs()).compareTo(new BigDecimal(amount)) <= 0;
        }
        double x = Numbers.toDouble(actual, type);
        double y = Numbers.toDouble(expected, type);
        if (!Double.isFinite(x) || !Double.isFinite(y)) return Double.compare(x, y) == 0;
        return Math.abs(x - y) <= (inUlps ? amount * ulp(y, type) : amount);
    }

    private static double ulp(double value, ScalarType type) {
        return switch (type) {
            case HALF -> Math.scalb(1.0, Math.max(Math.getExponent(value), -14) - 10);
            case FLOAT -> Math.ulp((float) value);
            default -> Math.ulp(value);
        };
    }

    @Override
    public String toString() {
        String number = BigDecimal.valueOf(amount).stripTrailingZeros().toPlainString();
        return inUlps ? number + " ulp" : number;
    }
}
