package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.assertFails;
import static dev.quern.devices.Fixtures.assertStops;
import static dev.quern.devices.Fixtures.isVulkan;
import static dev.quern.devices.Fixtures.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.DeviceLimits;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;

/** What a kernel or a careless host does wrong ends in an exception, and harms nothing else. */
class HostSurvivalTest {
    private static final Range LANES = Range.of(40);

    private static void assertBadAccess(Kernel kernel, Object... arguments) {
        LaunchException e =
                assertThrows(
                        LaunchException.class, () -> kernel.run(LANES, arguments), kernel.name());
        assertEquals(LaunchException.Kind.BAD_ACCESS, e.kind(), e.getMessage());
    }

    @OnEveryDevice
    void aRealAddressIsNoPointer(Device device) {
        String source =
                """
                kernel void cast(global ulong *a) { ((global int *)a[0])[get_global_id(0)] = 1; }
                kernel void stored(global int *global *a) { a[0][get_global_id(0)] = 1; }
                kernel void punned(global ulong *a) {
                    union { ulong number; int *pointer; } u = {a[0]};
                    *u.pointer = 1;
                }
                kernel void as_private(global ulong *a) { *(private int *)a[0] = 1; }
                kernel void as_local(global ulong *a) { atomic_inc((local int *)a[0]); }
                kernel void rebased(global ulong *a) {
                    *((global char *)a + (a[0] - (ulong)a)) = 1;
                }
                kernel void from_null(global ulong *a) { ((global char *)0)[a[0]] = 1; }
                kernel void read(global ulong *a) { a[1] = *(constant int *)a[0]; }
                """;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bystander = arena.allocate(256);
            for (Kernel kernel : device.build(source).kernels()) {
                assertBadAccess(kernel, device.buffer(new long[] {bystander.address(), 0}));
            }
            assertArrayEquals(new byte[256], bystander.toArray(ValueLayout.JAVA_BYTE));
        }
    }

    @OnEveryDevice
    void unsetPointersAreCaught(Device device) {
        String source =
                """
                kernel void plain(global int *p) { global int *unset; *unset = 1; }
                kernel void in_array(global int *p) { int *all[4]; *all[p[0]] = 1; }
                """;
        for (Kernel kernel : device.build(source).kernels())
            assertBadAccess(kernel, device.allocate(4));
    }

    @OnEveryDevice
    void noIndexLeavesItsBuffer(Device device) {
        String source =
                """
                kernel void uniform(global int *p, long i) { p[i] = 1; }
                kernel void in_a_row(global int *p, long i) { p[i + get_global_id(0)] = 1; }
                kernel void scattered(global int *p, long i) { p[i + get_global_id(0) % 3 * 5] = 1; }
                kernel void one_lane(global int *p, long i) { if (get_global_id(0) == 37) atomic_inc(p + i); }
                kernel void wide(global int *p, long i) { vstore16((int16)1, 0, p + i); }
                kernel void copied(global int *p, long i) {
                    typedef struct { int words[40]; } Big;
                    Big big = {{1}};
                    *(global Big *)(p + i) = big;
                }
                kernel void own(global int *p, long i) { int a[64] = {0}; a[i] = 1; if (a[p[0]]) p[0] = 1; }
                kernel void shared(global int *p, long i) { local int a[64]; a[i] = 0; p[0] = a[i]; }
                """;
        long[] indices = {
            64,
            -64,
            1L << 30,
            1L << 31,
            1L << 32,
            -(1L << 32),
            1L << 46,
            1L << 60,
            Long.MAX_VALUE / 4 - 99
        };
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment all = arena.allocate(4096, 128);
            Buffer middle = device.buffer(all.asSlice(2048, 256));
            for (Kernel kernel : device.build(source).kernels()) {
                for (long index : indices) assertBadAccess(kernel, middle, index);
            }
            assertArrayEquals(new byte[4096], all.toArray(ValueLayout.JAVA_BYTE));
        }
    }

    @OnEveryDevice
    void arithmeticNeverTraps(Device device) {
        String source =
                """
                kernel void k(global long *out, const global int *in, int by) {
                    int i = get_global_id(0), n = in[i], d = in[40 + i];
                    long big = (long)n << 32;
                    int4 v = (int4)n / (int4)d;
                    out[i] = n / d + n % d == n && in[0] / by + in[0] % by == in[0]
                        && big / d + big % d == big && v.w == n && v[n] - v[n] == 0;
                    out[40 + i] = (int)(1e30f * n) + (n << (d - 99));
                }
                """;
        Kernel kernel = kernel(device, source);
        for (int divisor : new int[] {-1, 0}) {
            int[] in =
                    IntStream.range(0, 80).map(i -> i < 40 ? Integer.MIN_VALUE : divisor).toArray();
            Buffer out = device.allocate(8 * 80);
            kernel.run(LANES, out, device.buffer(in), divisor);
            // On vulkan the quotients are whatever the driver gives.
            if (!isVulkan(device)) assertEquals(40, Arrays.stream(out.toLongArray(), 0, 40).sum());
        }
    }

    @OnEveryDevice
    void privateAndLocalMemoryWorkUpToTheirLimits(Device device) throws Exception {
        String source =
                """
                kernel void k(global int *p) {
                    SPACE int big[BYTES / 4];
                    big[p[0] + get_local_id(0)] = 7;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    p[1 + get_local_id(0)] = big[p[0] + get_local_id(0)];
                }
                """;
        DeviceLimits limits = device.info().limits();
        Map<String, Long> room =
                Map.of("private", limits.privateMemory(), "local", limits.localMemory());
        for (String space : room.keySet()) {
            String options = "-DSPACE=" + space + " -DBYTES=";
            Kernel most = device.build(source, options + room.get(space)).kernel("k");
            int last = (int) (room.get(space) / 4 - 2);
            Buffer p = device.buffer(new int[] {last, 0, 0});
            var launch = new FutureTask<>(() -> most.run(Range.of(2).withLocal(2), p), null);
            Thread.ofPlatform().stackSize(256 << 10).start(launch);
            launch.get();
            assertArrayEquals(new int[] {last, 7, 7}, p.toIntArray());
            Kernel over = device.build(source, options + (room.get(space) + 4)).kernel("k");
            assertFails(LaunchException.class, () -> over.run(Range.of(2), p), space + " memory");
        }
    }

    @OnEveryDevice
    void aWholeGroupOfLargeWorkItemsIsRefused(Device device) {
        String source =
                """
                kernel void k(global int *p) {
                    int big[1 << 20];
                    big[p[0]] = 7;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    p[1] = big[p[1]];
                }
                """;
        int most = device.info().limits().maxWorkGroupSize();
        Range range = Range.of(most).withLocal(most);
        assertFails(
                LaunchException.class,
                () -> kernel(device, source).run(range, device.allocate(8)),
                "limit");
    }

    @OnEveryDevice
    void everyShapeOfEndlessKernelStops(Device device) {
        String source =
                """
                kernel void empty(global int *p) { for (;;) {} }
                kernel void one_lane(global int *p) { while (get_global_id(0) == 21) {} }
                kernel void folded(volatile global int *p) { for (uint i = 0; i >= 0; i++) p[0] += i; }
                kernel void waiting(global int *p) { for (;;) barrier(CLK_LOCAL_MEM_FENCE); }
                kernel void tangled(global int *p) {
                    if (p[get_global_id(0)]) goto b;
                    a: p[0] += 2;
                    b: if (p[0] != 1) goto a;
                }
                __attribute__((noinline)) ulong walk(ulong x) { while (x) x = x * 3 | 1; return x; }
                kernel void called(global int *p) { p[0] = walk(get_global_id(0)) + walk(p[1]); }
                #define LEVEL(name, inner) __attribute__((noinline)) uint name(uint x) { \\
                    for (int i = 0; i < 999; i++) x = inner(x) + i; return x; }
                LEVEL(first, ~) LEVEL(second, first) LEVEL(third, second) LEVEL(fourth, third)
                kernel void nested_calls(global int *p) { p[0] = fourth(p[1]); }
                kernel void nested(global int *p) {
                    uint x = p[0];
                    for (int i = 0; i < 999; i++) for (int j = 0; j < 999; j++)
                        for (int k = 0; k < 999; k++) for (int l = 0; l < 999; l++) x = x * x + l;
                    p[0] = x;
                }
                """;
        for (Kernel kernel : device.build(source).kernels()) {
            // A driver that caps loops gets no polls, and may drop a loop that does nothing.
            if (isVulkan(device) && kernel.name().equals("one_lane")) continue;
            assertStops(kernel, LANES, device.allocate(160));
        }
    }

    @OnEveryDevice(notOnVulkan = "global ids and a buffer's size are below 2^32")
    void buffersMayPassFourGigabytes(Device device) {
        String source =
                """
                kernel void k(global int *p, long first) {
                    long i = first + get_global_id(0);
                    p[i] = get_global_id(0) + 1;
                    p[first - 99 - get_global_id(0) * get_global_id(0) * 500000] = -1;
                }
                kernel void by_id(global char *p) { p[get_global_id(0)] = 9; }
                """;
        Program program = device.build(source);
        long size = (1L << 32) + 80;
        Buffer big = device.allocate(size);
        program.kernel("k").run(LANES, big, size / 4 - 40);
        var tail = new int[40];
        big.read(size - 160, tail);
        assertArrayEquals(IntStream.rangeClosed(1, 40).toArray(), tail);
        var one = new int[1];
        big.read(size - 160 - 4 * (99 + 39L * 39 * 500000), one);
        assertEquals(-1, one[0]);
        program.kernel("by_id").run(Range.of(160).withOffset(size - 160), big);
        big.read(size - 160, tail);
        assertTrue(Arrays.stream(tail).allMatch(word -> word == 0x09090909));
        big.read(0, one);
        assertEquals(0, one[0]);
        assertBadAccess(program.kernel("k"), big, size / 4 - 39);
    }

    @OnEveryDevice(notOnVulkan = "a launch works on a copy of a wrapped segment")
    @SuppressWarnings("MustBeClosedChecker") // When the arena closes is what is tested.
    void anArenaCannotBeClosedUnderAKernel(Device device) throws InterruptedException {
        Kernel kernel =
                kernel(device, "kernel void k(volatile global int *p) { for (;;) p[0] = 1; }");
        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(1 << 20, 4);
        Buffer buffer = device.buffer(segment);
        var launch = new FutureTask<>(() -> kernel.run(Range.of(1), buffer), null);
        Thread thread = Thread.ofPlatform().daemon().start(launch);
        while (segment.get(ValueLayout.JAVA_INT, 0) == 0 && thread.isAlive()) Thread.sleep(1);
        if (device.findsBugs()) {
            arena.close();
            assertInstanceOf(
                    IllegalStateException.class,
                    assertThrows(ExecutionException.class, launch::get).getCause());
            return;
        }
        assertThrows(IllegalStateException.class, arena::close);
        thread.interrupt();
        assertInstanceOf(
                LaunchException.class,
                assertThrows(ExecutionException.class, launch::get).getCause());
        arena.close();
    }

    @OnEveryDevice
    void manyThreadsBuildLaunchFailAndClose(Device device) throws Exception {
        String source = "kernel void k(global int *p) { p[get_global_id(0)] = abs(-N); }";
        var tasks = new ArrayList<Callable<int[]>>();
        for (int i = 0; i < 24; i++) {
            String options = "-DN=" + i;
            tasks.add(() -> {
                try (Program program = device.build(source, options);
                        Buffer small = device.allocate(4);
                        Buffer out = device.allocate(4 * 5000)) {
                    assertBadAccess(program.kernel("k"), small);
                    program.kernel("k").run(Range.of(5000), out);
                    return Arrays.stream(out.toIntArray()).distinct().toArray();
                }
            });
        }
        try (ExecutorService pool = Executors.newFixedThreadPool(8)) {
            List<Future<int[]>> results = pool.invokeAll(tasks);
            for (int i = 0; i < results.size(); i++)
                assertArrayEquals(new int[] {i}, results.get(i).get());
        }
    }
}
