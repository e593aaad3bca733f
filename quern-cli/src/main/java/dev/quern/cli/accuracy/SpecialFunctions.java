package dev.quern.cli.accuracy;

import static dev.quern.cli.accuracy.Wide.ONE;
import static dev.quern.cli.accuracy.WideMath.PI;
import static dev.quern.cli.accuracy.WideMath.exp;
import static dev.quern.cli.accuracy.WideMath.log;

/** The error and gamma functions, to about 70 bits. */
final class SpecialFunctions {
    private static final Wide ROOT_PI = PI.sqrt();
    private static final Wide EULER = Wide.of(0.5772156649015329).plus(-4.942915152430645e-18);
    private static final double ZETA_2 = Math.PI * Math.PI / 6;
    private static final double ZETA_3 = 1.2020569031595942;

    /** The Bernoulli numbers B2, B4 and so on, as fractions. */
    private static final int[][] BERNOULLI = {
        {1, 6},
        {-1, 30},
        {1, 42},
        {-1, 30},
        {5, 66},
        {-691, 2730},
        {7, 6},
        {-3617, 510},
        {43867, 798},
        {-174611, 330}
    };

    private static final int ERF_SERIES_LIMIT = 3;
    private static final int FRACTION_DEPTH = 90;
    private static final int STIRLING_LIMIT = 30;

    private SpecialFunctions() {}

    static Wide erf(double x) {
        if (x < 0) return erf(-x).negated();
        if (x > ERF_SERIES_LIMIT) return ONE.minus(erfc(x));
        // This form of the series has only positive terms.
        Wide square = Wide.of(x).squared();
        Wide sum = Wide.ZERO;
        Wide term = Wide.of(x).scaled(1);
        for (int k = 3; !term.isLostBeside(sum); k += 2) {
            sum = sum.plus(term);
            term = term.times(square).scaled(1).over(k);
        }
        return sum.over(exp(square).times(ROOT_PI));
    }

    static Wide erfc(double x) {
        if (x <= ERF_SERIES_LIMIT) return ONE.minus(erf(x));
        // Laplace's continued fraction.
        Wide divisor = Wide.of(x);
        for (int k = FRACTION_DEPTH; k > 0; k--) divisor = Wide.of(k / 2.0).over(divisor).plus(x);
        return ONE.over(divisor.times(exp(Wide.of(x).squared())).times(ROOT_PI));
    }

    static boolean isPoleOfGamma(double x) {
        return x <= 0 && x == Math.rint(x);
    }

    static boolean isGammaNegative(double x) {
        return x < 0 && Math.floor(x) % 2 != 0;
    }

    static Wide gamma(double x) {
        return exp(logGamma(x)).negatedIf(isGammaNegative(x));
    }

    static Wide logGamma(double x) {
        if (x < 0) return log(PI.over(WideMath.sinpi(x, 0).times(x).abs())).minus(logGamma(-x));
        if (Math.abs(x - 1) < 0x1p-24) return logGammaNearOne(x - 1);
        if (Math.abs(x - 2) < 0x1p-24) return logGammaNearOne(x - 2).plus(log(Wide.of(x - 1)));
        Wide shifted = Wide.of(x);
        Wide product = ONE;
        for (; shifted.toDouble() < STIRLING_LIMIT; shifted = shifted.plus(ONE)) {
            product = product.times(shifted);
        }
        return stirling(shifted).minus(log(product));
    }

    /** At its zeros, the difference in {@link #logGamma} would cancel too many bits. */
    private static Wide logGammaNearOne(double d) {
        return EULER.negated().plus(d * (ZETA_2 / 2 - d * ZETA_3 / 3)).times(d);
    }

    private static Wide stirling(Wide x) {
        Wide sum = x.plus(-0.5).times(log(x)).minus(x).plus(log(PI.scaled(1)).scaled(-1));
        Wide power = x;
        for (int i = 0; i < BERNOULLI.length; i++) {
            double divisor = BERNOULLI[i][1] * (2.0 * i + 2) * (2.0 * i + 1);
            sum = sum.plus(Wide.of(BERNOULLI[i][0]).over(power.times(divisor)));
            power = power.times(x.squared());
        }
        return sum;
    }
}
