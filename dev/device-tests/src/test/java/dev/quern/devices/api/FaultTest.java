package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.assertFails;
import static dev.quern.devices.Fixtures.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.BadAccess;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Local;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.runtime.WorkItem;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.stream.IntStream;

class FaultTest {
    private static LaunchException fault(Kernel kernel, Range range, Object... arguments) {
        return assertThrows(LaunchException.class, () -> kernel.run(range, arguments));
    }

    @OnEveryDevice
    void aBadAccessIsDescribedAndTheDeviceGoesOn(Device device) {
        String source =
                """
                kernel void copy(global int *to, const global int *from) {
                    int value = from[get_global_id(0)];
                    to[get_global_id(0)] = value;
                }
                """;
        Kernel copy = kernel(device, source);
        Buffer to = device.allocate(4 * 40);
        Buffer from = device.buffer(IntStream.range(0, 41).toArray());
        LaunchException fault = fault(copy, Range.of(41), to, from);
        var item = new WorkItem(40, 0, 0);
        assertEquals(
                new BadAccess(BadAccess.Target.ARGUMENT, "to", 160, 160, 4, true, item),
                fault.badAccess());
        assertEquals("copy", fault.kernel());
        assertEquals(3, fault.location().line());
        assertTrue(fault.getMessage().contains("writes 4 bytes at offset 160 of argument 'to'"));
        copy.run(Range.of(40), to, from);
        assertArrayEquals(IntStream.range(0, 40).toArray(), to.toIntArray());
    }

    @OnEveryDevice
    void everyKindOfVariableIsChecked(Device device) {
        String source =
                """
                constant int table[4] = {1, 2, 3, 4};
                kernel void k(global int *out, int3 at) {
                    local int tile[4];
                    int own[4];
                    for (int i = 0; i < 4; i++) own[i] = tile[i] = out[0];
                    barrier(CLK_LOCAL_MEM_FENCE);
                    *out = table[at.x] + tile[at.y] + own[at.z];
                }
                """;
        Kernel kernel = kernel(device, source);
        Buffer out = device.allocate(4);
        List<String> names = List.of("table", "tile", "own");
        for (int i = 0; i < names.size(); i++) {
            var at = new int[3];
            at[i] = -1;
            BadAccess access = fault(kernel, Range.of(1), out, at).badAccess();
            assertEquals(names.get(i), access.name());
            assertEquals(-4, access.offset());
            assertFalse(access.isWrite());
        }
    }

    @OnEveryDevice
    void nullWildAndFarPointersAreCaught(Device device) {
        String source =
                """
                kernel void at(global int *p, global int *neighbour, long i) { p[i] = 1; }
                kernel void wild(ulong address) { *(global int *)address = 1; }
                """;
        Program program = device.build(source);
        Buffer first = device.allocate(4);
        Buffer second = device.allocate(4);
        BadAccess access = fault(program.kernel("at"), Range.of(1), null, second, 0L).badAccess();
        assertEquals("p", access.name());
        assertEquals(BadAccess.Target.NULL, access.target());
        assertEquals(
                "p",
                fault(program.kernel("at"), Range.of(1), first, second, 1L << 46)
                        .badAccess()
                        .name());
        assertArrayEquals(new int[1], second.toIntArray());
        LaunchException wild = fault(program.kernel("wild"), Range.of(1), 0x7777_0000_1234_5678L);
        assertEquals(BadAccess.Target.UNKNOWN, wild.badAccess().target());
        assertEquals(
                BadAccess.Target.NULL,
                fault(program.kernel("wild"), Range.of(1), 0L).badAccess().target());
    }

    @OnEveryDevice
    void aFaultInsideABuiltinIsReportedAtItsCall(Device device) {
        Kernel kernel =
                kernel(device, "kernel void k(global int *p) {\n vstore4((int4)1, 0, p);\n}");
        assertEquals(2, fault(kernel, Range.of(1), device.allocate(12)).location().line());
    }

    @OnEveryDevice
    void withoutChecksACorrectKernelGivesTheSameResult(Device device) {
        Kernel kernel = kernel(device, "kernel void k(global int *p) { p[get_global_id(0)] = 7; }");
        Buffer out = device.allocate(12);
        kernel.withoutBoundsChecks().run(Range.of(3), out);
        assertArrayEquals(new int[] {7, 7, 7}, out.toIntArray());
        assertEquals(LaunchException.Kind.BAD_ACCESS, fault(kernel, Range.of(4), out).kind());
    }

    @OnEveryDevice(notOnVulkan = "divergent barriers are not detected")
    void workItemsMayNotWaitAtDifferentBarriers(Device device) {
        String source =
                """
                kernel void k(global int *out) {
                    if (get_local_id(0) < 64) {
                        barrier(CLK_LOCAL_MEM_FENCE);
                        out[0] = 1;
                    } else {
                        out[1] = 1;
                        barrier(CLK_LOCAL_MEM_FENCE);
                    }
                }
                """;
        Range range = Range.of(128).withLocal(128);
        LaunchException fault = fault(kernel(device, source), range, device.allocate(8));
        assertEquals(LaunchException.Kind.DIVERGENT_BARRIER, fault.kind());
    }

    @OnEveryDevice
    void workItemsMayReturnWhileOthersWait(Device device) {
        String source =
                """
                kernel void k(global int *out, int n) {
                    local int tile[40];
                    int i = get_local_id(0);
                    if (i >= n) return;
                    tile[i] = i;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    out[i] = tile[n - 1 - i];
                }
                """;
        Buffer out = device.allocate(4 * 19);
        kernel(device, source).run(Range.of(40).withLocal(40), out, 19);
        assertArrayEquals(IntStream.range(0, 19).map(i -> 18 - i).toArray(), out.toIntArray());
    }

    @OnEveryDevice
    void tooMuchLocalOrPrivateMemoryIsRefused(Device device) {
        String source =
                """
                kernel void shared(local char *extra) { local char fixed[100]; fixed[*extra] = 1; }
                kernel void own(global int *p) { char big[1 << 30]; big[p[0]] = 1; p[0] = big[p[1]]; }
                """;
        Program program = device.build(source);
        Local extra = Local.bytes(device.info().limits().localMemory() - 99);
        Range one = Range.of(1);
        var type = LaunchException.class;
        assertFails(type, () -> program.kernel("shared").run(one, extra), "local memory");
        assertFails(
                type, () -> program.kernel("own").run(one, device.allocate(8)), "private memory");
    }

    @Test
    void theDebugDeviceCatchesWritesToConstantMemory() {
        String source =
                """
                kernel void k(constant int *table) { *(global int *)(size_t)table = 1; }
                """;
        try (Device device = Device.open("debug")) {
            Kernel kernel = kernel(device, source);
            Buffer table = device.allocate(4);
            assertFails(
                    LaunchException.class,
                    () -> kernel.run(Range.of(1), table),
                    "'table'",
                    "constant");
        }
    }
}
