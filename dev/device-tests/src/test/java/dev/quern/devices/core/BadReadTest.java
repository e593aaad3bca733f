package dev.quern.devices.core;

import static dev.quern.devices.Fixtures.assertFails;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.core.KernelArgument;
import dev.quern.runtime.core.LaunchOptions;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Bug;
import dev.quern.runtime.spi.KernelFault;
import dev.quern.runtime.spi.NdRange;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Launches that tolerate bad reads. */
class BadReadTest {
    private static int[] ints(int count, IntUnaryOperator value) {
        return IntStream.range(0, count).map(value).toArray();
    }

    /** An element of 1, 2, 3 and so on up to {@code length}, as a tolerant read gives it. */
    private static int at(int index, int length) {
        return index >= 0 && index < length ? index + 1 : 0;
    }

    private static MemoryView counting(Tolerant t, int length) {
        return t.rig.ints(ints(length, i -> i + 1));
    }

    /** A row may not be run again once it has stored, though a later one of its chunk must be. */
    @ParameterizedTest
    @ValueSource(ints = {16, 19})
    void rowsThatRunTogetherAreEachRunOnce(int height) {
        int length = 40 + height - 3;
        for (String sum : List.of("{ %s }", "if (y > 1) { %s }", "if (in[y] > 2) { %s }")) {
            try (var t = new Tolerant("cpu:rows=4")) {
                String loop =
                        "int s = 0; for (int k = 0; k < n; k++) s += in[y + k]; out[y * 32 + x] += s;";
                t.build(
                        "kernel void k(global int *in, global int *out, int n) {"
                                + "int x = get_global_id(0), y = get_global_id(1);"
                                + sum.formatted(loop)
                                + "}");
                MemoryView out = t.rig.ints(new int[32 * height]);
                t.run(NdRange.of(32, height), counting(t, length), out, 40);
                int firstRow = sum.startsWith("if") ? 2 : 0;
                assertArrayEquals(
                        ints(
                                32 * height,
                                i ->
                                        i / 32 < firstRow
                                                ? 0
                                                : IntStream.range(0, 40)
                                                        .map(k -> at(i / 32 + k, length))
                                                        .sum()),
                        t.rig.read(out));
                assertEquals(List.of(1), t.lines());
            }
        }
    }

    /** The first bad read comes in a later column of groups, while its panel is being filled. */
    @ParameterizedTest
    @ValueSource(strings = {"cpu:rows=4,lanes=8,threads=1", "cpu:rows=2,threads=2"})
    void aPanelHoldsZerosForBadReads(String device) {
        try (var t = new Tolerant(device)) {
            t.build(
                    """
                    kernel void k(global int *in, global int *out, int n) {
                        int x = get_global_id(0), y = get_global_id(1), sum = 0;
                        for (int k = 0; k < n; k++) sum += y * in[x * n + k];
                        out[y * 96 + x] += sum;
                    }
                    """);
            int length = 70 * 70 + 9;
            MemoryView out = t.rig.ints(new int[96 * 200]);
            for (int i = 0; i < 2; i++) t.run(NdRange.of(96, 200), counting(t, length), out, 70);
            assertArrayEquals(
                    ints(
                            96 * 200,
                            i ->
                                    2
                                            * (i / 96)
                                            * IntStream.range(0, 70)
                                                    .map(k -> at(i % 96 * 70 + k, length))
                                                    .sum()),
                    t.rig.read(out));
            assertEquals(List.of(3), t.lines());
        }
    }

    @OnEveryDevice(everyWidth = true)
    void eachLineIsReportedOnceWithItsBufferAndOffset(String device) {
        try (var t = new Tolerant(device)) {
            t.build(
                    """
                    kernel void k(global int *in, global int *out) {
                        int i = get_global_id(0);
                        int left = in[i - 1];
                        int middle = in[i];
                        out[i] += left + 100 * middle + 10000 * in[i + 1];
                    }
                    """);
            MemoryView in = counting(t, 70);
            MemoryView out = t.rig.ints(new int[70]);
            for (int i = 0; i < 3; i++) t.run(NdRange.of(70), in, out);
            assertArrayEquals(
                    ints(70, i -> 3 * (at(i - 1, 70) + 100 * at(i, 70) + 10000 * at(i + 1, 70))),
                    t.rig.read(out));
            assertEquals(List.of(3, 5), t.lines());
            for (KernelFault read : t.reads) {
                assertEquals("in", read.access().name());
                assertEquals(read.location().line() == 3 ? -4 : 280, read.access().offset());
                assertTrue(read.getMessage().endsWith("reads as zero"), read.getMessage());
            }

            t.options = LaunchOptions.printingTo(_ -> {});
            assertFails(KernelFault.class, () -> t.run(NdRange.of(70), in, out), "reads 4 bytes");
        }
    }

    @OnEveryDevice(everyWidth = true)
    void stridesPatternsTablesAndSumsKeepWhatIsInside(String device) {
        try (var t = new Tolerant(device)) {
            t.build(
                    """
                    kernel void k(global int *in, global int *out, int n) {
                        int i = get_global_id(0);
                        out[i] = i % 3 ? in[5 * i - 9] : 0;
                        out[64 + i] = in[50 + i / 2];
                        out[128 + i] = in[i / 2 * 9 + i % 2];
                        out[192 + i] = (in + 60)[i * i & 15];
                        int4 sum = 0;
                        for (int j = 0; j < n - 90; j++) sum += vload4(i / 4 + j, in);
                        out[256 + i] = sum.x + 100 * sum.y + 10000 * (sum.z + sum.w);
                    }
                    """);
            MemoryView out = t.rig.ints(new int[320]);
            t.run(NdRange.of(64), counting(t, 67), out, 93);
            int[] weights = {1, 100, 10000, 10000};
            List<IntUnaryOperator> rows =
                    List.of(
                            i -> i % 3 != 0 ? at(5 * i - 9, 67) : 0,
                            i -> at(50 + i / 2, 67),
                            i -> at(i / 2 * 9 + i % 2, 67),
                            i -> at(60 + (i * i & 15), 67),
                            i ->
                                    IntStream.range(0, 12)
                                            .map(j -> weights[j % 4] * at(i / 4 * 4 + j, 67))
                                            .sum());
            assertArrayEquals(ints(320, i -> rows.get(i / 64).applyAsInt(i % 64)), t.rig.read(out));
            assertEquals(List.of(3, 4, 5, 6, 8), t.lines());
        }
    }

    @OnEveryDevice(everyWidth = true)
    void everyKindOfMemoryKeepsWhatIsInside(String device) {
        try (var t = new Tolerant(device)) {
            t.build(
                    """
                    typedef struct { int a[5]; } Five;
                    constant int table[6] = {1, 2, 3, 4, 5, 6};
                    __attribute__((noinline)) int get(int *p, int i) { return p[i]; }
                    int sum(int4 v) { return v.x + 10 * v.y + 100 * v.z + 1000 * v.w; }
                    kernel void k(global int *in, global int *none, global int *out) {
                        int i = get_global_id(0), n = i - 4, own[6];
                        local int tile[6], copied[16];
                        for (int j = 0; j < 6; j++) own[j] = in[j];
                        if (i < 6) tile[i] = in[i];
                        event_t done = async_work_group_copy(copied, in - 4, 16, 0);
                        wait_group_events(1, &done);
                        barrier(CLK_LOCAL_MEM_FENCE);
                        out[i] = table[n];
                        out[16 + i] = tile[n];
                        out[32 + i] = own[n];
                        out[48 + i] = get(own, n);
                        out[64 + i] = copied[i];
                        out[80 + i] = ((volatile global int *)in)[n];
                        Five five = *(global Five *)(in + n - 2);
                        out[96 + i] = five.a[2 + in[0] / 2];
                        out[112 + i] = sum(vload4(0, in + n));
                        out[128 + i] = sum(vload4(0, tile + n));
                        out[144 + i] = sum(vload4(0, own + n));
                        out[160 + i] = sum(((global int4 *)in)[n]);
                        out[176 + i] = none[i] + in[(long)(i + 1) << 44] + *(global int *)(0x7654321000000000 + 4 * i);
                    }
                    """);
            MemoryView out = t.rig.ints(ints(192, _ -> -1));
            t.run(
                    NdRange.of(16).withLocal(16),
                    counting(t, 6),
                    new KernelArgument.Plain(new Argument.Null()),
                    out);
            IntUnaryOperator sum =
                    n -> at(n, 6) + 10 * at(n + 1, 6) + 100 * at(n + 2, 6) + 1000 * at(n + 3, 6);
            assertArrayEquals(
                    ints(
                            192,
                            i ->
                                    switch (i / 16) {
                                        case 7, 8, 9 -> sum.applyAsInt(i % 16 - 4);
                                        case 10 -> sum.applyAsInt(4 * (i % 16 - 4));
                                        case 11 -> 0;
                                        default -> at(i % 16 - 4, 6);
                                    }),
                    t.rig.read(out));
            assertEquals(List.of(3, 10, 13, 14, 15, 18, 19, 21, 22, 23, 24, 25), t.lines());
        }
    }

    @OnEveryDevice(everyWidth = true)
    void aBadWriteOrAtomicStillFails(String device) {
        try (var t = new Tolerant(device)) {
            for (String write : List.of("a[i + 1] = x", "atomic_add(a + i + 1, x)")) {
                t.build(
                        "kernel void k(global int *in, global int *a) {\n"
                                + "int i = get_global_id(0), x = in[i];\n"
                                + write
                                + "; }");
                MemoryView whole = t.rig.ints(ints(128, _ -> 7));
                KernelFault fault =
                        assertThrows(
                                KernelFault.class,
                                () -> t.run(NdRange.of(64), counting(t, 1), whole.slice(0, 256)));
                assertTrue(fault.access().isWrite(), fault.getMessage());
                assertEquals(3, fault.location().line());
                assertEquals(7, t.rig.read(whole)[64]);
            }
        }
    }

    @OnEveryDevice(everyWidth = true)
    void nothingIsDoneTwiceAroundABadRead(String device) {
        List<String> bodies =
                List.of(
                        "int x = in[i + 1]; a[i] += x;",
                        "a[i] += 1; a[i] += in[i + a[i] - 5] - 1;",
                        "atomic_inc(a + i); atomic_add(a + i, in[i + 1] - 1);",
                        "if (i & 1) a[i] += i + 2; else a[i] += in[i + 1]; if (i == 4095) a[i] -= 4097;",
                        "for (int j = 0; j < 2; j++) a[i] += j * in[i + j];",
                        "local int t[64]; t[l] = in[i + 1]; barrier(1); a[i ^ 1] += t[l ^ 1];",
                        "local int t[64]; t[l] = 1; barrier(1); a[i] += in[i + t[l ^ 1]];",
                        "a[i] += 1; barrier(2); a[i] += in[i + 1] - 1;");
        try (var t = new Tolerant(device)) {
            MemoryView in = counting(t, 4096);
            for (String body : bodies) {
                t.build(
                        "kernel void k(global int *in, global int *a) {"
                                + " int i = get_global_id(0), l = get_local_id(0); "
                                + body
                                + " }");
                MemoryView a = t.rig.ints(ints(4096, _ -> 5));
                t.run(NdRange.of(4096).withLocal(64), in, a);
                assertArrayEquals(ints(4096, i -> 5 + at(i + 1, 4096)), t.rig.read(a), body);
            }
        }
    }

    @OnEveryDevice(
            notOnVulkan = "its barriers must be reached by all, and it has no order of groups")
    void aBadReadKeepsCountsWaitsAndEarlyReturns(String device) {
        Map<String, IntUnaryOperator> bodies =
                Map.of(
                        "atomic_inc(a + (in[i + 1] == 0));",
                        i -> i == 0 ? 65535 : i == 1 ? 1 : 0,
                        "if (l < 32) { a[i] += 1; return; } int x = in[i + 1]; barrier(1); a[i] += x;",
                        i -> i % 64 < 32 ? 1 : at(i + 1, 65536),
                        "int x = in[i - 1]; if (i > 0) while (!atomic_or(a + i - 1, 0)); atomic_xchg(a + i, x + 1);",
                        i -> i + 1);
        try (var t = new Tolerant(device)) {
            MemoryView in = counting(t, 65536);
            bodies.forEach((body, expected) -> {
                t.build(
                        "kernel void k(global int *in, global int *a) {"
                                + " int i = get_global_id(0), l = get_local_id(0); "
                                + body
                                + " }");
                int size = body.startsWith("atomic_inc") ? 2 : 65536;
                MemoryView a = t.rig.ints(new int[size]);
                t.run(NdRange.of(65536).withLocal(64), in, a);
                assertArrayEquals(ints(size, expected), t.rig.read(a), body);
            });
        }
    }

    @OnEveryDevice(everyWidth = true)
    void aParameterHasOnlyTheRoomOfItsSmallestArgument(String device) {
        try (var t = new Tolerant(device)) {
            t.build(
                    """
                    __attribute__((noinline)) int second(int *p) { return p[1]; }
                    __attribute__((noinline)) int third(int *p) { return second(p + 1); }
                    __attribute__((noinline)) int before(int *p) { return p[-1]; }
                    kernel void k(global int *a) {
                        int i = get_global_id(0), three[3] = {i, i, i}, two[2] = {7, 7}, next[2] = {9, 9};
                        a[i] = third(three) + third(two) + before(next);
                    }
                    """);
            MemoryView a = t.rig.ints(new int[40]);
            t.run(NdRange.of(40), a);
            assertArrayEquals(ints(40, i -> i), t.rig.read(a));
            assertEquals(List.of(1, 3), t.lines());
        }
    }

    @Test
    void kernelsThatCanRestartKeepTheirMachineCode(@TempDir Path dump) throws IOException {
        List<String> bodies =
                List.of(
                        "a[i] += 2 * in[i];",
                        "for (int j = 0; j < n; j++) a[i * n + j] = in[i * n + j];",
                        "local int t[64]; int s = 0; for (int j = 0; j < n; j++) { t[l] = in[i + j]; barrier(1); s += t[63 - l]; barrier(1); } a[i] = s;");
        try (var t = new Tolerant("cpu:cache=0,dump=" + dump)) {
            MemoryView in = counting(t, 64 * 100);
            MemoryView a = counting(t, 64 * 100);
            List<LaunchOptions> modes = List.of(LaunchOptions.printingTo(_ -> {}), t.options);
            for (String body : bodies) {
                t.build(
                        "kernel void k(global int *in, global int *a, int n) {"
                                + " int i = get_global_id(0), l = get_local_id(0); "
                                + body
                                + " }");
                var assembly = new ArrayList<String>();
                for (LaunchOptions mode : modes) {
                    t.options = mode;
                    t.run(NdRange.of(64).withLocal(64), in, a, 100);
                    assembly.add(Files.readString(dump.resolve("k.s")));
                    Files.delete(dump.resolve("k.s"));
                }
                assertEquals(assembly.getFirst(), assembly.getLast(), body);
            }
        }
    }

    @OnEveryDevice
    void launchesInABatchReportToo(String device) {
        try (var t = new Tolerant(device)) {
            t.build(
                    """
                    kernel void k(global int *a, global int *in) {
                        int i = get_global_id(1) * 300 + get_global_id(0);
                        a[i] += in[i];
                    }
                    """);
            MemoryView a = t.rig.ints(new int[90000]);
            MemoryView in = counting(t, 50001);
            for (int i = 0; i < 5; i++) t.rig.queue.enqueue(t.launch(NdRange.of(300, 300), a, in));
            assertArrayEquals(ints(90000, i -> 5 * at(i, 50001)), t.rig.read(a));
            assertEquals(List.of(3), t.lines());
        }
    }

    @OnEveryDevice
    void aSearchThatLeavesItsBufferFails(String device) {
        try (var t = new Tolerant(device)) {
            t.build(
                    "kernel void k(global int *a) { long i = 0; while (a[i] == 0) i++; a[0] = i; }");
            MemoryView a = t.rig.ints(0, 0, 0);
            String message =
                    assertThrows(KernelFault.class, () -> t.run(NdRange.of(1), a)).getMessage();
            // A Vulkan driver's cap on loops may come first.
            assertTrue(
                    message.contains("may never stop") || message.contains("iterations in all"),
                    message);
        }
    }

    @Test
    void bugChecksFindTheReadAndFailOnlyTheWrite() {
        try (var t = new Tolerant("debug")) {
            var bugs = new ArrayList<Bug>();
            t.options = t.options.reportingBugs(bugs::add);
            t.build(
                    """
                    typedef struct { int a[4]; } Four;
                    kernel void k(global int *in, global int *out, int to) {
                        vstore4(vload4(0, in), 0, out);
                        Four four = *(global Four *)(in - 1);
                        *(global Four *)(out + to) = four;
                    }
                    """);
            MemoryView out = t.rig.ints(ints(8, _ -> -1));
            t.run(NdRange.of(1), counting(t, 2), out, 4);
            assertArrayEquals(new int[] {1, 2, 0, 0, 0, 1, 2, 0}, t.rig.read(out));
            assertEquals(List.of(3, 4), t.lines());
            assertEquals(
                    List.of(Bug.Kind.OUT_OF_BOUNDS, Bug.Kind.OUT_OF_BOUNDS),
                    bugs.stream().map(Bug::kind).toList());

            assertFails(
                    KernelFault.class,
                    () -> t.run(NdRange.of(1), counting(t, 2), out, 5),
                    "writes 16 bytes");
            assertEquals(5, bugs.size());
        }
    }
}
