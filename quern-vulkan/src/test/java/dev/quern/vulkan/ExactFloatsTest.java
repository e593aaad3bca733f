package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.runtime.Device;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Operations with one right result give the interpreter's. Where subnormal numbers are not
 * promised, an operand or a result other than a double may be flushed, and nothing else may differ.
 */
@Lavapipe.Tested
@ParameterizedClass
@ValueSource(strings = {"modes=true", "modes=false", "degrade=true", "degrade=true,modes=true"})
record ExactFloatsTest(String options) {
    private static final List<String> ROUNDINGS = List.of("_rte", "_rtz", "_rtp", "_rtn");

    @ParameterizedTest
    @EnumSource
    void arithmeticKeepsZerosInfinitiesAndNans(Real type) {
        check(
                type,
                type,
                """
                x + y; x - y; x * y; -x; fabs(x); copysign(x, y); x - x; x + (T)0; x - (T)-0.0f;
                (T)0 - x; x * (T)0; x * (T)-0.0f; (T)0 / x; (T)-0.0f / x; x / (T)0; x * (T)0 + y;
                (x * (T2)(1, 0) + (T2)(0, -0.0f)).y;
                (x * (T2)(1, 0) + (T2)(0, -0.0f)).x;
                m & 1 ? (T)-0.0f : (T)0; (x < y ? x : y) * 2; (x > 0 ? x : (T)0) * 2;
                (x < 0 ? -x : x) * 2; x < y ? (T)1 : (T)-0.0f; x < y ? (T)0 : (T)-1;
                x < y ? (T)-1 : (T)0; x < y ? (T)-0.0f : (T)-1; sign(x); normalize(x); step(x, y);
                fmax(x, (T)1); fmin(x, (T)1); clamp(x, (T)-1, (T)1); fabs(fmax(x, y)); fabs(fmin(x, y))
                """);
    }

    @ParameterizedTest
    @EnumSource
    void comparisonsSeeInfinitiesAndNans(Real type) {
        check(
                type,
                type,
                """
                x == y; x != y; x < y; x >= y; !(x < y); !(x >= y); x == x; x != x; x <= x;
                x < (T)INFINITY; x >= (T)-INFINITY; x == (T)-INFINITY; !(x <= (T)INFINITY);
                isnan(x); isinf(x); isfinite(x); isnormal(x); signbit(x); isordered(x, y);
                isunordered(x, y); islessgreater(x, y); fabs(x) >= (T)0; x * x >= (T)0
                """);
    }

    @ParameterizedTest
    @EnumSource
    void roundsToWholeNumbers(Real type) {
        var texts = new StringBuilder("floor(x); ceil(x); trunc(x); rint(x); round(x)");
        for (String rounding : ROUNDINGS) {
            for (String integer : List.of("uchar", "int", "uint", "long", "ulong"))
                texts.append("; convert_%s_sat%s(x)".formatted(integer, rounding));
        }
        check(type, Real.DOUBLE, texts.toString());
    }

    @ParameterizedTest
    @EnumSource
    void convertsInEachDirection(Real to) {
        for (Real from : Real.values()) {
            Stream<String> sources =
                    from == Real.DOUBLE
                            ? Stream.of("x", "m", "(long)m >> n % 64", "(int)m", "(uint)m")
                            : Stream.of("x");
            var texts = new ArrayList<String>();
            for (String source : sources.toList()) {
                for (String rounding : ROUNDINGS)
                    texts.add("convert_%s%s(%s)".formatted(to, rounding, source));
            }
            check(from, to, String.join(";", texts));
        }
    }

    @ParameterizedTest
    @EnumSource
    void takesNumbersApart(Real type) {
        check(
                type,
                Real.DOUBLE,
                """
                frexp(x, &integer); (frexp(x, &integer), integer); ilogb(x); logb(x);
                (remquo(x, y, &integer), integer)
                """);
        check(type, type, "nextafter(x, y); fmod(x, y); remainder(x, y); hypot(x, (T)0)");
    }

    private void check(Real operands, Real result, String list) {
        List<String> texts = Stream.of(list.split(";", -1)).map(String::strip).toList();
        var random = new Random(1);
        long[] edges = operands.edges();
        LongStream first = LongStream.of(edges).flatMap(x -> LongStream.of(edges).map(_ -> x));
        LongStream second = LongStream.of(edges).flatMap(_ -> LongStream.of(edges));
        long[] xs = withRandom(first, operands, random);
        long[] ys = withRandom(second, operands, random);
        try (Device vulkan = Device.open(Lavapipe.device(options));
                Device debug = Device.open("debug")) {
            boolean flushes = !vulkan.info().features().subnormals();
            long[][] actual = new Expressions(vulkan, "", operands, result, texts).evaluate(xs, ys);
            var reference = new Expressions(debug, "", operands, result, texts);
            var allowed = new ArrayList<long[][]>();
            for (long[] x : readings(operands, xs, flushes)) {
                for (long[] y : readings(operands, ys, flushes))
                    allowed.add(reference.evaluate(x, y));
            }
            var wrong = new TreeMap<String, String>();
            for (int e = 0; e < texts.size(); e++) {
                for (int i = 0; i < xs.length; i++) {
                    boolean isRight = false;
                    for (long[][] some : allowed)
                        isRight |= isSame(result, some[e][i], actual[e][i], flushes);
                    if (isRight) continue;
                    wrong.putIfAbsent(
                            texts.get(e),
                            "%a for %a, at %a and %a%n"
                                    .formatted(
                                            result.decode(actual[e][i]),
                                            result.decode(allowed.getFirst()[e][i]),
                                            operands.decode(xs[i]),
                                            operands.decode(ys[i])));
                }
            }
            assertEquals(Map.of(), wrong, operands + " to " + result);
        }
    }

    private static long[] withRandom(LongStream edges, Real type, Random random) {
        return LongStream.concat(edges, LongStream.generate(() -> type.any(random)).limit(500))
                .toArray();
    }

    private static List<long[]> readings(Real type, long[] all, boolean flushes) {
        var readings = new ArrayList<>(List.of(all));
        for (long zero : flushes && type != Real.DOUBLE ? new long[] {0, type.sign} : new long[0])
            readings.add(LongStream.of(all).map(x -> type.isSubnormal(x) ? zero : x).toArray());
        return readings;
    }

    private static boolean isSame(Real type, long expected, long actual, boolean flushes) {
        // The least normal number may have been subnormal before rounding.
        boolean isTiny = type.isSubnormal(expected) || type.isSubnormal(expected - 1);
        return Double.compare(type.decode(expected), type.decode(actual)) == 0
                || (flushes && type != Real.DOUBLE && isTiny && type.decode(actual) == 0);
    }
}
