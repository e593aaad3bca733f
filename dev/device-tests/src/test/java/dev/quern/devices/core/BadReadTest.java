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

import java.util.ArrayList;
import java.util.List;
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
