package dev.quern.devices.safety;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.BadAccess;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Local;
import dev.quern.runtime.Range;
import dev.quern.runtime.WorkItem;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;

/** Bad accesses are reported as on the debug device, which is the reference. */
class BadAccessTest {
    private static final String HELPERS =
            """
            constant int first[4] = {1, 2, 3, 4}, second[4] = {5, 6, 7, 8};
            __attribute__((noinline)) int get(const int *p, long i) { return p[i]; }
            __attribute__((noinline)) void put(global int *p, long i) { p[i] = 1; }
            __attribute__((noinline)) uint steps(uint n) {
                uint count = 0;
                for (; n != 1; count++) n = n % 2 ? 3 * n + 1 : n / 2;
                return count;
            }
            kernel void k(global int *a, global int *b, local int *shared, long i) {
                int id = get_global_id(0);
            """;

    private static final long[] FAR = {
        -1, 1L << 30, 1L << 31, -(1L << 32), 1L << 32, 1L << 40,
    };

    @AutoClose private final Device debug = Device.open("debug");

    private static Kernel kernel(Device device, String body) {
        return device.build(HELPERS + body + "\n}", "-cl-std=CL3.0").kernel("k");
    }

    private static void run(Kernel kernel, Range range, long index) {
        Device device = kernel.program().device();
        kernel.run(range, device.allocate(16), device.allocate(16), Local.bytes(16), index);
    }

    private static LaunchException fault(Kernel kernel, Range range, long index) {
        return assertThrows(LaunchException.class, () -> run(kernel, range, index));
    }

    /** The calls follow it, and only debug can tell apart those of a function that stays a call. */
    private static String headline(LaunchException fault) {
        return fault.getMessage().lines().findFirst().orElseThrow();
    }

    /** Each body is right for the indices 0 to 3 alone. */
    @OnEveryDevice
    void theReportIsTheReferences(Device device) {
        List<String> bodies =
                List.of(
                        "b[0] = a[i];",
                        "a[i] = 1;",
                        "atomic_inc(a + i);",
                        "put(b, 0); put(a, i);",
                        "(a[0] ? a : b)[i] = 1;",
                        "shared[i] = 1; barrier(CLK_LOCAL_MEM_FENCE); a[0] = shared[a[1]];",
                        "local int tile[4]; tile[a[0]] = 1; barrier(CLK_LOCAL_MEM_FENCE); a[0] = tile[i];",
                        "a[0] = first[i];",
                        "a[0] = (a[1] ? second : first)[i];",
                        "int x[4] = {1}, y[4] = {2}; a[0] = get(y, 0) + get(x, i) + get(y, 1);",
                        "int x[4] = {1}, y[4] = {2}; int *both[] = {x, y}; a[0] = both[a[1]][i];",
                        "global int *both[] = {a + i, b}; *both[a[1]] = 1;",
                        "global int *p = a; for (long n = 0; n < 1 + a[0]; n++) { p += i; b[0] += *p; }");
        for (String body : bodies) {
            Kernel checked = kernel(device, body);
            Kernel reference = kernel(debug, body);
            run(checked, Range.of(1), 0);
            run(checked, Range.of(1), 3);
            assertEquals(
                    headline(fault(reference, Range.of(1), 4)),
                    headline(fault(checked, Range.of(1), 4)));
            for (long index : FAR) {
                assertEquals(
                        fault(reference, Range.of(1), index).badAccess(),
                        fault(checked, Range.of(1), index).badAccess());
            }
        }
    }

    @OnEveryDevice
    void boundsAreExactToTheByte(Device device) {
        String source = "kernel void k(global uchar *p) { p[get_global_id(0)] = 9; }";
        Kernel kernel = device.build(source).kernel("k");
        Buffer five = device.allocate(5);
        kernel.run(Range.of(5), five);
        assertEquals(
                new BadAccess(BadAccess.Target.ARGUMENT, "p", 5, 5, 1, true, new WorkItem(5, 0, 0)),
                assertThrows(LaunchException.class, () -> kernel.run(Range.of(6), five))
                        .badAccess());
    }

    @OnEveryDevice
    void theWorkItemIsNamedInEveryDimension(Device device) {
        String body =
                "a[id == 107 && get_global_id(1) == 25 && get_global_id(2) == 3 ? i : 0] = 1;";
        Range range = Range.of(9, 7, 5).withOffset(100, 20, 1);
        assertEquals(
                new WorkItem(107, 25, 3),
                fault(kernel(device, body), range, 4).badAccess().workItem());
    }

    @OnEveryDevice
    void overlappingViewsHaveBoundsOfTheirOwn(Device device) {
        MemorySegment all = MemorySegment.ofArray(new int[6]);
        Buffer a = device.buffer(all.asSlice(8, 16));
        Buffer b = device.buffer(all.asSlice(0, 16));
        Kernel direct = kernel(device, "a[i] = b[0];");
        direct.run(Range.of(1), a, b, Local.bytes(4), 3L);
        var fault =
                assertThrows(
                        LaunchException.class,
                        () -> direct.run(Range.of(1), a, b, Local.bytes(4), -1L));
        assertEquals(
                new BadAccess(
                        BadAccess.Target.ARGUMENT, "a", 16, -4, 4, true, new WorkItem(0, 0, 0)),
                fault.badAccess());

        Kernel stored = kernel(device, "global int *both[] = {a, b}; both[id][i] = 7;");
        stored.run(Range.of(2), a, b, Local.bytes(4), 0L);
        stored.run(Range.of(2), a, b, Local.bytes(4), 3L);
        assertArrayEquals(new int[] {7, 0, 7, 7, 0, 7}, all.toArray(ValueLayout.JAVA_INT));
    }

    @OnEveryDevice
    void aBadWriteIsNotMade(Device device) {
        Buffer a = device.allocate(16);
        Kernel kernel = kernel(device, "a[i] = 1;");
        assertThrows(
                LaunchException.class,
                () -> kernel.run(Range.of(1), a, a, Local.bytes(4), 1L << 30));
        assertArrayEquals(new int[4], a.toIntArray());
    }

    @Test
    @Lavapipe.Tested
    void onVulkanAMisalignedAccessIsRefusedRatherThanRounded() {
        try (Device device = Device.open(Lavapipe.device())) {

            Kernel bytes = kernel(device, "b[0] = *(global int *)((global char *)a + i);");
            run(bytes, Range.of(1), 4);
            assertTrue(fault(bytes, Range.of(1), 2).getMessage().contains("misaligned"));
        }
    }

    @OnEveryDevice
    void programScopeVariablesHaveTheirOwnBounds(Device device) {
        String source =
                """
                global int counts[4], after[4];
                kernel void add(int i) { counts[i] = 1; }
                kernel void read(global int *out) { *out = after[0]; }
                """;
        var program = device.build(source, "-cl-std=CL2.0");
        var fault =
                assertThrows(
                        LaunchException.class, () -> program.kernel("add").run(Range.of(1), 4));
        assertEquals("counts", fault.badAccess().name());
        Buffer out = device.buffer(new int[] {9});
        program.kernel("read").run(Range.of(1), out);
        assertArrayEquals(new int[1], out.toIntArray());
    }

    /** Each would go on for ever with the zeros that a driver gives for a bad read. */
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    @OnEveryDevice
    void aLoopThatAFaultKeepsGoingEnds(Device device) {
        List<String> bodies =
                List.of(
                        "while (a[i] != 7) i++; b[0] = i;",
                        "b[0] = steps(a[i]);",
                        "int x[4] = {0}; while (get(x, i) != 7) i++; b[0] = i;",
                        "for (;;) { if (id % 2) { if (a[i++]) break; } else if (a[i += 2] > 1) break; } b[0] = i;",
                        """
                        do {
                            barrier(CLK_LOCAL_MEM_FENCE);
                            if (id == 0) shared[0] = a[i];
                            barrier(CLK_LOCAL_MEM_FENCE);
                        } while (!shared[0]);
                        """,
                        "if (id == 0) atomic_xchg(b, a[i]); while (!atomic_or(b, 0));");
        for (String body : bodies) {
            LaunchException fault = fault(kernel(device, body), Range.of(16).withLocal(16), 4);
            assertEquals(LaunchException.Kind.BAD_ACCESS, fault.kind(), fault::getMessage);
        }
    }

    @Test
    @Lavapipe.Tested
    void onVulkanWithoutChecksNothingIsReported() {
        try (Device device = Device.open(Lavapipe.device())) {
            Kernel kernel = kernel(device, "b[0] = 1; b[1] = a[i];");
            Buffer b = device.allocate(16);
            kernel.withoutBoundsChecks()
                    .run(Range.of(1), device.allocate(16), b, Local.bytes(4), 64L);
            assertEquals(1, b.toIntArray()[0]);
            assertEquals(LaunchException.Kind.BAD_ACCESS, fault(kernel, Range.of(1), 64).kind());
        }
    }

    @Test
    @Lavapipe.Tested
    void onVulkanNarrowPointersAreCheckedToo() {
        try (Device narrow = Device.open(Lavapipe.device("flags=-arch=spir"))) {
            Kernel kernel =
                    kernel(narrow, "int x[4] = {1}, y[4] = {2}; a[0] = get(y, 0) + get(x, i);");
            run(kernel, Range.of(1), 3);
            assertEquals(-4, fault(kernel, Range.of(1), -1).badAccess().offset());
        }
    }
}
