package dev.quern.cli.accuracy;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The worst error of one builtin in one precision, over the calls seen so far. */
public final class Measurement {
    /** The error of a result that had to be exactly something else. */
    private static final double WRONG = Double.POSITIVE_INFINITY;

    private record Finding(double ulps, Arguments call, double actual, Reference reference) {
        Finding worse(Finding other) {
            return other.ulps > ulps ? other : this;
        }
    }

    private final Definition definition;
    private final Precision precision;
    private final double bound;
    private final boolean flushes;
    private @Nullable Finding worst;

    /** With {@code flushes}, the results that OpenCL allows without subnormal numbers pass too. */
    Measurement(Definition definition, Precision precision, boolean flushes) {
        this.definition = definition;
        this.precision = precision;
        this.flushes = flushes;
        this.bound = definition.bound(precision);
    }

    void add(List<Arguments> calls, Results results) {
        IntStream.range(0, calls.size())
                .parallel()
                .mapToObj(i -> judgeAnyReading(calls.get(i), results, i))
                .reduce(Finding::worse)
                .ifPresent(found -> worst = worst == null ? found : worst.worse(found));
    }

    /** Both results must suit one reading of the arguments. A failure is told as it was called. */
    private Finding judgeAnyReading(Arguments call, Results results, int index) {
        Finding asCalled = judgeBoth(call, results, index);
        if (!flushes) return asCalled;
        double least = asCalled.ulps();
        for (Arguments flushed : call.flushings())
            least = Math.min(least, judgeBoth(flushed, results, index).ulps());
        return new Finding(least, call, asCalled.actual(), asCalled.reference());
    }

    private Finding judgeBoth(Arguments call, Results results, int index) {
        Signature signature = definition.signature();
        boolean givesInt = signature == Signature.GIVES_INT;
        Finding first = judge(call, results.first().get(index), definition.first(), givesInt);
        Reference second = definition.second();
        if (second == null) return first;
        return first.worse(judge(call, results.second().get(index), second, signature.storesInt()));
    }

    /** False only if this result of a float function is sure not to raise the worst error. */
    boolean mayBeWorse(float x, float actual) {
        double expected = definition.first().plain().applyAsDouble(Arguments.of(precision, x));
        if (Float.compare(actual, (float) expected) == 0) return bound > 0 && worstError() < 0.5;
        if (x == 0 || !Float.isFinite(x) || !Float.isFinite(actual) || actual == 0) return true;
        double leastGap = Math.ulp(Math.nextDown(Math.abs((float) expected)));
        return !(Math.abs(actual - expected) <= worstError() * leastGap)
                || Float.isInfinite((float) expected);
    }

    private Finding judge(Arguments call, double actual, Reference reference, boolean integer) {
        double expected = reference.plain().applyAsDouble(call);
        double ulps;
        if (integer) {
            ulps = actual == expected ? 0 : WRONG;
        } else if (mayBeFlushed(actual, expected)) {
            ulps = 0;
        } else if (bound == 0 || call.hasSpecialValue() || !Double.isFinite(expected)) {
            ulps = isSame(call, actual, precision.round(expected)) ? 0 : WRONG;
        } else if (Double.isNaN(actual) || (actual == 0 && !isSame(call, actual, 0 * expected))) {
            ulps = WRONG;
        } else {
            ulps = distance(call, actual, reference.refine(call, expected));
        }
        return new Finding(ulps, call, actual, reference);
    }

    /**
     * Whether a zero stands for a result that is subnormal before rounding, or within the bound of
     * one. The half_ forms may flush on any device.
     */
    private boolean mayBeFlushed(double actual, double expected) {
        if (actual != 0 || expected == 0 || !(flushes || definition.isHalfForm())) return false;
        long places = Math.max((long) bound, definition.isRoundedByReference() ? 1 : 0);
        return Math.abs(expected) < precision.step(precision.leastNormal(), places);
    }

    private boolean isSame(Arguments call, double actual, double expected) {
        if (actual == expected && definition.mayGiveEitherZero(call)) return true;
        return Double.compare(actual, expected) == 0;
    }

    private double distance(Arguments call, double actual, Wide expected) {
        // Infinity stands for the first power of two out of range, and for all beyond it.
        Wide overflow = Wide.ONE.scaled(precision.maxExponent + 1).negatedIf(actual < 0);
        boolean beyond =
                !expected.isZero() && !expected.over(overflow).minus(Wide.ONE).isNegative();
        if (Double.isInfinite(actual) && beyond) return 0;
        Wide difference = expected.minus(Double.isInfinite(actual) ? overflow : Wide.of(actual));
        return difference.abs().scaled(-lastPlace(call, expected)).toDouble();
    }

    private int lastPlace(Arguments call, Wide expected) {
        int exponent = expected.isZero() ? -precision.maxExponent : expected.exponent();
        // Up to and at a power of two, the gap that counts is the one below it.
        if (Math.abs(expected.high()) == 1 && expected.high() * expected.low() <= 0) exponent--;
        return precision.lastPlace(
                definition.hasAbsoluteError(call) ? Math.max(exponent, 0) : exponent);
    }

    public Definition definition() {
        return definition;
    }

    public Precision precision() {
        return precision;
    }

    /** In ulps; infinite if an exact result or a special case was wrong. */
    public double worstError() {
        return worst == null ? 0 : worst.ulps();
    }

    public boolean isWithinBound() {
        return worstError() <= bound;
    }

    @Override
    public String toString() {
        if (worst == null) return precision + " " + definition.name() + ": not measured";
        return String.format(
                Locale.ROOT,
                "%s %s gave %a for %a: %.2f ulp, of %s allowed",
                precision,
                definition.signature().describe(definition.name(), worst.call()),
                worst.actual(),
                worst.reference().plain().applyAsDouble(worst.call()),
                worst.ulps(),
                bound);
    }
}
