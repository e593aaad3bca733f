package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Local;
import dev.quern.runtime.Range;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Kernels written for a GPU's work-groups give what {@code debug} gives, faults included. */
class GroupKernelsTest {
    private static final long GROUPS = 3;
    private static final int[] INPUT = IntStream.range(0, 1000).map(i -> i * i % 1009).toArray();

    @OnEveryWidth
    void inactiveLanesLeaveNeighbouringArraysAlone(Device device) {
        assertSameResult(
                device,
                """
                local int before[3], after[3];
                if (l < 3) before[l] = after[l] = in[g];
                tile[l] = l;
                barrier(CLK_LOCAL_MEM_FENCE);
                if (l >= 2 && l < 5) before[l - 2] += 7;
                if (l >= 1) tile[l - 1] += 1;
                barrier(CLK_LOCAL_MEM_FENCE);
                out[g] = before[l % 3] * 3 + after[l % 3] + tile[l];\
                """);
    }

    @OnEveryWidth
    void clampedNeighboursAreReadWithAndWithoutTheEdges(Device device) {
        assertSameResult(
                device,
                """
                tile[l] = in[g];
                int left = max(l - 1, n - 1000), right = min(l + 1, m - 1);
                bool inner = l > 0 && l < m - 1 && in[g] % 5 > 0;
                barrier(CLK_LOCAL_MEM_FENCE);
                int sum = inner ? tile[left] + 2 * tile[right] : 0;
                if (in[g] & 1) sum += tile[left] - tile[right];
                barrier(CLK_LOCAL_MEM_FENCE);
                if (inner) out[g] = sum;\
                """);
    }

    @OnEveryWidth
    void aStridedLoopFinishesWithTheLanesThatAreLeft(Device device) {
        assertSameResult(
                device,
                """
                int sum = 0, i = l;
                for (; i < n - 3; i += m) sum = 3 * sum + in[i];
                for (int j = n - 1 - l; j >= 5; j -= m) sum += in[j] * j;
                for (uint j = l - 4; j < n; j += 333) sum ^= in[j];
                if (g >= 5 && g < n / 7) sum += in[2 * g];
                out[g] = sum + i;\
                """);
    }

    @OnEveryWidth
    void aBoundDoesNotHoldForLanesThatWrapPastIt(Device device) {
        assertSameResult(
                device,
                """
                if ((int)(INT_MAX - 1003u + n + l) > n) out[g] = in[g];
                if ((uint)(l - 3) < UINT_MAX - n) out[g] += 5;
                if ((size_t)(l - 3) < n) out[g] += in[l - 3];\
                """);
    }

    @OnEveryWidth
    void aRegionEndsOnlyWhenNoLaterWorkItemHasWork(Device device) {
        assertSameResult(
                device,
                """
                int own = in[g];
                tile[l] = own;
                for (int s = m / 2; s > n - 1000; s /= 2) {
                    barrier(CLK_LOCAL_MEM_FENCE);
                    if (l < s) tile[l] += tile[l + s];
                    barrier(CLK_LOCAL_MEM_FENCE);
                    if (l >= s) tile[l] ^= s;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    if (l == 0 || l == m - s) tile[l]++;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    if (l < s) tile[l] *= 3;
                    own += s;
                }
                barrier(CLK_LOCAL_MEM_FENCE);
                if (l == 0) tile[m - 1] = 1;
                barrier(CLK_LOCAL_MEM_FENCE);
                out[g] = tile[l] + own;\
                """);
    }

    @OnEveryWidth
    void aLoopThatEndsInABarrierCarriesItsSums(Device device) {
        assertSameResult(
                device,
                """
                int a = l, b = in[g];
                for (int i = 0; i < n / 300; i++) {
                    tile[l] = a + in[i * m + l];
                    barrier(CLK_LOCAL_MEM_FENCE);
                    int next = b + tile[m - 1 - l];
                    b = a;
                    a = next;
                    barrier(CLK_LOCAL_MEM_FENCE);
                }
                // No work-item comes to this barrier, so they need not all come to its loop.
                if (l < 20) for (int i = 1000; i < n; i++) {
                    tile[l] += a;
                    barrier(CLK_LOCAL_MEM_FENCE);
                }
                barrier(CLK_LOCAL_MEM_FENCE);
                out[g] = 3 * a + b + tile[0];\
                """);
    }

    @OnEveryWidth
    void anEndlessLoopOfBarriersStops(Device device) {
        Kernel kernel =
                build(device, "while (n > 0) { tile[l]++; barrier(CLK_LOCAL_MEM_FENCE); }")
                        .withTimeout(Duration.ofMillis(50));
        assertThrows(LaunchException.class, () -> run(device, kernel, 100, 100));
    }

    @OnEveryWidth
    void anUnrolledSumKeepsItsOrderBetweenChecks(Device device) {
        assertSameResult(
                device,
                """
                float sum = 0;
                #pragma unroll
                for (int i = 0; i < 12; i++) sum = fma(sum, 0.75f, in[n / 100 * i + l]);
                out[g] = as_int(sum);\
                """);
    }

    @OnEveryWidth
    void anUnmaskedCopyNamesItsBadAccess(Device device) {
        assertSameFault(device, "for (int i = l; i <= n; i += m) out[g] += in[i];");
        assertSameFault(device, "if (l < n - 1) out[g] = in[l + n - 63];");
    }

    @OnEveryWidth
    void anIndexOnePastItsArrayIsReported(Device device) {
        for (String access :
                List.of(
                        "tile[l + 1] = 1;",
                        "if (l < 2) tile[l - 1] = 1;",
                        "local int few[4]; if (l <= 4) few[l] = 1; out[g] = few[0];",
                        "int own[4] = {n}; for (int i = 0; i < n; i++) own[i & 3]++; if (l < 5) out[g] = own[l];",
                        "if (l < m / 2) { tile[2 * l + 1] = 1; tile[2 * l + 2] = 2; }"))
            assertSameFault(device, access);
    }

    /** Indices and guards near the ends of an array: a wrong proof would hide a fault. */
    @Test
    void aGuardedIndexFailsJustWhereItDoesOnDebug() {
        List<String> indices =
                List.of(
                        "l + C",
                        "l - C",
                        "2 * l + C",
                        "m - l - C",
                        "l / 2 + 8 * C",
                        "(uint)(l - C) % (m + 1)",
                        "(l - C) % m",
                        "l ^ C",
                        "min(l + C, m)",
                        "max(l - C, -1)",
                        "(uchar)(l - C)",
                        "(in[g] & 15) * C");
        List<String> guards =
                List.of(
                        "true",
                        "l < m - C",
                        "l <= m - C",
                        "l >= C",
                        "l > C && l < m / 2",
                        "(uint)(l - C) < 9",
                        "l == C",
                        "l != 0",
                        "l < C || l == m - 1");
        var random = new Random(1);
        int faults = 0;
        int kernels = 50;
        try (Device debug = Device.open("debug");
                Device cpu = Device.open("cpu")) {
            for (int i = 0; i < kernels; i++) {
                String body =
                        "tile[l] = in[g]; barrier(CLK_LOCAL_MEM_FENCE); if (%s) out[g] = tile[%s];"
                                .formatted(among(guards, random), among(indices, random));
                int size = 4 * random.nextInt(2, 18);
                int[] expected = resultOrNull(debug, body, size);
                assertArrayEquals(
                        expected, resultOrNull(cpu, body, size), body + " in groups of " + size);
                if (expected == null) faults++;
            }
        }
        assertTrue(faults > 0 && faults < kernels, faults + " faults");
    }

    private static String among(List<String> forms, Random random) {
        return forms.get(random.nextInt(forms.size()))
                .replaceAll("\\bC\\b", Integer.toString(random.nextInt(5)));
    }

    private static int[] resultOrNull(Device device, String body, int size) {
        try {
            return run(device, build(device, body), size, size);
        } catch (LaunchException outOfBounds) {
            return null;
        }
    }

    @OnEveryWidth
    void aLocalArgumentThatShrinksIsCheckedAgain(Device device) {
        Kernel kernel = build(device, "tile[l] = l; out[g] = tile[l];");
        assertEquals(63, run(device, kernel, 64, 64)[63]);
        assertThrows(LaunchException.class, () -> run(device, kernel, 64, 63));
        assertEquals(63, run(device, kernel, 64, 64)[63]);
    }

    @Test
    void onlyAnIndexThatNothingBoundsIsChecked(@TempDir Path folder) throws IOException {
        String limit = "call i64 @llvm.usub.sat";
        assertEquals(0, count(folder, "vector", limit, "tile[m - 1 - l] = tile[n & 63];"));
        assertEquals(0, count(folder, "vector", limit, "if (l > 0) tile[l - 1] = 1;"));
        assertEquals(1, count(folder, "vector", limit, "tile[(n + 24) & 127] = 1;"));
    }

    @Test
    void onlyCodeThatWholeVectorsMayRunIsCopied(@TempDir Path folder) throws IOException {
        assertEquals(2, count(folder, "scalar", "store", "if (l < n - 1) out[g] = 1;"));
        assertEquals(
                2,
                count(folder, "scalar", "store", "for (int i = l; i < n - 1; i += m) out[i] = 1;"));
        assertEquals(1, count(folder, "scalar", "store", "if (l < 7) out[g] = 1;"));
        assertEquals(1, count(folder, "scalar", "store", "if (in[g] < n) out[g] = 1;"));
    }

    @Test
    void aTreeIsUnrolledWhereAnotherLoopOfItsSizeIsNot(@TempDir Path folder) throws IOException {
        String body =
                " { int sum = 0; for (int i = 0; i < 8; i++) sum += in[i * s + l]; out[g] += sum; barrier(CLK_GLOBAL_MEM_FENCE); }";
        assertEquals(6, count(folder, "scalar", "store", "for (int s = 1; s < m; s *= 2)" + body));
        assertEquals(1, count(folder, "scalar", "store", "for (int s = 1; s < 7; s++)" + body));
    }

    /** How many lines of a kernel's IR, in its scalar or its vector form, have some text. */
    private static long count(Path folder, String form, String text, String body)
            throws IOException {
        try (Device device = Device.open("cpu:lanes=8,cache=0,dump=" + folder)) {
            run(device, build(device, body), 64, 64);
        }
        return Files.readAllLines(folder.resolve("k." + form + ".ll")).stream()
                .filter(line -> line.contains(text))
                .count();
    }

    private static void assertSameResult(Device device, String body) {
        try (Device debug = Device.open("debug")) {
            for (int size : new int[] {8, 64, 100})
                assertArrayEquals(
                        run(debug, build(debug, body), size, size),
                        run(device, build(device, body), size, size),
                        "groups of " + size);
        }
    }

    private static void assertSameFault(Device device, String body) {
        try (Device debug = Device.open("debug")) {
            assertEquals(faultOn(debug, body), faultOn(device, body));
        }
    }

    /** Only the first group runs the body, so that the same work-item fails on every device. */
    private static String faultOn(Device device, String body) {
        Kernel kernel = build(device, "if (get_group_id(0) > 0) return;\n" + body);
        return assertThrows(LaunchException.class, () -> run(device, kernel, 64, 64)).getMessage();
    }

    private static int[] run(Device device, Kernel kernel, int size, int tile) {
        Buffer out = device.buffer(new int[INPUT.length]);
        kernel.run(
                Range.of(GROUPS * size).withLocal(size),
                device.buffer(INPUT),
                out,
                Local.bytes(4L * tile),
                INPUT.length);
        return out.toIntArray();
    }

    private static Kernel build(Device device, String body) {
        return device.build(
                        """
                        kernel void k(global const int *in, global int *out, local int *tile, int n) {
                        int g = get_global_id(0), l = get_local_id(0), m = get_local_size(0);
                        """
                                + body
                                + "\n}",
                        "-cl-std=CL3.0")
                .kernel("k");
    }
}
