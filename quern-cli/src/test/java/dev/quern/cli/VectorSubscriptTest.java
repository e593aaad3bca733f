package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Finding;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Range;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.Arrays;
import java.util.List;

/** A vector's subscript that is out of range wraps round, and {@code debug} reports it. */
class VectorSubscriptTest {
    private static final String SOURCE =
            """
            kernel void k(global int *out, global int4 *shared, global const int *subscripts) {
                int n = subscripts[get_global_id(0)];
                out += 12 * get_global_id(0);
                shared += 2 * get_global_id(0);
                int16 wide = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) + out[0];
                int4 v = wide.lo.lo;
                int3 three = v.xyz;
                int known = 9;
                out[0] = v[n];
                out[1] = three[n];
                out[2] = wide[n];
                out[3] = v.wz[n];
                out[4] = v[known];
                out[5] = ((int4)(0, 1, 2, 3))[6];
                out[6] = wide[(1L << 32) + n];
                wide[n] = -1;
                three[n] = -1;
                v[known] = -1;
                out[7] = wide[n & 15];
                out[8] = three[(uint)n % 3];
                out[9] = v.y;
                shared[0][n] = 7;
                out[10] = shared[0][n + 4];
            }
            """;

    @ParameterizedTest
    @ValueSource(strings = {"debug", "cpu", "cpu:lanes=1", "vulkan"})
    void picksTheSameOnEveryDevice(String name) {
        int[] subscripts = {0, 3, 4, 5, 9, 16, 1000, -1, Integer.MIN_VALUE};
        try (Device device = Device.open(name.equals("vulkan") ? Lavapipe.device() : name)) {
            Buffer out = device.buffer(new int[12 * subscripts.length]);
            Buffer shared = device.buffer(new int[8 * subscripts.length]);
            device.build(SOURCE)
                    .kernel("k")
                    .run(Range.of(subscripts.length), out, shared, device.buffer(subscripts));
            var written = new int[8 * subscripts.length];
            for (int i = 0; i < subscripts.length; i++) {
                int n = subscripts[i];
                assertArrayEquals(
                        new int[] {
                            n & 3,
                            Integer.remainderUnsigned(n, 3),
                            n & 15,
                            3 - (n & 1),
                            1,
                            2,
                            n & 15,
                            -1,
                            -1,
                            -1,
                            7
                        },
                        Arrays.copyOfRange(out.toIntArray(), 12 * i, 12 * i + 11),
                        "subscript " + n);
                written[8 * i + (n & 3)] = 7;
            }
            assertArrayEquals(written, shared.toIntArray());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "p[0].x = v[n];",
                "v[n] = 1; p[0] = v;",
                "p[0][n] = 1;",
                "p[1].x = p[0][-n];",
                "p[0].x = v[9];",
                "p[0].x = v[1L << 32];",
                "p[0].x = v.xyz[n - 1];",
                "p[0].x = (v + 1)[n];",
                "p[0].x = ((int4)(1, 2, 3, 4))[4];"
            })
    void isAFindingOnItsLine(String statement) {
        String source =
                "kernel void k(global int4 *p, int n) {\nint4 v = p[0]; v[n - 1] = v[n - 4];\n"
                        + statement
                        + "\n}";
        try (Device device = Device.open("debug")) {
            Kernel kernel = device.build(source).kernel("k").withBugChecks();
            List<Finding> findings =
                    assertThrows(
                                    LaunchException.class,
                                    () -> kernel.run(Range.of(1), device.allocate(64), 4))
                            .findings();
            assertEquals(1, findings.size(), findings.toString());
            assertEquals(Finding.Kind.OUT_OF_BOUNDS, findings.getFirst().kind());
            assertEquals(3, findings.getFirst().site().location().line());
        }
    }
}
