package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Range;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/**
 * Division and sqrt are correctly rounded, subnormal numbers too, on a driver whose own are not.
 */
@Lavapipe.Tested
class RoundedQuotientsTest {
    private static final int SAMPLES = Boolean.getBoolean("quern.full") ? 500_000 : 5000;
    private static final String ROUNDED = "-cl-fp32-correctly-rounded-divide-sqrt";

    private final Random random = new Random(1);
    private final List<long[]> pairs = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({
        "DOUBLE, degrade=true",
        "DOUBLE, modes=false",
        "FLOAT, degrade=true",
        "FLOAT, 'modes=false,double=false'"
    })
    void matchIeee754(Real type, String options) {
        for (long x : type.edges()) {
            for (long y : type.edges()) pairs.add(new long[] {x, y});
        }
        for (int i = 0; i < SAMPLES; i++) {
            pairs.add(new long[] {type.any(random), type.any(random)});
            add(type, i + 1, i + 1);
            addQuotientNearTie(type);
            addRootNearTie(type);
            addSubnormalQuotient(type);
        }
        long[] xs = pairs.stream().mapToLong(pair -> pair[0]).toArray();
        long[] ys = pairs.stream().mapToLong(pair -> pair[1]).toArray();
        try (Device device = Device.open(Lavapipe.device(options))) {
            String build = type == Real.FLOAT ? ROUNDED : "";
            long[][] results =
                    new Expressions(device, build, type, "x / y", "sqrt(x)").evaluate(xs, ys);

            for (int i = 0; i < xs.length; i++) {
                double x = type.decode(xs[i]);
                double y = type.decode(ys[i]);
                assertRounded(type, x / y, results[0][i], x, y);
                assertRounded(type, Math.sqrt(x), results[1][i], x);
            }
        }
    }

    @Test
    void halvesAreDividedExactly() {
        long[] xs = LongStream.generate(() -> Real.HALF.any(random)).limit(20L * SAMPLES).toArray();
        long[] ys = LongStream.of(xs).map(_ -> Real.HALF.any(random)).toArray();
        try (Device device = Device.open(Lavapipe.device("degrade=true"))) {
            long[] results = new Expressions(device, "", Real.HALF, "x / y").evaluate(xs, ys)[0];

            for (int i = 0; i < xs.length; i++) {
                double x = Real.HALF.decode(xs[i]);
                double y = Real.HALF.decode(ys[i]);
                assertRounded(Real.HALF, x / y, results[i], x, y);
            }
        }
    }

    @Test
    void doublesNeedNoWideIntegers() {
        String source = "kernel void k(global double *d) { d[0] = sqrt(d[0]) / rint(d[1]) + 0.0; }";
        try (Device device =
                Device.open(Lavapipe.device("modes=false", "flags=-arch=spir -int64=0"))) {
            Buffer d = device.buffer(new double[] {2, 3.5 - 0x1p-40});

            device.build(source).kernel("k").run(Range.of(1), d);

            assertEquals(Math.sqrt(2) / 3, d.toDoubleArray()[0]);
        }
    }

    /** A type with over twice the bits lies between, so rounding twice does no harm. */
    private static void assertRounded(Real type, double expected, long actual, double... operands) {
        assertEquals(
                type.decode(type.encode(expected)),
                type.decode(actual),
                () -> Arrays.toString(operands));
    }

    private void add(Real type, double x, double y) {
        pairs.add(new long[] {type.encode(x), type.encode(y)});
    }

    /**
     * For an odd y and a small r, finds the odd m with m y = r + x 2^k. Then x / y is near m / 2^k.
     */
    private void addQuotientNearTie(Real type) {
        int bits = type.fractionBits + 2;
        BigInteger y = new BigInteger(bits - 1, random).setBit(bits - 2).setBit(0);
        BigInteger modulus = BigInteger.ONE.shiftLeft(bits);
        BigInteger r = BigInteger.valueOf(2 * random.nextInt(-2, 2) + 1);
        BigInteger m = y.modInverse(modulus).multiply(r).mod(modulus);
        add(type, m.multiply(y).subtract(r).shiftRight(bits).doubleValue(), y.doubleValue());
    }

    /** Finds, a bit at a time, an odd m whose square is a small r plus a multiple of 2^k. */
    private void addRootNearTie(Real type) {
        int bits = type.fractionBits + 3 + random.nextInt(2);
        BigInteger r = BigInteger.valueOf(8L * random.nextInt(-SAMPLES / 10, SAMPLES / 10) + 1);
        BigInteger m = BigInteger.ONE;
        for (int bit = 3; bit < bits; bit++) {
            if (m.pow(2).subtract(r).testBit(bit)) m = m.setBit(bit - 1);
        }
        if (random.nextBoolean()) m = BigInteger.ONE.shiftLeft(bits - 1).subtract(m);
        add(type, m.pow(2).subtract(r).doubleValue(), 1);
    }

    /** At or beside a tie between two subnormal numbers. */
    private void addSubnormalQuotient(Real type) {
        double y = random.nextBoolean() ? 2 * random.nextInt(1, 100) : random.nextDouble(2, 1e6);
        y = type.decode(type.encode(y));
        long odd = random.nextLong(2L << random.nextInt(type.fractionBits + 1)) | 1;
        add(type, odd * (y / 2) * type.decode(1), y);
    }
}
