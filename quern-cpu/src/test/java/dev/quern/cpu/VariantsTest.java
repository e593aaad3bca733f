package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** What the device assumes about one launch never leaks into another, and it says what it chose. */
class VariantsTest {
    @Test
    void argumentsMayChangeFromLaunchToLaunch() {
        String source =
                """
                kernel void k(global int *out, global const int *in, int radius, int n) {
                    int i = get_global_id(0), sum = 0;
                    for (int j = 0; j < radius; j++) sum += in[n];
                    if (i < n) out[i] = sum;
                }\
                """;
        try (Device device = Device.open()) {
            Kernel kernel = device.build(source).kernel("k");
            int[] ones = new int[300];
            Arrays.fill(ones, 1);
            for (int round = 0; round < 24; round++) {
                int radius = round < 3 ? 5 : round - 6;
                int n = round % 3 == 0 ? 64 : 7 * round;
                Buffer out = device.buffer(ones);
                kernel.run(
                        Range.of(200 + 8 * (round % 8)),
                        out,
                        round % 2 == 0 ? out : device.buffer(ones),
                        radius,
                        n);
                int[] expected = ones.clone();
                Arrays.fill(expected, 0, n, Math.max(radius, 0));
                assertArrayEquals(expected, out.toIntArray(), "round " + round);
            }
        }
    }

    @Test
    void smallLaunchesOfALargeKernelShareItsSecondVariant(@TempDir Path dump) throws IOException {
        String source =
                "kernel void k(global int *out, global const int *in, int n, int start) {"
                        + "int i = get_global_id(0), at = start + i; if (i >= n) return;"
                        + "at = in[at] + 1;".repeat(700)
                        + "out[i] = at; }";
        Path written = dump.resolve("k.s");
        try (Device device = Device.open("cpu:dump=" + dump)) {
            Kernel kernel = device.build(source).kernel("k");
            Buffer in = device.buffer(IntStream.range(0, 2000).toArray());
            var compiled = new ArrayList<Integer>();
            for (int size : new int[] {64, 1, 2, 7, 16, 33, 100}) {
                Buffer out = device.buffer(new int[size]);
                kernel.run(Range.of(size), out, in, size, size % 3);
                assertArrayEquals(
                        IntStream.range(0, size).map(i -> size % 3 + i + 700).toArray(),
                        out.toIntArray());
                if (Files.deleteIfExists(written)) compiled.add(size);
            }
            assertEquals(List.of(64, 1), compiled);
            kernel.prepare(Range.of(1 << 18), device.allocate(4), in, 0, 0);
            assertTrue(Files.exists(written), "a large launch gets code of its own");
        }
    }

    @Test
    void integersThatAreOnlyDataCauseNoVariants(@TempDir Path dump) throws IOException {
        String source =
                """
                kernel void k(global int *out, int seed, int step, int from) {
                    int i = get_global_id(0);
                    out[from + i] = (i ^ seed) * step + (int) (0.5f * seed);
                }\
                """;
        try (Device device = Device.open("cpu:dump=" + dump)) {
            Kernel kernel = device.build(source).kernel("k");
            Buffer out = device.buffer(new int[65]);
            var compiled = new ArrayList<Integer>();
            for (int round = 0; round <= 4; round++) {
                int from = round / 4;
                kernel.run(Range.of(64), out, 2 * round, 64 - round, from);
                assertEquals((5 ^ 2 * round) * (64 - round) + round, out.toIntArray()[from + 5]);
                if (Files.deleteIfExists(dump.resolve("k.s"))) compiled.add(round);
            }
            assertEquals(List.of(0, 4), compiled);
        }
    }

    @Test
    void partsOfAVectorShareOneVariant(@TempDir Path dump) throws IOException {
        try (Device device = Device.open("cpu:dump=" + dump)) {
            Kernel kernel =
                    device.build("kernel void k(global int *p) { p[get_global_id(0)]++; }")
                            .kernel("k");
            Buffer counts = device.buffer(new int[4]);
            var compiled = new ArrayList<Integer>();
            for (int size = 1; size <= 3; size++) {
                kernel.run(Range.of(size), counts);
                if (Files.deleteIfExists(dump.resolve("k.s"))) compiled.add(size);
            }
            assertEquals(List.of(1, 2), compiled);
            assertArrayEquals(new int[] {3, 2, 1, 0}, counts.toIntArray());
        }
    }

    @Test
    @Timeout(60)
    void aLaunchThatIsRepeatedEarnsItsOwnVariant(@TempDir Path dump) throws IOException {
        String source =
                """
                kernel void k(global uint *out, int steps) {
                    uint x = get_global_id(0);
                    for (int i = 0; i < steps; i++) x = x * x + 1;
                    out[get_global_id(0)] += x | 1;
                }\
                """;
        Path written = dump.resolve("k.s");
        try (Device device = Device.open("cpu:tune=false,dump=" + dump)) {
            Kernel kernel = device.build(source).kernel("k");
            Buffer sums = device.allocate(4 * 4096);
            var compiled = new ArrayList<Integer>();
            for (int size : new int[] {64, 100, 2000, 16, 4096}) {
                kernel.run(Range.of(size), sums, 1001);
                if (Files.deleteIfExists(written)) compiled.add(size);
            }
            assertEquals(List.of(64, 100), compiled);
            int each = sums.toIntArray()[4095];
            int launches = 1;
            for (; !Files.exists(written); launches++) kernel.run(Range.of(4096), sums, 1001);
            assertEquals(launches * each, sums.toIntArray()[4095]);
        }
    }

    @Test
    void subnormalsAreFlushedOnlyInKernelsThatAsk() {
        String source = "kernel void k(global float *p) { p[0] *= 0.25f; }";
        try (Device device = Device.open()) {
            for (String options : List.of("-cl-denorms-are-zero", "")) {
                Buffer value = device.buffer(new float[] {Float.MIN_NORMAL});
                device.build(source, options).kernel("k").run(Range.of(1), value);
                assertEquals(options.isEmpty() ? 1 << 21 : 0, value.toIntArray()[0]);
            }
        }
    }

    @Test
    void remarksNameGathersAndDivergentLoops() {
        List<String> remarks =
                remarks(
                        "cpu:lanes=8",
                        """
                        out[i] = in[in[i]];
                        out[40 * i] = in[i + 1];
                        for (int x = in[i]; x > 1; x /= 2) out[i]++;\
                        """);
        assertEquals(
                List.of(
                        "1: kernel 'k' runs 8 work-items to a vector",
                        "2: this load is a gather",
                        "3: this store is a scatter",
                        "4: this loop diverges"),
                remarks);
    }

    @Test
    void aWorkItemThatWalksItsOwnBlockStaysScalar() {
        assertEquals(
                List.of(
                        "1: kernel 'k' runs one work-item at a time (estimated cycles for a work-item, by lanes"),
                remarks("cpu", "for (int j = 0; j < n; j++) out[i * n + j] = in[i * n + j];"));
    }

    @Test
    void aSumThatWalksNoMemoryRunsInVectors() {
        String sum =
                "uint odd = 0; for (int j = 0; j < in[0]; j++) odd += mul_hi(i + j, 77777) & 1; out[i] = odd;";
        String remark = remarks("cpu", sum).getFirst();
        assertTrue(remark.contains("work-items to a vector"), remark);
    }

    private static List<String> remarks(String name, String body) {
        try (Device device = Device.open(name)) {
            Program program =
                    device.build(
                            "kernel void k(global const int *in, global int *out, int n) { int i = get_global_id(0);\n"
                                    + body
                                    + "}",
                            "--remarks");
            program.kernel("k")
                    .prepare(Range.of(1024), device.allocate(4), device.allocate(4), 1000);
            return program.diagnostics().stream()
                    .map(remark -> remark.span().line() + ": " + remark.message().split(":", -1)[0])
                    .toList();
        }
    }
}
