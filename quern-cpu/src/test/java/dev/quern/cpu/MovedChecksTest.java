package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Range;
import dev.quern.runtime.WorkItem;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.Arrays;
import java.util.List;

/** A check that was merged or moved still names the access that the source would have made. */
class MovedChecksTest {
    private static final List<String> DEVICES =
            List.of("cpu:threads=1", "cpu:threads=1,lanes=1", "cpu:threads=1,lanes=8");

    @Test
    void aCombinedLoadNamesItsField() {
        assertSameFault(
                64 * 4 - 2,
                """
                uint a = in[4 * i];
                uint b = in[4 * i + 1];
                uint c = in[4 * i + 2];
                out[i] = a * b + c;\
                """);
    }

    @Test
    void aCombinedStoreNamesItsField() {
        assertSameFault(
                64,
                """
                out[65 * i] = 1;
                out[65 * i + 1] = 2;\
                """);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "int j = 0; j < n; j++",
                "int j = 3; j <= n; j += 7",
                "int j = 90; j > -n; j -= 4",
                "uint j = 5; j != 4; j++",
                "long j = 0; j < 1L << 40; j++"
            })
    void aLoopNamesItsFirstBadIteration(String header) {
        assertSameFault(100, "if (i == 9) for (" + header + ") out[0] += in[j];");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "out[i] = in[20 * i];",
                "if (i % 3) out[i] = in[20 * i];",
                "if (i < 56) out[i] = in[1000 - 20 * i];",
                "if (i % 3) out[80 * i] = 1;",
                "if (i > 1) vstore4(vload4(0, in + i), 0, out + 77 * i);"
            })
    void lanesAStrideApartNameTheFirstOutside(String body) {
        assertSameFault(1010, body);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "in[j * n + i]",
                "in[(size_t)j * n + i]",
                "in[4000 - j * n - i + 63]",
                "(in + 7)[j * (uint)n + i]",
                "in[j * 500 + i + 300] ^ in[j * 500 + i + 937] ^ in[j * 500 + i]",
                "in[j * 500 + i + 300] ^ in[j * 500 + i - 1] ^ in[j * 500 + i]",
                // Both ends are in bounds if the stride wraps, or the index does.
                "in[j * (n - 1000 + 0x40000000) + i]",
                "in[j * (n - 1000 + 0x4000000000000000L) + i]",
                "(in - 0x7FFFFC00L)[(int)(j * (n / 2u) + 0x7FFFFC00u + i)]"
            })
    void aLoopDownAColumnNamesItsFirstBadIteration(String element) {
        assertSameFault(
                5000,
                "uint sum = 0; for (int j = 0; j < n / 100 - 1; j++) sum += %s; out[i] = sum;"
                        .formatted(element));
    }

    @Test
    void aLoopMayNotWriteWhatItMayRead() {
        String source =
                """
                constant uint table[256] = {1};
                kernel void k(global const uint *in, global uint *out, int n) {
                    global uint *p = (global uint *)(size_t)table;
                    for (int j = 0; j < n / 100; j++) p[j + get_global_id(0)] = j;
                }
                """;
        for (String name : DEVICES) {
            try (Device device = Device.open(name)) {
                Kernel kernel = device.build(source).kernel("k");
                Buffer unused = device.buffer(new int[1]);
                assertThrows(
                        LaunchException.class,
                        () -> kernel.run(Range.of(64), unused, unused, 1000));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "out[i] = in[n + i / 2];",
                "if (i % 3) out[i] = in[i / 2 * 70 + i % 2];",
                "out[4090 + (i ^ 1)] = 1;",
                "out[i] = (in - 0x7ffffff0L - n + 1000)[(int)(0x7ffffff0u + i / 2 * 8)];",
                "out[i] = (in + n)[i * i];",
                "out[i] = (in + n)[-i * i];",
                "out[i] = (in + n)[(long)(i * i / 9) << 32];",
                "out[i] = in[i * i & 2047];"
            })
    void patternsAndGathersNameTheFirstOutside(String body) {
        assertSameFault(1010, body);
    }

    @Test
    void aTableMayEndEarlyIfNoLaneReadsPastIt() {
        String body = "out[i] = in[(i * i) % 7 * (n / 1000) & 255];";
        try (Device device = Device.open()) {
            Buffer out = device.buffer(new int[64]);
            build(device, body)
                    .run(Range.of(64), device.buffer(new int[] {5, 6, 7, 8, 9}), out, 1000);
            assertArrayEquals(new int[] {5, 6, 9, 7}, Arrays.copyOf(out.toIntArray(), 4));
        }
        assertSameFault(4, body);
    }

    @Test
    void aTurnedRangeNamesTheKernelsOwnIds() {
        String source =
                "kernel void k(global int *p, int n) { p[get_global_id(0) * n + get_global_id(1)] = 1; }";
        try (Device device = Device.open()) {
            Kernel kernel = device.build(source).kernel("k");
            Buffer tooShort = device.buffer(new int[40 * 96 - 1]);
            var fault =
                    assertThrows(
                            LaunchException.class,
                            () -> kernel.run(Range.of(40, 96), tooShort, 96));
            assertEquals(new WorkItem(39, 95, 0), fault.badAccess().workItem());
        }
    }

    private static void assertSameFault(int inputs, String body) {
        String expected = faultOn("debug", inputs, body);
        for (String device : DEVICES) assertEquals(expected, faultOn(device, inputs, body), device);
    }

    private static String faultOn(String name, int inputs, String body) {
        try (Device device = Device.open(name)) {
            Kernel kernel = build(device, body);
            Buffer in = device.buffer(new int[inputs]);
            Buffer out = device.buffer(new int[4096]);
            return assertThrows(
                            LaunchException.class, () -> kernel.run(Range.of(64), in, out, 1000))
                    .getMessage();
        }
    }

    private static Kernel build(Device device, String body) {
        return device.build(
                        "kernel void k(global const uint *in, global uint *out, int n) {\nint i = get_global_id(0);\n"
                                + body
                                + "\n}")
                .kernel("k");
    }
}
