package dev.quern.cli.accuracy;

import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;

/** The functions that {@link StrictMath} lacks, in double, with OpenCL's special cases. */
final class PlainMath {
    private static final double LN2 = StrictMath.log(2);

    private PlainMath() {}

    static double pow(Arguments a) {
        boolean one = a.x() == 1 || (a.x() == -1 && Double.isInfinite(a.y()));
        return one ? 1 : StrictMath.pow(a.x(), a.y());
    }

    static double powr(Arguments a) {
        boolean undefined = a.y() == 0 && (a.x() == 0 || !Double.isFinite(a.x()));
        return undefined || a.x() < 0 ? NaN : StrictMath.pow(Math.abs(a.x()), a.y());
    }

    static double rootn(Arguments a) {
        if (a.y() == 0 || (a.x() < 0 && !a.isYOdd())) return NaN;
        double root = StrictMath.pow(Math.abs(a.x()), 1 / a.y());
        return a.isYOdd() ? Math.copySign(root, a.x()) : root;
    }

    static double sinpi(double x) {
        double withinTurn = Math.IEEEremainder(x, 2);
        double a = Math.abs(withinTurn);
        double sine = StrictMath.sin(Math.PI * Math.min(a, 1 - a));
        return Math.copySign(sine, sine == 0 ? x : withinTurn);
    }

    static double cospi(double x) {
        return StrictMath.sin(Math.PI * (0.5 - Math.abs(Math.IEEEremainder(x, 2))));
    }

    static double asinh(double x) {
        double a = Math.abs(x);
        if (a > 0x1p30) return Math.copySign(StrictMath.log(a) + LN2, x);
        return Math.copySign(StrictMath.log1p(a + a * a / (1 + StrictMath.hypot(a, 1))), x);
    }

    static double acosh(double x) {
        if (x > 0x1p30) return StrictMath.log(x) + LN2;
        return x < 1 ? NaN : asinh(Math.sqrt((x - 1) * (x + 1)));
    }

    static double atanh(double x) {
        return x == 0 ? x : (StrictMath.log1p(x) - StrictMath.log1p(-x)) / 2;
    }

    static double erf(double x) {
        return x == 0 || !Double.isFinite(x) ? Math.signum(x) : SpecialFunctions.erf(x).toDouble();
    }

    static double erfc(double x) {
        return Double.isFinite(x) ? SpecialFunctions.erfc(x).toDouble() : 1 - Math.signum(x);
    }

    static double tgamma(double x) {
        if (x == 0) return 1 / x;
        if (SpecialFunctions.isPoleOfGamma(x)) return NaN;
        return Double.isFinite(x) ? SpecialFunctions.gamma(x).toDouble() : x;
    }

    static double lgamma(double x) {
        if (SpecialFunctions.isPoleOfGamma(x)) return POSITIVE_INFINITY;
        return Double.isFinite(x) ? SpecialFunctions.logGamma(x).toDouble() : x;
    }

    static double signOfGamma(double x) {
        if (Double.isNaN(x) || SpecialFunctions.isPoleOfGamma(x)) return 0;
        return SpecialFunctions.isGammaNegative(x) ? -1 : 1;
    }
}
