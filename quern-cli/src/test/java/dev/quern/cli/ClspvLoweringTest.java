package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Range;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The lowerings that {@code quern clspv} turns on, run on lavapipe. */
class ClspvLoweringTest {
    private static final int COUNT = 256;

    private static Device open(String flags) {
        return Device.open(Lavapipe.device("flags=-arch=spir " + flags));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-implied-storage-capabilities",
                "-no-8bit-storage=ssbo -no-16bit-storage=ssbo"
            })
    void neighboursKeepEachOthersBytes(String flags) {
        String source =
                """
                kernel void k(global char *bytes, global short *shorts) {
                    int i = get_global_id(0);
                    if (i % 5) bytes[i] = i, shorts[i] = -i;
                }
                """;
        var bytes = new byte[COUNT];
        var shorts = new short[COUNT];
        new Random(1).nextBytes(bytes);
        for (int i = 0; i < COUNT; i++) shorts[i] = bytes[i];
        try (Device device = open(flags)) {
            Buffer first = device.buffer(bytes.clone());
            Buffer second = device.buffer(shorts.clone());
            device.build(source).kernel("k").run(Range.of(COUNT), first, second);
            for (int i = 0; i < COUNT; i++) {
                if (i % 5 == 0) continue;
                bytes[i] = (byte) i;
                shorts[i] = (short) -i;
            }
            assertArrayEquals(bytes, first.toByteArray());
            assertArrayEquals(shorts, second.toShortArray());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-narrow-products", "-narrow-products -hack-mul-extended"})
    void productsKeepTheirUpperWords(String flags) {
        String source =
                """
                kernel void k(global int8 *out, global const int2 *in) {
                    int2 v = in[get_global_id(0)];
                    out[get_global_id(0)] = (int8)(
                        mul_hi(v.x, v.y),
                        mul_hi((uint)v.x, (uint)v.y),
                        mul_hi(v, (int2)(-3, 1000003)),
                        mul_hi((uint)v.x, 0xD2511F53u),
                        (int)((long)v.x * (uint)v.y >> 32),
                        (int)((long)v.x * (ushort)v.y >> 32),
                        (int)((long)v.x * 0x80000001L >> 32));
                }
                """;
        int[] edges = {-1, -1, Integer.MIN_VALUE, Integer.MIN_VALUE, Integer.MAX_VALUE, -1, 0, -1};
        int[] in =
                IntStream.concat(IntStream.of(edges), new Random(2).ints())
                        .limit(2 * COUNT)
                        .toArray();
        int[] expected =
                IntStream.range(0, COUNT)
                        .flatMap(i -> upperWords(in[2 * i], in[2 * i + 1]))
                        .toArray();
        try (Device device = open(flags)) {
            Buffer out = device.allocate((long) Integer.BYTES * expected.length);
            device.build(source).kernel("k").run(Range.of(COUNT), out, device.buffer(in));
            assertArrayEquals(expected, out.toIntArray());
        }
    }

    private static IntStream upperWords(long x, long y) {
        long unsignedX = x & 0xFFFFFFFFL;
        long unsignedY = y & 0xFFFFFFFFL;
        return LongStream.of(
                        x * y,
                        unsignedX * unsignedY,
                        x * -3,
                        y * 1000003,
                        unsignedX * 0xD2511F53L,
                        x * unsignedY,
                        x * (y & 0xFFFF),
                        x * 0x80000001L)
                .mapToInt(product -> (int) (product >> 32));
    }
}
