package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.isVulkan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.quern.devices.Fixtures;
import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.CommandQueue;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.testing.Tool;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

class VirtualThreadTest {
    private static final String SOURCE =
            """
            kernel void gate(volatile global int *open) { while (!*open) {} }

            kernel void churn(global uint *p, int n) {
                uint x = get_global_id(0);
                for (int i = 0; i < n; i++) x = x * x + i;
                if (x == 1) *p = x;
            }
            """;

    /** It takes hours at 1,000 steps, in slices that a GPU can be stopped between. */
    private static final Range HUGE = Range.of(1 << 20, 1 << 20);

    /**
     * In a JVM with one carrier, a thread that a caller has just started can run before the call
     * returns only if the call gives up the carrier.
     */
    @OnEveryDevice(staging = true)
    void noCallKeepsTheCarrierAndNoCommandTheProcess(String name) {
        Tool.Result result =
                Fixtures.java(
                                "-Djdk.virtualThreadScheduler.parallelism=1",
                                "-Djdk.virtualThreadScheduler.maxPoolSize=1",
                                getClass().getName(),
                                name)
                        .run();
        assertEquals(new Tool.Result(0, "done", ""), result);
    }

    @OnEveryDevice
    void moreCallersThanPlatformThreadsEachGetTheirResult(Device device) throws Exception {
        Kernel sum =
                Fixtures.kernel(
                        device,
                        "kernel void sum(global int *p) { for (int n = p[0]; n > 0; n--) p[1] ^= n * n; }");
        var results = new ArrayList<Future<int[]>>();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 600; i++) {
                Buffer buffer = device.buffer(new int[] {i, 0});
                results.add(
                        threads.submit(() -> {
                            sum.run(Range.of(1), buffer);
                            return buffer.toIntArray();
                        }));
            }
        }
        for (int n = 0, expected = 0; n < results.size(); n++) {
            expected ^= n * n;
            assertEquals(expected, results.get(n).get()[1]);
        }
    }

    static void main(String[] arguments) throws Exception {
        var task = new FutureTask<>(() -> exercise(arguments[0]), null);
        Thread.startVirtualThread(task);
        task.get(1, TimeUnit.MINUTES);
        System.out.print("done");
    }

    private static void exercise(String name) {
        Device device = Device.open(name);
        Program program = device.build(SOURCE);
        Kernel churn = program.kernel("churn");
        assertSharesCarrier(
                () -> device.build(SOURCE).kernel("gate").prepare(Range.of(1), device.allocate(4)));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment confined = arena.allocate(16 << 20);
            for (MemorySegment host : List.of(confined, MemorySegment.ofArray(new int[4 << 20]))) {
                Buffer large = device.allocate(host.byteSize());
                assertSharesCarrier(() -> large.write(0, host));
                assertSharesCarrier(() -> large.read(0, host));
                assertSharesCarrier(() -> large.copyTo(device.buffer(host)));
                assertSharesCarrier(() -> device.buffer(host).fill(1));
                assertAnotherThreadStops(churn, device.buffer(host.asSlice(0, 4)));
            }
        }
        Buffer buffer = device.allocate(4);
        assertAnotherThreadStops(churn, buffer);
        try (Arena shared = Arena.ofShared()) {
            assertAnotherThreadStops(churn, device.buffer(shared.allocate(4)));
        }

        CommandQueue queue = device.queue();
        CompletableFuture<Duration> joined = queue.run(churn, HUGE, buffer, 1000);
        Thread.startVirtualThread(() -> joined.cancel(true));
        assertThrows(CancellationException.class, joined::join);
        queue.finish();

        if (!isVulkan(device)) assertAQuickKernelMayTurnSlow(program.kernel("gate"));
        // The process must end although this never does.
        CompletableFuture<Duration> endless = queue.run(churn, HUGE, buffer, 1000);
        assertThrows(TimeoutException.class, () -> endless.get(50, TimeUnit.MILLISECONDS));
    }

    private static void assertAnotherThreadStops(Kernel churn, Buffer buffer) {
        churn.prepare(HUGE, buffer, 1000);
        Thread.startVirtualThread(Thread.currentThread()::interrupt);
        var e = assertThrows(LaunchException.class, () -> churn.run(HUGE, buffer, 1000));
        assertEquals(LaunchException.Kind.INTERRUPTED, e.kind());
        assertTrue(Thread.interrupted());
    }

    private static void assertAQuickKernelMayTurnSlow(Kernel gate) {
        MemorySegment open = Arena.ofAuto().allocateFrom(JAVA_INT, 1);
        Buffer buffer = gate.program().device().buffer(open);
        for (int i = 0; i < 100; i++) gate.run(Range.of(1), buffer);
        open.set(JAVA_INT, 0, 0);
        Thread.startVirtualThread(() -> open.set(JAVA_INT, 0, 1));
        gate.run(Range.of(1), buffer);
        assertEquals(1, open.get(JAVA_INT, 0));
    }

    /** Work that ends before its caller has parked shows nothing, so there are several tries. */
    private static void assertSharesCarrier(Runnable call) {
        assertTrue(
                IntStream.range(0, 10)
                        .anyMatch(_ -> {
                            Thread other = Thread.startVirtualThread(() -> {});
                            call.run();
                            return !other.isAlive();
                        }));
    }
}
