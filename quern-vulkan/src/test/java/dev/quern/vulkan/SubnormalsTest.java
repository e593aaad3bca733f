package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Range;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.Map;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** What stays exact for subnormal numbers, even where the driver flushes them. */
@Lavapipe.Tested
@ParameterizedClass
@ValueSource(strings = {"modes=true", "degrade=true"})
record SubnormalsTest(String options) {
    @Test
    void halvesInMemoryAreNeverFlushed() {
        String source =
                """
                kernel void k(global half *h, global float *f, global const double *d) {
                    size_t i = get_global_id(0);
                    f[i] = vload_half(i, h);
                    vstore_half(vload_half(i, h) * 0.5f, i, h);
                    if (i > 0) return;
                    vstore_half_rtn(d[0], 1024, h);
                    vstore_half_rtp(-d[0], 1025, h);
                    vstore_half_rtp(d[0], 1026, h);
                }
                """;
        var halves = new short[1028];
        var halved = new short[halves.length];
        var floats = new float[1024];
        for (short i = 0; i < floats.length; i++) {
            halves[i] = i;
            floats[i] = Float.float16ToFloat(i);
            halved[i] = Float.floatToFloat16(floats[i] / 2);
        }
        halved[1024] = (short) 0x8001;
        halved[1025] = 1;
        halved[1026] = (short) 0x8000;
        try (Device device = Device.open(Lavapipe.device(options))) {
            Buffer h = device.buffer(halves);
            Buffer f = device.buffer(new float[floats.length]);
            Buffer d = device.buffer(new double[] {-0x1p-200});

            device.build(source).kernel("k").run(Range.of(floats.length), h, f, d);

            assertArrayEquals(floats, f.toFloatArray());
            assertArrayEquals(halved, h.toShortArray());
        }
    }

    /** The branch and the sum make the driver hold the numbers as floats. */
    @Test
    void aSubnormalFloatHasBits() {
        String source =
                """
                kernel void k(global float2 *f, global int *isZero, int n) {
                    size_t i = get_global_id(0);
                    float2 x = f[i];
                    if (i >= n) f[i + 1] = x = (float2)(f[i + 2].x, f[i + 3].y);
                    isZero[0] = (as_uint(x.x) & 0x7fffffff) == 0;
                    isZero[1] = (as_uint(x.y) & 0x7fffffff) == 0;
                    f[i] = x + x;
                }
                """;
        try (Device device = Device.open(Lavapipe.device(options))) {
            Buffer f = device.buffer(new float[] {-0x1p-140f, -0.0f});
            Buffer isZero = device.buffer(new int[2]);

            device.build(source).kernel("k").run(Range.of(1), f, isZero, 1);

            assertArrayEquals(new int[] {0, 1}, isZero.toIntArray());
        }
    }

    /**
     * Few bits make for ties, and these exponents put results on both sides of the least normal.
     */
    @Test
    void doublesUnderflowGradually() {
        var random = new Random(1);
        int count = 20_000;
        var xs = new long[count];
        var ys = new long[count];
        for (int i = 0; i < count; i++) {
            int exponent = random.nextInt(-1080, i % 3 == 0 ? 0 : -950);
            int result = random.nextInt(-1080, -1015);
            int other = i % 3 == 0 ? result - exponent : i % 3 == 1 ? exponent - result : result;
            xs[i] = Real.DOUBLE.encode(near(exponent, random));
            ys[i] = Real.DOUBLE.encode(near(other, random));
        }
        Map<String, DoubleBinaryOperator> operations =
                Map.of(
                        "x + y", (x, y) -> x + y,
                        "x - y", (x, y) -> x - y,
                        "x * y", (x, y) -> x * y,
                        "x / y", (x, y) -> x / y,
                        "x < y ? x : y", (x, y) -> x < y ? x : y,
                        "x < 1 ? x : 1", (x, _) -> x < 1 ? x : 1,
                        "sqrt(x)", (x, _) -> Math.sqrt(x),
                        "floor(x)", (x, _) -> Math.floor(x),
                        "fma(x, y, x)", (x, y) -> Math.fma(x, y, x));
        try (Device device = Device.open(Lavapipe.device(options))) {
            operations.forEach((text, operation) -> {
                long[] results = new Expressions(device, "", Real.DOUBLE, text).evaluate(xs, ys)[0];
                for (int i = 0; i < count; i++) {
                    double x = Real.DOUBLE.decode(xs[i]);
                    double y = Real.DOUBLE.decode(ys[i]);
                    assertEquals(
                            operation.applyAsDouble(x, y),
                            Real.DOUBLE.decode(results[i]),
                            () -> "%s at %a and %a".formatted(text, x, y));
                }
            });
        }
    }

    @Test
    void atomicsAndReductionsOfDoublesUnderflowGradually() {
        String source =
                """
                kernel void k(global atomic_double *all, global double *x) {
                    double mine = x[get_global_id(0)];
                    atomic_fetch_add(all, mine);
                    atomic_fetch_sub(all + 1, mine);
                    atomic_fetch_max(all + 2, mine);
                    atomic_fetch_min(all + 3, -mine);
                    x[get_global_id(0)] = sub_group_scan_inclusive_add(mine);
                    x[get_global_id(0) + 4] = sub_group_reduce_max(mine) + work_group_reduce_add(mine);
                }
                """;
        double unit = Double.MIN_VALUE;
        DoubleUnaryOperator inUnits = value -> value / unit;
        try (Device device = Device.open(Lavapipe.device(options))) {
            Buffer all = device.buffer(new double[4]);
            Buffer x =
                    device.buffer(
                            DoubleStream.of(1, 2, 8, 4, 0, 0, 0, 0).map(n -> n * unit).toArray());

            device.build(source, "-cl-std=CL3.0").kernel("k").run(Range.of(4).withLocal(4), all, x);

            assertArrayEquals(
                    new double[] {15, -15, 8, -8},
                    DoubleStream.of(all.toDoubleArray()).map(inUnits).toArray());
            assertArrayEquals(
                    new double[] {1, 3, 11, 15, 23, 23, 23, 23},
                    DoubleStream.of(x.toDoubleArray()).map(inUnits).toArray());
        }
    }

    private static double near(int exponent, Random random) {
        long fraction = random.nextLong() >>> 12 & (random.nextBoolean() ? -1 : 0xE000000000007L);
        double size =
                Math.scalb(Double.longBitsToDouble(Real.DOUBLE.encode(1) | fraction), exponent);
        return random.nextBoolean() ? size : -size;
    }

    @ParameterizedTest
    @EnumSource(names = {"FLOAT", "DOUBLE"})
    void functionsOfTheEncodingAreExact(Real type) {
        long[] xs = LongStream.range(0, type.fractionBits).map(bit -> 1L << bit).toArray();
        long[] ys = LongStream.of(xs).map(x -> 3 * x).toArray();
        int least = type == Real.FLOAT ? -149 : -1074;
        String[] texts = {
            "frexp(x, &integer)",
            "(frexp(x, &integer), integer)",
            "ilogb(x)",
            "logb(x)",
            "nextafter(x, y)"
        };
        try (Device device = Device.open(Lavapipe.device(options))) {
            long[][] results = new Expressions(device, "", type, texts).evaluate(xs, ys);

            for (int bit = 0; bit < xs.length; bit++) {
                assertEquals(0.5, type.decode(results[0][bit]));
                assertEquals(least + bit + 1, type.decode(results[1][bit]));
                assertEquals(least + bit, type.decode(results[2][bit]));
                assertEquals(least + bit, type.decode(results[3][bit]));
                assertEquals(xs[bit] + 1, results[4][bit]);
            }
        }
    }
}
