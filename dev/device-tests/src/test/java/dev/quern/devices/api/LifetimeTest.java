package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.assertFails;
import static dev.quern.devices.Fixtures.assertStops;
import static dev.quern.devices.Fixtures.isVulkan;
import static dev.quern.devices.Fixtures.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Range;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

class LifetimeTest {
    /** Says that it has started, and then never ends. */
    private static final String ENDLESS =
            "kernel void k(volatile global int *started) { while (true) *started = 1; }";

    @OnEveryDevice
    void anEndlessKernelTimesOutAndCanBeLaunchedAgain(Device device) {
        Kernel kernel = kernel(device, "kernel void k() { for (;;) {} }");
        for (int launch = 0; launch < 2; launch++) assertStops(kernel, Range.of(64));
    }

    @OnEveryDevice
    void aHugeRangeTimesOut(Device device) {
        Kernel kernel = kernel(device, "kernel void k(global int *p) { *p = 1; }");
        Kernel limited = kernel.withTimeout(Duration.ofMillis(20));
        Buffer out = device.allocate(4);
        // Global ids are below 2^32 on vulkan.
        Range huge = isVulkan(device) ? Range.of(1 << 30, 1 << 20) : Range.of(1L << 50);
        assertFails(LaunchException.class, () -> limited.run(huge, out), "timed out");
    }

    @OnEveryDevice(notOnVulkan = "an interrupt takes effect only between dispatches")
    void nothingClosesUnderALaunchAndInterruptionEndsIt(Device device) throws Exception {
        Kernel kernel = kernel(device, ENDLESS);
        Buffer started = device.allocate(4);
        var outcome = new CompletableFuture<List<Object>>();
        Runnable launch =
                () -> {
                    try {
                        kernel.run(Range.of(1), started);
                    } catch (LaunchException e) {
                        outcome.complete(List.of(e.kind(), Thread.interrupted()));
                    } finally {
                        outcome.complete(List.of());
                    }
                };
        Thread thread = Thread.ofPlatform().daemon().start(launch);
        while (started.toIntArray()[0] == 0 && !outcome.isDone()) Thread.sleep(1);
        try {
            assertFails(IllegalStateException.class, started::close, "buffer");
            assertFails(IllegalStateException.class, kernel.program()::close, "program");
            assertFails(IllegalStateException.class, device::close, "device");
        } finally {
            thread.interrupt();
        }
        assertEquals(List.of(LaunchException.Kind.INTERRUPTED, true), outcome.get());
        started.close();
    }

    @OnEveryDevice
    void whatIsClosedCannotBeUsed(Device device) {
        Kernel kernel = kernel(device, "kernel void k(global int *data) {}");
        Buffer closed = device.allocate(4);
        Buffer open = device.allocate(4);
        var type = IllegalStateException.class;
        closed.close();
        closed.close();
        assertFails(type, closed::toIntArray, "buffer is closed");
        assertFails(type, () -> open.copyTo(closed), "buffer is closed");
        assertFails(type, () -> kernel.run(Range.of(1), closed), "'data'", "buffer is closed");
        kernel.program().close();
        assertFails(type, () -> kernel.run(Range.of(1), open), "program is closed");
        device.close();
        assertFails(type, open::toIntArray, "device is closed");
        assertFails(type, () -> device.allocate(4), "device is closed");
        assertFails(type, () -> device.build(""), "device is closed");
        open.close();
    }

    @OnEveryDevice
    void threadsShareAKernel(Device device) throws Exception {
        Kernel add =
                kernel(device, "kernel void k(global int *p, int n) { p[get_global_id(0)] += n; }");
        var tasks = new ArrayList<Callable<int[]>>();
        for (int i = 0; i < 8; i++) {
            int step = i;
            tasks.add(() -> {
                try (Buffer sums = device.allocate(4 * 500)) {
                    for (int run = 0; run < 20; run++) add.run(Range.of(500), sums, step);
                    return sums.toIntArray();
                }
            });
        }
        try (ExecutorService threads = Executors.newFixedThreadPool(tasks.size())) {
            List<Future<int[]>> results = threads.invokeAll(tasks);
            for (int i = 0; i < results.size(); i++) {
                var expected = new int[500];
                Arrays.fill(expected, 20 * i);
                assertArrayEquals(expected, results.get(i).get());
            }
        }
    }
}
