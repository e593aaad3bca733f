package dev.quern.cli.accuracy;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** The functions that have one right answer, where {@link Math} lacks them. */
final class ExactMath {
    private ExactMath() {}

    static double trunc(double x) {
        return x < 0 ? Math.ceil(x) : Math.floor(x);
    }

    static double round(double x) {
        double whole = trunc(x);
        return Math.abs(x - whole) >= 0.5 ? whole + Math.signum(x) : whole;
    }

    static double fmax(double x, double y) {
        if (Double.isNaN(x)) return y;
        return Double.isNaN(y) ? x : Math.max(x, y);
    }

    static double maxmag(Arguments a) {
        double excess = Math.abs(a.x()) - Math.abs(a.y());
        if (excess > 0) return a.x();
        return excess < 0 ? a.y() : fmax(a.x(), a.y());
    }

    static double minmag(Arguments a) {
        double excess = Math.abs(a.x()) - Math.abs(a.y());
        if (excess < 0) return a.x();
        return excess > 0 ? a.y() : -fmax(-a.x(), -a.y());
    }

    /** In half, the double result is inexact only where it is far from a tie or overflows. */
    static double fma(Arguments a) {
        if (a.precision() != Precision.FLOAT) return Math.fma(a.x(), a.y(), a.z());
        return Math.fma((float) a.x(), (float) a.y(), (float) a.z());
    }

    static double ldexp(Arguments a) {
        if (a.hasSpecialValue()) return a.x();
        int n = Math.clamp((long) a.y(), -2200, 2200);
        BigDecimal factor = BigDecimal.TWO.pow(Math.abs(n));
        var x = new BigDecimal(a.x());
        return Math.copySign((n < 0 ? x.divide(factor) : x.multiply(factor)).doubleValue(), a.x());
    }

    static double nextafter(Arguments a) {
        if (Double.isNaN(a.x()) || Double.isNaN(a.y())) return Double.NaN;
        if (a.x() == a.y()) return a.y();
        if (a.x() == 0) return Math.copySign(a.precision().decode(1), a.y());
        return a.precision().step(a.x(), (a.y() > a.x()) == (a.x() > 0) ? 1 : -1);
    }

    /** The low seven bits of the nearest whole quotient, with its sign. */
    static double quotientBits(Arguments a) {
        if (a.hasSpecialValue()) return 0;
        var quotient =
                new BigDecimal(a.x()).divide(new BigDecimal(a.y()), 0, RoundingMode.HALF_EVEN);
        return quotient.signum() * (quotient.abs().toBigInteger().intValue() & 0x7f);
    }

    static double fract(Arguments a) {
        if (a.x() == 0 || Double.isInfinite(a.x())) return Math.copySign(0, a.x());
        return Math.min(a.x() - Math.floor(a.x()), a.precision().step(1, -1));
    }

    static double modf(Arguments a) {
        return Math.copySign(Double.isInfinite(a.x()) ? 0 : a.x() % 1, a.x());
    }

    static int frexpExponent(double x) {
        return x == 0 || !Double.isFinite(x) ? 0 : Wide.of(x).exponent() + 1;
    }

    static double logb(double x) {
        if (x == 0) return Double.NEGATIVE_INFINITY;
        return Double.isFinite(x) ? Wide.of(x).exponent() : Math.abs(x);
    }

    static int ilogb(double x) {
        return Double.isNaN(x) ? Integer.MAX_VALUE : (int) logb(x);
    }
}
