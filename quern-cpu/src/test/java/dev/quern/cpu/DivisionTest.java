package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Range;
import dev.quern.testing.InstructionSets;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.Arrays;
import java.util.Random;

/** Vectors divide by way of floats, which must be exact for every operand. */
class DivisionTest {
    private static final int COUNT = 2048;

    private static final String SOURCE =
            """
            kernel void k(global const long *a, global const long *b, global long *out, long same) {
                size_t i = get_global_id(0);
                T x = a[i], y = b[i], z = same;
                vstore8((long8)((T)(x / y), (T)(x % y), (T)(x / z), (T)(x % z),
                                (T)(x / (T)7), (T)(x % (T)1000000007), (T)(x / (T)-3), 0), i, out);
            }\
            """;

    @ParameterizedTest
    @CsvSource({"short, 16", "ushort, 16", "int, 32", "uint, 32", "long, 64", "ulong, 64"})
    void matchesJava(String type, int bits) {
        for (String device : InstructionSets.devices()) compare(device, type, bits);
    }

    /** Neighbours share one scalar division, unless the divisor is small or they wrap. */
    @ParameterizedTest
    @CsvSource({"int, 32", "uint, 32", "long, 64", "ulong, 64"})
    void neighboursMatchJava(String type, int bits) {
        String source =
                """
                kernel void k(global long *out, global const long *given) {
                    size_t i = get_global_id(0);
                    T x = (ulong)given[0] + 3 * i, y = given[1];
                    vstore4((long4)((T)(x / y), (T)(x % y), x / (T)1000, x % (T)1000), i, out);
                }\
                """;
        var number = new Integers(bits, !type.startsWith("u"));
        long top = 1L << (bits - 1);
        for (String name : InstructionSets.devices()) {
            try (Device device =
                    Device.open(name + (name.contains(":") ? "," : ":") + "lanes=32")) {
                Kernel kernel = device.build(source, "-DT=" + type).kernel("k");
                Buffer out = device.allocate(4L * Long.BYTES * 256);
                for (long start : new long[] {0, 12345, -400, top - 400, top - 94, top - 93}) {
                    for (long each : new long[] {1, 92, 93, 94, 100, -100, top - 1, top}) {
                        long y = number.cut(each);
                        kernel.run(Range.of(256), out, device.buffer(new long[] {start, y}));
                        var expected = new long[4 * 256];
                        for (int i = 0; i < 256; i++) {
                            long x = number.cut(start + 3L * i);
                            expected[4 * i] = number.quotient(x, y);
                            expected[4 * i + 1] = number.remainder(x, y);
                            expected[4 * i + 2] = number.quotient(x, 1000);
                            expected[4 * i + 3] = number.remainder(x, 1000);
                        }
                        assertArrayEquals(
                                expected, out.toLongArray(), name + ": " + start + " by " + y);
                    }
                }
            }
        }
    }

    private static void compare(String name, String type, int bits) {
        var random = new Random(bits);
        var number = new Integers(bits, !type.startsWith("u"));
        try (Device device = Device.open(name)) {
            Kernel kernel = device.build(SOURCE, "-DT=" + type).kernel("k");
            for (int round = 0; round < 40; round++) {
                long same = number.divisor(random);
                var a = new long[COUNT];
                var b = new long[COUNT];
                for (int i = 0; i < COUNT; i++) {
                    b[i] = number.divisor(random);
                    // The hard cases lie at and next to the multiples of the divisor.
                    long divisor = i % 2 == 0 ? same : b[i];
                    long any = number.any(random);
                    a[i] =
                            number.cut(
                                    i % 8 > 5
                                            ? any
                                            : any - number.remainder(any, divisor) + i % 3 - 1);
                }
                Buffer out = device.allocate(8L * Long.BYTES * COUNT);
                kernel.run(Range.of(COUNT), device.buffer(a), device.buffer(b), out, same);
                long[] results = out.toLongArray();
                for (int i = 0; i < COUNT; i++) {
                    long x = a[i];
                    long[] expected = {
                        number.quotient(x, b[i]),
                        number.remainder(x, b[i]),
                        number.quotient(x, same),
                        number.remainder(x, same),
                        number.quotient(x, 7),
                        number.remainder(x, number.cut(1000000007)),
                        number.quotient(x, number.cut(-3)),
                        0
                    };
                    assertArrayEquals(
                            expected,
                            Arrays.copyOfRange(results, 8 * i, 8 * i + 8),
                            x + " by " + b[i] + " and " + same);
                }
            }
        }
    }

    private record Integers(int bits, boolean signed) {
        long cut(long value) {
            long top = value << (64 - bits);
            return signed ? top >> (64 - bits) : top >>> (64 - bits);
        }

        /** Of any magnitude, and often next to a power of two. */
        long any(Random random) {
            int shift = random.nextInt(bits);
            return cut(
                    random.nextInt(4) == 0
                            ? (1L << shift) + random.nextInt(-2, 3)
                            : random.nextLong() >> (64 - bits) >> (shift * random.nextInt(2)));
        }

        long divisor(Random random) {
            long value = any(random);
            return value == 0 ? 1 : value;
        }

        long quotient(long x, long y) {
            return cut(signed ? x / y : Long.divideUnsigned(x, y));
        }

        long remainder(long x, long y) {
            return signed ? x % y : Long.remainderUnsigned(x, y);
        }
    }
}
