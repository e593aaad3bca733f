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
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Barriers that order nothing, code for one work-item, and atomic updates that change nothing. */
class GroupShortcutsTest {
    private static final Range RANGE = Range.of(64, 4).withLocal(32, 4);
    private static final String OWN = "tile[l] = in[g]; WAIT; out[g] = tile[l];";

    @TempDir Path dump;

    @ParameterizedTest
    @ValueSource(
            strings = {
                OWN,
                "tile[x * 4 + y] = in[g]; WAIT; tile[x * 4 + y] *= 3; WAIT; out[g] = tile[x * 4 + y];",
                "out[g] = in[g ^ 33]; WAIT; out[g] += in[g ^ 1];",
                "tile[127 - l] = 1; WAIT; out[g] = in[g];"
            })
    void barriersThatOrderNothingGo(String body) throws IOException {
        assertSameAsDebug(body);
        assertFalse(hasBarrier());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tile[l] = in[g]; WAIT; out[g] = tile[127 - l];",
                "tile[l] = in[g]; WAIT; if (l < 127) out[g] = tile[l + 1];",
                "if (y == 3) tile[x] = in[g]; WAIT; out[g] = tile[x];",
                "if (y == 3 && x < 16) tile[y * 16 + x] = 5; WAIT; if (y == 2 && x > 15) out[g] = tile[y * 16 + x];",
                "tile[l] = in[g]; WAIT; if (l < 127) out[g] = vload2(0, tile + l).y;",
                "out[g] = in[g]; WAIT; in[g] = out[g ^ 64]; WAIT; out[g] = in[g];",
                "tile[l] = in[g]; WAIT; local int *p = g & 1 ? tile : other; other[l] = 1; out[g] = g & 1 ? p[127 - l] : 0;",
                "tile[l] = 0; WAIT; atomic_add(tile + 127 - l, g); WAIT; out[g] = tile[l];"
            })
    void barriersBetweenWorkItemsStay(String body) throws IOException {
        assertSameAsDebug(body);
        assertTrue(hasBarrier());
    }

    @Test
    void aBarrierStaysBetweenArgumentsThatAreOneBuffer() throws IOException {
        String body = "int v = in[g ^ 64]; WAIT; out[g] = v + 1;";
        try (Device device = open(8)) {
            Buffer both = device.buffer(IntStream.range(0, 256).toArray());
            build(device, body).kernel("k").run(RANGE, both, both);
            assertArrayEquals(
                    IntStream.range(0, 256).map(g -> (g ^ 64) + 1).toArray(), both.toIntArray());
        }
        assertTrue(hasBarrier());
    }

    @Test
    void aDivergentBarrierIsReportedThoughItOrdersNothing() {
        try (Device device = open(8)) {
            String body =
                    "if (y == 1) { WAIT; out[g] = 1; } else { in[g] = 2; barrier(CLK_LOCAL_MEM_FENCE); }";
            var fault = assertThrows(LaunchException.class, () -> run(device, body));
            assertTrue(fault.getMessage().contains("barrier"), fault.getMessage());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "if (x == 0) out[g] = in[x * 64 + y];",
                "int at = x * 7 + y; if (x + 1 == 32 && y > 1) out[g] = in[at];",
                "if (x != 9) return; int s = 0; for (int i = x; i < in[3] + 20; i++) s += in[i + 5 * x]; out[g] = s;"
            })
    void oneWorkItemMakesNoGather(String body) throws IOException {
        assertSameAsDebug(body);
        assertFalse(remarks(body).contains("gather"), remarks(body));
    }

    @ParameterizedTest
    @ValueSource(strings = {"int i = 0", "uint i = y", "int i = -y", "uint i = -y"})
    void aNarrowCounterMeetsAWideBound(String start) {
        assertSameAsDebug("for (" + start + "; i < get_local_size(0); i++) out[g] += i;");
        assertSameAsDebug("for (" + start + "; i < (long)get_local_size(0); i++) out[g] += i;");
    }

    @Test
    void theOtherWorkItemsKeepTheirIds() {
        String body = "int at = x * 7; if (x == 3 || y == 1) out[g] = in[at]; else in[255] = 0;";
        assertSameAsDebug("int at = x * 7; if (x == 3) at++; else if (x != 5) out[g] = in[at];");
        assertTrue(remarks(body).contains("gather"));
    }

    @Test
    void theModelSeesThatAWindowIsShort() {
        String body =
                """
                kernel void k(global float *in, global float *out, int w, int k) {
                    int i = get_global_id(0), x = i % w * 2, y = i / w * 2;
                    float most = 0;
                    for (int v = y; v < min(y + k, 128); v++)
                        for (int u = x; u < min(x + k, 128); u++) most = fmax(most, in[v * 128 + u]);
                    out[i] = most;
                }
                """;
        try (Device device = Device.open()) {
            Program program = device.build(body, "--remarks");
            Buffer in = device.buffer(new float[128 * 128]);
            program.kernel("k")
                    .run(Range.of(63 * 63), in, device.buffer(new float[63 * 63]), 63, 3);
            assertTrue(program.diagnostics().toString().contains("work-items to a vector"));
        }
    }

    @Test
    void aFaultNamesTheOneWorkItem() {
        try (Device device = open(8)) {
            String body = "if (x == 13 && y == 2 && g < 160) out[g * 2] = 1;";
            var fault = assertThrows(LaunchException.class, () -> run(device, body));
            assertEquals(new WorkItem(13, 2, 0), fault.badAccess().workItem());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"min", "max", "and", "or"})
    void updatesThatMayChangeNothingAreRight(String operation) {
        assertSameAsDebug("atomic_" + operation + "(out + g % 7 + 3, in[g] % 61 - 20);");
        assertSameAsDebug("atomic_" + operation + "((global uint *)out + 9, in[g] % 61 - 20);");
    }

    private void assertSameAsDebug(String body) {
        try (Device debug = Device.open("debug")) {
            int[] expected = run(debug, body);
            for (int lanes : List.of(1, 8)) {
                try (Device device = open(lanes)) {
                    assertArrayEquals(expected, run(device, body), lanes + " lanes");
                }
            }
        }
    }

    private boolean hasBarrier() throws IOException {
        return Files.readString(dump.resolve("k.scalar.ll")).contains("call void @quern.barrier");
    }

    private String remarks(String body) {
        try (Device device = open(8)) {
            Program program = build(device, body);
            run(device, program);
            return program.diagnostics().toString();
        }
    }

    private Device open(int lanes) {
        return Device.open("cpu:cache=0,lanes=" + lanes + ",dump=" + dump);
    }

    private static int[] run(Device device, String body) {
        return run(device, build(device, body));
    }

    private static int[] run(Device device, Program program) {
        Buffer in = device.buffer(IntStream.range(0, 256).map(i -> i * i).toArray());
        Buffer out = device.buffer(IntStream.range(0, 256).toArray());
        program.kernel("k").run(RANGE, in, out);
        return out.toIntArray();
    }

    private static Program build(Device device, String body) {
        return device.build(
                """
                #define WAIT barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
                kernel void k(global int *in, global int *out) {
                local int tile[128], other[128];
                int x = get_local_id(0), y = get_local_id(1), l = y * 32 + x;
                int g = y * 64 + get_global_id(0);
                """
                        + body
                        + "}",
                "--remarks");
    }
}
