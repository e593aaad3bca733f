package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Device;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.List;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** {@code degrade=true} is as poor as Vulkan allows and no poorer, and relaxed math survives it. */
@Lavapipe.Tested
class DegradedFloatsTest {
    private static final int SAMPLES = Boolean.getBoolean("quern.full") ? 2_000_000 : 20_000;
    private static final String DEGRADED = "degrade=true";
    private static final String RELAXED = "-cl-fast-relaxed-math";

    /** An expression of x from a range, with its true value and its tolerance at (x, value). */
    private record Bound(
            String text,
            double from,
            double to,
            DoubleUnaryOperator exact,
            DoubleBinaryOperator tolerance) {
        /** The worst error as a share of the tolerance. */
        double use(Device device, String options) {
            long[] xs =
                    new Random(1)
                            .doubles(SAMPLES, from, to)
                            .mapToLong(Real.FLOAT::encode)
                            .toArray();
            long[] results = new Expressions(device, options, Real.FLOAT, text).evaluate(xs, xs)[0];
            double worst = 0;
            for (int i = 0; i < xs.length; i++) {
                double x = Real.FLOAT.decode(xs[i]);
                double value = exact.applyAsDouble(x);
                double error = Math.abs(Real.FLOAT.decode(results[i]) - value);
                worst = Math.max(worst, error / tolerance.applyAsDouble(x, value));
            }
            return worst;
        }
    }

    private static double ulp(double value) {
        return Math.scalb(1.0, Math.getExponent(value) - Real.FLOAT.fractionBits);
    }

    private static DoubleBinaryOperator ulps(double count) {
        return (_, value) -> count * ulp(value);
    }

    private static double ofLogarithm(double x, double value) {
        return x >= 0.5 && x <= 2 ? 0x1p-21 : 3 * ulp(value);
    }

    private static double log2(double x) {
        return Math.log(x) / Math.log(2);
    }

    @Test
    void estimatesUseUpTheirTolerance() {
        DoubleBinaryOperator growing = (x, value) -> (3 + 2 * Math.abs(x)) * ulp(value);
        List<Bound> bounds =
                List.of(
                        new Bound("native_divide(7, x)", 1, 100, x -> 7 / x, ulps(2.5)),
                        new Bound("native_rsqrt(x)", 1, 100, x -> 1 / Math.sqrt(x), ulps(2)),
                        new Bound("native_sqrt(x)", 1, 100, Math::sqrt, ulps(6.5)),
                        new Bound("native_exp(x)", -20, 20, Math::exp, growing),
                        new Bound("native_exp2(x)", -20, 20, x -> Math.pow(2, x), growing),
                        new Bound(
                                "native_log(x)",
                                0.1,
                                9,
                                Math::log,
                                DegradedFloatsTest::ofLogarithm),
                        new Bound(
                                "native_log2(x)",
                                0.1,
                                9,
                                x -> log2(x),
                                DegradedFloatsTest::ofLogarithm),
                        new Bound("native_sin(x)", -3, 3, Math::sin, (_, _) -> 0x1p-11),
                        new Bound("native_cos(x)", -3, 3, Math::cos, (_, _) -> 0x1p-11));
        try (Device device = Device.open(Lavapipe.device(DEGRADED))) {
            for (Bound bound : bounds) {
                double use = bound.use(device, "");
                assertTrue(use > 0.8 && use <= 1, bound.text + " uses " + use);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"modes=true", DEGRADED})
    void relaxedMathKeepsItsBounds(String options) {
        DoubleBinaryOperator stepped = (x, value) -> (3 + Math.floor(Math.abs(2 * x))) * ulp(value);
        List<Bound> bounds =
                List.of(
                        new Bound("exp(x)", -1, 1, Math::exp, stepped),
                        new Bound("exp(x)", -80, 80, Math::exp, stepped),
                        new Bound("exp2(x)", -1, 1, x -> Math.pow(2, x), stepped),
                        new Bound("exp10(x)", -30, 30, x -> Math.pow(10, x), ulps(8192)),
                        new Bound("log(x)", 0.1, 9, Math::log, DegradedFloatsTest::ofLogarithm),
                        new Bound("log2(x)", 0.1, 9, x -> log2(x), DegradedFloatsTest::ofLogarithm),
                        new Bound("log10(x)", 0.1, 9, Math::log10, DegradedFloatsTest::ofLogarithm),
                        new Bound("sin(x)", -3.14, 3.14, Math::sin, (_, _) -> 0x1p-11),
                        new Bound("pow(x, 7.3f)", 0.1, 9, x -> Math.pow(x, 7.3f), ulps(8192)),
                        new Bound("7 / x", 1, 100, x -> 7 / x, ulps(2.5)),
                        new Bound("sqrt(x)", 1, 100, Math::sqrt, ulps(3)),
                        new Bound("rsqrt(x)", 1, 100, x -> 1 / Math.sqrt(x), ulps(2)));
        try (Device device = Device.open(Lavapipe.device(options))) {
            for (Bound bound : bounds) {
                double use = bound.use(device, RELAXED);
                assertTrue(use <= 1, bound.text + " uses " + use);
            }
        }
    }

    @Test
    void flushesAndNeverFuses() {
        assertEquals(0, value(DEGRADED, Real.FLOAT, "x + y", 0x1p-140, 0x1p-140));
        assertEquals(0, value(DEGRADED, Real.HALF, "x * y", 0x1p-10, 0x1p-10));
        assertEquals(0, value(DEGRADED, Real.FLOAT, "mad(x, x, y)", 1 + 0x1p-13, -1 - 0x1p-12));
        assertEquals(0, value(DEGRADED, Real.FLOAT, "native_divide(x, y)", 0x1p127, 0x1p127));
        assertEquals(1, value(DEGRADED, Real.FLOAT, "x / y", 0x1p127, 0x1p127), 3e-7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"pow(x, -1.0f)", "pow(x, -3.0f)", "pow(x, -0.5f)", "powr(x, 0.5f)"})
    void aPowerOfOneIsOne(String power) {
        assertEquals(1, value(DEGRADED, Real.FLOAT, power, 1, 0));
    }

    @Test
    void aModuleThatTrustsTheDriverGoesWrong() {
        String trusting = DEGRADED + ",flags=-exact-division";
        assertTrue(misses(trusting, Real.DOUBLE, "x / y - 1") > 100);
        assertTrue(misses(trusting, Real.FLOAT, "fmod(x, y)") > 100);
        assertEquals(0, misses(DEGRADED, Real.DOUBLE, "x / y - 1"));
        assertEquals(0, misses(DEGRADED, Real.FLOAT, "fmod(x, y)"));
    }

    /** For how many of the first thousand integers, as both x and y, the result is not zero. */
    private static long misses(String options, Real type, String text) {
        long[] xs = IntStream.rangeClosed(1, 1000).mapToLong(type::encode).toArray();
        try (Device device = Device.open(Lavapipe.device(options))) {
            long[] results = new Expressions(device, "", type, text).evaluate(xs, xs)[0];
            return LongStream.of(results).filter(bits -> bits != 0).count();
        }
    }

    private static double value(String options, Real type, String text, double x, double y) {
        try (Device device = Device.open(Lavapipe.device(options))) {
            var expression = new Expressions(device, "", type, text);
            long[][] results =
                    expression.evaluate(new long[] {type.encode(x)}, new long[] {type.encode(y)});
            return type.decode(results[0][0]);
        }
    }
}
