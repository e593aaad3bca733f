package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.runtime.WorkItem;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Chunks with several rows give the results, and the faults, of chunks with one. */
class RowsTest {
    private static final List<String> DEVICES =
            List.of("cpu:threads=1,rows=2,lanes=4", "cpu:threads=1,rows=8");
    private static final int WIDTH = 64;
    private static final int DEPTH = 70;
    private static final String SUM =
            "for (int k = 0; k < n; k++) sum = fma(a[y * n + k], b[k * 64 + x], sum);\n";
    private static final String STORE = "out[y * 64 + x] += sum;\n";
    private static final String TILED =
            """
            local float tile[8][16];
            for (int t = 0; t + 8 <= n; t += 8) {
                tile[get_local_id(1)][get_local_id(0)] = b[(t + get_local_id(1)) * 64 + x];
                barrier(CLK_LOCAL_MEM_FENCE);
                if (y != 3) sum += 1;
                for (int k = 0; k < 8; k++) sum = fma(a[y * n + t + k], tile[k][get_local_id(0)], sum);
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            """;

    @ParameterizedTest
    @ValueSource(
            strings = {
                SUM + STORE,
                // Guards, which some chunks' rows pass in part.
                "if (y >= n - 59) return;\n" + SUM + STORE,
                "if (x < n - 9 && y > 2 && x >= y) {" + SUM + STORE + "}",
                // After a store, rows cannot start over.
                "out[y * 64 + x] += 1; if (y < n - 59) {" + SUM + STORE + "}",
                // Branches and loops that rows run one after another.
                SUM + "if (y & 1) " + STORE,
                "for (int k = 0; k < n; k++) if (a[y * n + k] > 0.5f) sum += b[k * 64 + x];"
                        + STORE,
                "for (int j = 0; j < n; j += 30) for (int k = j; k < y; k++) sum += b[k + x];"
                        + STORE,
                "int k = 0; while (k < n && a[y * n + k] < b[x]) k++; sum = k;" + SUM + STORE,
                // Each row has its own private memory.
                "float p[4] = {0}; for (int k = 0; k < n; k++) p[(k + y) & 3] += b[k * 64 + x];"
                        + "sum = p[x & 3];"
                        + STORE,
                // Panels: of gathers, of several loads and loops, and for each chunk of a wide
                // group.
                "for (int k = 0; k < n; k++) sum += a[y * n + k] * b[x * n + k];" + STORE,
                "for (int k = n - 1; k > 0; k -= 2) sum += b[x * n + k] * a[k * 64 + x] + y;"
                        + SUM
                        + STORE,
                "sum = get_local_id(0); if (x >= y) {" + SUM + STORE + "}",
                "for (int k = 0; k < n; k++) sum += y * vload4(k * 16 + x / 4, b).z;" + STORE,
                // These loads are alike in the rows of a chunk, but not in all rows.
                "b += get_group_id(1); n--;" + SUM + STORE,
                "n += get_group_id(1) - 2;" + SUM + STORE,
                "int at = 0; if (y < 8) { for (int k = 0; k < n; k++) sum += a[k]; at = 1; }"
                        + "b += at; n--;"
                        + SUM
                        + STORE,
                TILED + STORE
            })
    void resultsAreThoseOfOneRow(String body) {
        for (int height : body.contains("get_") ? List.of(16) : List.of(16, 19)) {
            Range range = Range.of(WIDTH, height).withLocal(16, 8);
            float[] expected = run("cpu:rows=1", body, range);
            for (String device : DEVICES)
                assertArrayEquals(expected, run(device, body, range), device);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {SUM + STORE, TILED + STORE})
    void aFaultNamesItsRow(String body) {
        for (int row : List.of(8, 13))
            assertFaultAt(row, 16, "sum = a[y == %d && x == 5 ? -1 : x];" + body);
    }

    @Test
    void aFaultNamesItsRowWhereRowsRunOneByOne() {
        String fault = "if (x == 5) sum = a[y == %d ? -1 : x];";
        assertFaultAt(18, 19, SUM + fault + STORE);
        assertFaultAt(10, 16, "if (y > 10) return;" + SUM + fault + STORE);
        assertFaultAt(11, 16, SUM + "if (y & 1) {" + fault + "}" + STORE);
    }

    @Test
    void aPanelIsFilledAgainForEachLaunchAndEachLength() {
        String source =
                """
                kernel void k(global const int *in, global int *out, int n) {
                    int x = get_global_id(0), y = get_global_id(1), sum = 0;
                    for (int k = 0; k < n; k++) sum += y * in[x * n + k];
                    out[y * 16 + x] = sum;
                }
                """;
        try (Device device = Device.open("cpu:rows=4,lanes=16,threads=1")) {
            Kernel kernel = device.build(source).kernel("k");
            Buffer out = device.buffer(new int[16 * 8]);
            // The last two lengths lie on either side of what a panel holds.
            int value = 0;
            for (int length : List.of(112, 112, 1 << 14, (1 << 14) + 16)) {
                var in = new int[16 * length];
                Arrays.fill(in, ++value);
                kernel.run(Range.of(16, 8), device.buffer(in), out, length);
                var expected = new int[16 * 8];
                for (int i = 0; i < expected.length; i++) expected[i] = i / 16 * in[0] * length;
                assertArrayEquals(expected, out.toIntArray());
            }
        }
    }

    @Test
    void aFaultInFillingAPanelNamesAWorkItemThatMakesTheRead() {
        String body =
                "if (y < 8) return; for (int k = 0; k < n; k++) sum += y * b[x * n + k + (x == 5) * 4096];";
        assertFaultAt(8, 16, body + STORE);
    }

    @Test
    void rowsMayRunAlongTheThirdDimension() {
        String body =
                """
                int z = get_global_id(2);
                for (int k = 0; k < n; k++) sum += a[z * n + k] * b[k * 32 + y * 16 + x];
                out[(z * 4 + y) * 64 + x + (z == %d && y == 2 && x == 5) * 5000] = sum;
                """;
        Range range = Range.of(WIDTH, 4, 17);
        assertTrue(remarks(body.formatted(-1), range).contains("rows at once"));
        assertArrayEquals(
                run("debug", body.formatted(-1), range), run("cpu", body.formatted(-1), range));
        var fault = assertThrows(LaunchException.class, () -> run("cpu", body.formatted(7), range));
        assertEquals(new WorkItem(5, 2, 7), fault.badAccess().workItem());
    }

    @Test
    void theModelTakesRowsThatShareLoads() {
        assertTrue(remarks(SUM + STORE).contains("rows at once"));
        assertTrue(remarks("if (x >= n || y >= n) return;" + SUM + STORE).contains("rows at once"));
        assertFalse(remarks("if (y & 1) return;" + SUM + STORE).contains("rows at once"));
        assertFalse(
                remarks("for (int k = 0; k < n; k++) sum += a[y * 64 + k + x];" + STORE)
                        .contains("rows at once"));
        assertFalse(
                remarks(SUM + "atomic_inc((global int *)out);" + STORE).contains("rows at once"));
    }

    private static String remarks(String body) {
        return remarks(body, Range.of(WIDTH, 64));
    }

    private static String remarks(String body, Range range) {
        try (Device device = Device.open()) {
            Program program = device.build(source(body), "--remarks");
            launch(device, program, range);
            return program.diagnostics().toString();
        }
    }

    private static void assertFaultAt(int row, int height, String body) {
        Range range = Range.of(WIDTH, height).withLocal(16, 8);
        for (String device : DEVICES) {
            var fault =
                    assertThrows(
                            LaunchException.class, () -> run(device, body.formatted(row), range));
            assertEquals(new WorkItem(5, row, 0), fault.badAccess().workItem(), device);
        }
    }

    private static float[] run(String name, String body, Range range) {
        try (Device device = Device.open(name)) {
            return launch(device, device.build(source(body), "-cl-std=CL2.0"), range);
        }
    }

    private static float[] launch(Device device, Program program, Range range) {
        var random = new Random(1);
        var values = new float[WIDTH * DEPTH];
        for (int i = 0; i < values.length; i++) values[i] = random.nextFloat();
        Buffer out = device.buffer(values);
        program.kernel("k").run(range, device.buffer(values), device.buffer(values), out, DEPTH);
        return out.toFloatArray();
    }

    private static String source(String body) {
        return """
        kernel void k(global float *a, global float *b, global float *out, int n) {
            int x = get_global_id(0), y = get_global_id(1);
            float sum = 0;
        """
                + body
                + "}";
    }
}
