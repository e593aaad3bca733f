package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.runtime.WorkItem;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.List;
import java.util.stream.IntStream;

/** Rows that lie side by side in memory make one access for each lane. */
class TransposesTest {
    private static final List<String> DEVICES =
            List.of("cpu:threads=1", "cpu:threads=1,rows=4,lanes=4");
    private static final int SIDE = 80;
    private static final Range RANGE = Range.of(SIDE, SIDE);
    private static final String PLAIN = "out[x * n + y] = in[y * n + x];";

    @ParameterizedTest
    @ValueSource(
            strings = {
                PLAIN,
                "if (x < n - 3 && y < n - 5) " + PLAIN,
                "out[y * n + x] = in[x * n + y] - in[y * n + x];",
                "out[x * n + (n - 1 - y)] = in[y * n + x];",
                "out[x * n + y] += in[y * n + x];",
                "((global uchar *)out)[x * n + y] = in[y * n + x];",
                "if ((x ^ y) & 4) " + PLAIN
            })
    void resultsAreThoseOfDebug(String body) {
        for (Range range : List.of(RANGE, Range.of(SIDE - 1, SIDE - 3))) {
            int[] expected = run("debug", body, range, SIDE * SIDE);
            for (String device : DEVICES)
                assertArrayEquals(expected, run(device, body, range, SIDE * SIDE), device);
        }
    }

    @Test
    void aFaultNamesTheRowThatLeavesTheBuffer() {
        assertLastElementIsOf(SIDE - 1, PLAIN);
        assertLastElementIsOf(0, "out[x * n + (n - 1 - y)] = in[y * n + x];");
        assertLastElementIsOf(SIDE - 1, "in[y * n + x] = out[x * n + y];");
    }

    @Test
    void theModelTakesRowsOnlyWhereTheyJoinAccessesOrShareLoads() {
        assertTrue(takesRows(PLAIN));
        assertTrue(takesRows("if (x >= n || y >= n) return;" + PLAIN));
        assertTrue(
                takesRows(
                        "int s = 0; for (int k = 0; k < 16; k++) s += in[k * n + x] ^ y;"
                                + "out[y * n + x] = s;"));
        assertFalse(takesRows("out[y * n + x] = in[y * n + x];"));
        assertFalse(takesRows("out[x * n + y / 2] = in[y * n + x];"));
    }

    private static void assertLastElementIsOf(int row, String body) {
        for (String device : DEVICES) {
            var fault =
                    assertThrows(
                            LaunchException.class, () -> run(device, body, RANGE, SIDE * SIDE - 1));
            assertEquals(new WorkItem(SIDE - 1, row, 0), fault.badAccess().workItem(), device);
        }
    }

    private static boolean takesRows(String body) {
        try (Device device = Device.open()) {
            Program program = device.build(source(body), "--remarks");
            launch(device, program, RANGE, SIDE * SIDE);
            return program.diagnostics().toString().contains("rows at once");
        }
    }

    private static int[] run(String name, String body, Range range, int length) {
        try (Device device = Device.open(name)) {
            return launch(device, device.build(source(body)), range, length);
        }
    }

    private static int[] launch(Device device, Program program, Range range, int length) {
        Buffer in = device.buffer(IntStream.range(0, SIDE * SIDE).map(i -> i * i).toArray());
        Buffer out = device.buffer(IntStream.range(0, length).toArray());
        program.kernel("k").run(range, in, out, SIDE);
        return out.toIntArray();
    }

    private static String source(String body) {
        return "kernel void k(global int *in, global int *out, int n) {"
                + "int x = get_global_id(0), y = get_global_id(1);"
                + body
                + "}";
    }
}
