package dev.quern.cli.accuracy;

import static dev.quern.cli.accuracy.Wide.ONE;

import java.math.BigInteger;

/** The elementary functions by their Taylor series, to about 95 bits. */
final class WideMath {
    /** Enough bits of pi to reduce the largest double. */
    private static final int PI_BITS = 1280;

    private static final BigInteger FIXED_PI =
            fixedArccotangent(5).shiftLeft(4).subtract(fixedArccotangent(239).shiftLeft(2));

    static final Wide PI = ofFixed(FIXED_PI);
    static final Wide LN2 = oddSeries(ONE.over(3), 1).scaled(1);
    static final Wide LN10 = log(Wide.of(10));

    private WideMath() {}

    /** {@code atan(1 / n) * 2^PI_BITS}, for Machin's formula. */
    private static BigInteger fixedArccotangent(long n) {
        BigInteger sum = BigInteger.ZERO;
        BigInteger power = BigInteger.ONE.shiftLeft(PI_BITS).divide(BigInteger.valueOf(n));
        for (int k = 1; power.signum() != 0; k += 2) {
            sum = sum.add(power.divide(BigInteger.valueOf(k)));
            power = power.divide(BigInteger.valueOf(-n * n));
        }
        return sum;
    }

    private static Wide ofFixed(BigInteger fixed) {
        int dropped = fixed.bitLength() - 106;
        long upper = fixed.shiftRight(dropped + 53).longValue();
        long lower = fixed.shiftRight(dropped).longValue() & ((1L << 53) - 1);
        return Wide.of((double) upper).scaled(53).plus((double) lower).scaled(dropped - PI_BITS);
    }

    /** For a small x: {@code atanh(x)} with a sign of 1, and {@code atan(x)} with -1. */
    private static Wide oddSeries(Wide x, int sign) {
        Wide ratio = x.squared().times(sign);
        Wide sum = Wide.ZERO;
        Wide power = x;
        for (int k = 1; !power.isLostBeside(sum); k += 2) {
            sum = sum.plus(power.over(k));
            power = power.times(ratio);
        }
        return sum;
    }

    static Wide expm1(Wide x) {
        if (Math.abs(x.toDouble()) > 0.5) return exp(x).minus(ONE);
        Wide sum = Wide.ZERO;
        Wide term = x;
        for (int k = 2; !term.isLostBeside(sum); k++) {
            sum = sum.plus(term);
            term = term.times(x).over(k);
        }
        return sum;
    }

    /** Stays far outside double's range where the true value does. */
    static Wide exp(Wide x) {
        double n = Math.rint(x.over(LN2).toDouble());
        if (Math.abs(n) > 1e5) return ONE.scaled((int) Math.copySign(1e5, n));
        return expm1(x.minus(LN2.times(n))).plus(ONE).scaled((int) n);
    }

    static Wide log(Wide x) {
        int n = x.high() > Math.sqrt(2) ? x.exponent() + 1 : x.exponent();
        return log1p(x.scaled(-n).minus(ONE)).plus(LN2.times(n));
    }

    static Wide log1p(Wide x) {
        if (Math.abs(x.toDouble()) > 0.5) return log(x.plus(ONE));
        return oddSeries(x.over(x.plus(2)), 1).scaled(1);
    }

    /** {@code |x|^y}. */
    static Wide power(double x, Wide y) {
        return exp(log(Wide.of(Math.abs(x))).times(y));
    }

    /** {@code sin(x + quarters * pi / 2)}. */
    static Wide sin(double x, int quarters) {
        if (Math.abs(x) < 0.75) return sinNearQuarter(Wide.of(x), quarters);
        int exponent = Math.getExponent(x) - 52;
        var significand = BigInteger.valueOf((long) Math.scalb(Math.abs(x), -exponent));
        BigInteger step = FIXED_PI.shiftRight(1);
        BigInteger halfStep = step.shiftRight(1);
        BigInteger[] divided =
                significand.shiftLeft(PI_BITS + exponent).add(halfStep).divideAndRemainder(step);
        Wide rest = ofFixed(divided[1].subtract(halfStep)).negatedIf(x < 0);
        int steps = divided[0].intValue();
        return sinNearQuarter(rest, quarters + (x < 0 ? -steps : steps));
    }

    /** {@code sin(pi * x + quarters * pi / 2)}. */
    static Wide sinpi(double x, int quarters) {
        double withinTurn = x % 2;
        double steps = Math.rint(2 * withinTurn);
        return sinNearQuarter(PI.times(withinTurn - steps / 2), quarters + (int) steps);
    }

    private static Wide sinNearQuarter(Wide rest, int quarters) {
        boolean cosine = (quarters & 1) != 0;
        Wide ratio = rest.squared().negated();
        Wide sum = Wide.ZERO;
        Wide term = cosine ? ONE : rest;
        for (int k = cosine ? 1 : 2; !term.isLostBeside(sum); k += 2) {
            sum = sum.plus(term);
            term = term.times(ratio).over(k * (k + 1.0));
        }
        return sum.negatedIf((quarters & 2) != 0);
    }

    static Wide atan2(Wide y, Wide x) {
        if (y.isNegative()) return atan2(y.negated(), x).negated();
        if (x.isNegative()) return PI.minus(atan2(y, x.negated()));
        // Adding the radius to x halves the angle.
        Wide side = x;
        for (int i = 0; i < 3; i++) side = side.plus(hypot(side, y));
        return oddSeries(y.over(side), -1).scaled(3);
    }

    static Wide hypot(Wide x, Wide y) {
        return x.squared().plus(y.squared()).sqrt();
    }

    static Wide asin(Wide x) {
        return atan2(x, otherSide(x));
    }

    static Wide acos(Wide x) {
        return atan2(otherSide(x), x);
    }

    private static Wide otherSide(Wide x) {
        return ONE.minus(x).times(ONE.plus(x)).sqrt();
    }

    static Wide sinh(Wide x) {
        return expm1(x).minus(expm1(x.negated())).scaled(-1);
    }

    static Wide cosh(Wide x) {
        return exp(x).plus(exp(x.negated())).scaled(-1);
    }

    static Wide asinh(Wide x) {
        Wide argument = x.abs().plus(x.squared().over(hypot(x, ONE).plus(ONE)));
        return log1p(argument).negatedIf(x.isNegative());
    }

    static Wide acosh(Wide x) {
        return asinh(x.minus(ONE).times(x.plus(ONE)).sqrt());
    }

    static Wide atanh(Wide x) {
        return log1p(x).minus(log1p(x.negated())).scaled(-1);
    }
}
