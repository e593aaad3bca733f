package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Range;
import dev.quern.testing.InstructionSets;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Arithmetic on ids is done in the cheapest form that their ranges allow, with the same results.
 */
class CoordinatesTest {
    private static final int ITEMS = 1024;
    private static final int WORDS = 4096;

    private static Kernel kernel(Device device, String value) {
        return device.build(
                        """
                        kernel void k(global int *out, global const int *in, float a, float c, uint n) {
                            size_t id = get_global_id(0);
                            int i = id, l = get_local_id(0), g = get_group_id(0) * 64 + l;
                            out[i] = %s;
                        }
                        """
                                .replace("%s", value))
                .kernel("k");
    }

    /** Each word that the kernel can read holds its own index. */
    private static int[] run(Device device, Kernel kernel, float a, float c, int n) {
        try (Buffer out = device.allocate(4 * ITEMS);
                Buffer in = device.buffer(IntStream.range(0, WORDS).toArray())) {
            kernel.run(Range.of(ITEMS).withLocal(64), out, in, a, c, n);
            return out.toIntArray();
        }
    }

    private static int[] expected(IntUnaryOperator value) {
        return IntStream.range(0, ITEMS).map(value).toArray();
    }

    @OnEveryWidth
    void scaledIndicesReadTheirOwnElements(Device device) {
        Kernel plain = kernel(device, "in[(int)(i * a + c)]");
        Kernel masked = kernel(device, "i % 3 ? (in + n)[abs((int)(i * a + c) - 500) + 7] : 0");
        // Up to the steepest slope that fits a window, and past it; and to the buffer's last word.
        for (float a : new float[] {0, 0.25f, 1, -1.5f, 2, 2.125f, 2.25f, -3}) {
            float c = a < 0 ? -a * (ITEMS - 1) : WORDS - 1 - a * (ITEMS - 1);
            assertArrayEquals(expected(i -> (int) (i * a + c)), run(device, plain, a, c, 100));
            assertArrayEquals(
                    expected(i -> i % 3 == 0 ? 0 : 107 + Math.abs((int) (i * a + c) - 500)),
                    run(device, masked, a, c, 100));
        }
    }

    @OnEveryWidth
    void aScaledIndexThatLeavesItsBufferIsReported(Device device) {
        Kernel kernel = kernel(device, "in[(int)(i * a + c)]");
        assertThrows(LaunchException.class, () -> run(device, kernel, 1, WORDS - ITEMS + 1, 100));
        assertThrows(LaunchException.class, () -> run(device, kernel, -1, ITEMS - 2, 100));
        // Only the last lane's index wraps.
        Kernel wrapping = kernel(device, "(in - n)[(int)((uint)(int)(i * a) + n + (uint)c)]");
        assertEquals(
                ITEMS - 1, run(device, wrapping, 1, 0, Integer.MAX_VALUE - ITEMS + 1)[ITEMS - 1]);
        assertThrows(
                LaunchException.class,
                () -> run(device, wrapping, 1, 1, Integer.MAX_VALUE - ITEMS + 1));
    }

    @OnEveryWidth
    void quotientsAndConversionsKeepTheirSigns(Device device) {
        Kernel kernel =
                kernel(
                        device,
                        """
                        g / 8 + l % 8 * 3 + (l - 5) / 4 * 5 + (g - 70) % 16 * 7 + id / 7 + id % n
                        + (id << 22) / n + (id << 23) / n + (int)(float)((long)id - 9)
                        + ((float)(id - 9) > 1e19f) + ((float)(uint)(i - 9) > 4e9f)
                        """);
        for (int n : new int[] {100, -3}) {
            long divisor = Integer.toUnsignedLong(n);
            IntUnaryOperator narrow =
                    i -> i / 8 + i % 8 * 3 + (i % 64 - 5) / 4 * 5 + (i - 70) % 16 * 7 + i / 7;
            IntUnaryOperator wide =
                    i ->
                            (int)
                                    (i % divisor
                                            + ((long) i << 22) / divisor
                                            + ((long) i << 23) / divisor);
            assertArrayEquals(
                    expected(i ->
                            narrow.applyAsInt(i) + wide.applyAsInt(i) + i - 9 + (i < 9 ? 2 : 0)),
                    run(device, kernel, 0, 0, n));
        }
    }

    @Test
    void idsAreDividedAndConvertedInThirtyTwoBits(@TempDir Path dump) throws IOException {
        String code = dumped(dump, "cpu:", "g / 8 + l % 8 + id / n + (int)(id * a)", "k.scalar.ll");
        assertFalse(code.matches("(?s).*(sdiv|srem|div i64|uitofp|tofp i64).*"), code);
    }

    @Test
    void onlySmoothIndicesAreLookedUpInRegisters(@TempDir Path dump) throws IOException {
        assumeTrue(InstructionSets.devices().contains("cpu:isa=avx2"));
        String name = "cpu:isa=avx2,lanes=8,";
        assertTrue(dumped(dump, name, "in[(int)(i * a)]", "k.vector.ll").contains("permd"));
        assertTrue(dumped(dump, name, "in[i * (int)c / (int)n]", "k.vector.ll").contains("permd"));
        assertFalse(dumped(dump, name, "in[(int)(in[i] * a)]", "k.vector.ll").contains("permd"));
        assertFalse(dumped(dump, name, "in[(int)(i * a) * n]", "k.vector.ll").contains("permd"));
    }

    private static String dumped(Path dump, String name, String value, String file)
            throws IOException {
        try (Device device = Device.open(name + "dump=" + dump)) {
            run(device, kernel(device, value), 0, 0, 100);
        }
        return Files.readString(dump.resolve(file));
    }
}
