package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.assertFails;
import static dev.quern.devices.Fixtures.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.devices.Fixtures;
import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.CommandQueue;
import dev.quern.runtime.Device;
import dev.quern.runtime.Finding;
import dev.quern.runtime.Image;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@SuppressWarnings("FutureReturnValueIgnored") // A later future of the queue stands for them.
class CommandQueueTest {
    private static final Range ONE = Range.of(1);
    private static final String STEP =
            "kernel void step3(global int *p, int at, int n) { p[at] = p[at] * 3 + n; }";
    private static final String NO_FLAGS = "the host cannot signal a running kernel";

    /** A kernel that says when it runs, and then waits for the host. */
    private static final class Gate {
        private final MemorySegment flags = Arena.ofAuto().allocate(JAVA_INT, 2);
        private final Kernel kernel;
        private final Buffer buffer;

        Gate(Device device) {
            kernel =
                    kernel(
                            device,
                            "kernel void gate(volatile global int *f) { f[0] = 1; while (!f[1]) {} }");
            buffer = device.buffer(flags);
        }

        CompletableFuture<Duration> hold(CommandQueue queue) {
            CompletableFuture<Duration> future = queue.run(kernel, ONE, buffer);
            while ((int) JAVA_INT.varHandle().getVolatile(flags, 0L) == 0) Thread.onSpinWait();
            return future;
        }

        void open() {
            JAVA_INT.varHandle().setVolatile(flags, 4L, 1);
        }
    }

    private static <T extends Throwable> T failureOf(CompletableFuture<?> future, Class<T> type) {
        return assertInstanceOf(
                type, assertThrows(CompletionException.class, future::join).getCause());
    }

    @OnEveryDevice(staging = true)
    void aChainRunsInOrderAndEachCommandHasItsTime(Device device) {
        Kernel step = kernel(device, STEP);
        int length = 1 << 18;
        Buffer first = device.allocate(4L * length);
        Buffer second = device.allocate(4L * length);
        var result = new int[length];
        var expected = new int[length];
        Arrays.fill(expected, 7);
        expected[1] = 1;
        var futures = new ArrayList<CompletableFuture<Duration>>();
        try (CommandQueue queue = device.queue()) {
            futures.add(queue.fill(first, 7));
            futures.add(queue.write(first, 4, new int[] {1}));
            for (int n = 0; n < 200; n++) {
                futures.add(queue.run(step, ONE, Map.of("p", first, "at", 1, "n", n)));
                expected[1] = expected[1] * 3 + n;
            }
            futures.add(queue.copy(first, second));
            queue.read(second, 0, result).join();
            for (var future : futures) assertTrue(future.resultNow().isPositive());
        }
        assertArrayEquals(expected, result);
    }

    @OnEveryDevice
    void imagesAndHeapSegmentsAndPrintfWork(Device device) {
        var text = new StringBuilder();
        device.setPrintfOutput(text);
        Kernel peek =
                kernel(
                        device,
                        """
                        kernel void peek(read_only image2d_t from, global int *to) {
                            *to = read_imagef(from, (int2)(1, 0)).x * 255 + 0.5f;
                            printf("%d;", *to);
                        }
                        """);
        Image image = device.image(ImageDescriptor.of(ImageShape.IMAGE2D, ImageFormat.RGBA8, 2, 1));
        var shared = new int[1];
        var texels = new int[2];
        try (CommandQueue queue = device.queue()) {
            for (int red = 5; red <= 6; red++) {
                queue.write(image, image.region(), MemorySegment.ofArray(new int[] {0, red}));
                queue.run(peek, ONE, image, device.buffer(MemorySegment.ofArray(shared)));
            }
            queue.read(image, image.region(), MemorySegment.ofArray(texels)).join();
        }
        assertEquals("5;6;", text.toString());
        assertEquals(6, shared[0]);
        assertArrayEquals(new int[] {0, 6}, texels);
    }

    @OnEveryDevice
    void mistakesAreThrownByTheCall(Device device) {
        Kernel step = kernel(device, STEP);
        Buffer buffer = device.allocate(4);
        CommandQueue queue = device.queue();
        assertFails(ArgumentException.class, () -> queue.run(step, ONE, buffer, 0, 1f), "'n'");
        assertFails(ArgumentException.class, () -> queue.read(buffer, 1, new int[1]), "offset 1");
        try (Arena arena = Arena.ofConfined();
                Device other = Device.open("debug")) {
            MemorySegment confined = arena.allocate(JAVA_INT);
            Buffer wrapped = device.buffer(confined);
            assertFails(ArgumentException.class, () -> queue.read(buffer, 0, confined), "confined");
            assertFails(
                    ArgumentException.class, () -> queue.run(step, ONE, wrapped, 0, 0), "confined");
            assertFails(
                    ArgumentException.class,
                    () -> queue.fill(other.allocate(4), 1),
                    "another device");
        }
        queue.finish();
        queue.close();
        assertFails(IllegalStateException.class, () -> queue.fill(buffer, 1), "queue is closed");
    }

    @OnEveryDevice
    void aFailureSkipsLaterCommandsUntilItIsSeen(Device device) {
        Kernel step = kernel(device, STEP);
        Buffer buffer = device.allocate(4);
        CommandQueue queue = device.queue();
        List<Runnable> waysToSee =
                List.of(
                        () -> failureOf(queue.fill(buffer, 9), LaunchException.class),
                        () -> queue.fill(buffer, 9).handle((_, _) -> 0).join(),
                        () -> assertFails(LaunchException.class, queue::finish, "offset 20"),
                        queue::resume);
        for (Runnable see : waysToSee) {
            queue.fill(buffer, 1);
            CompletableFuture<Duration> bad = queue.run(step, ONE, buffer, 5, 0);
            // Whether it has failed by now makes no difference.
            while (!bad.isDone()) Thread.onSpinWait();
            CompletableFuture<Duration> skipped = queue.run(step, ONE, buffer, 0, 100);
            see.run();
            queue.run(step, ONE, buffer, 0, 1).join();
            assertArrayEquals(new int[] {4}, buffer.toIntArray());
            assertEquals(bad.exceptionNow().getMessage(), skipped.exceptionNow().getMessage());
        }
        failureOf(
                queue.fill(buffer, 1).thenCompose(_ -> queue.run(step, ONE, buffer, 5, 0)),
                LaunchException.class);
        queue.finish();
    }

    @OnEveryDevice(notOnVulkan = NO_FLAGS)
    void commandsWaitWithTheValuesOfTheirCallAndOutliveTheirBuffers(Device device) {
        Program program = device.build("kernel void put(global int2 *p, int2 v) { *p = v; }");
        Buffer buffer = device.allocate(8);
        var gate = new Gate(device);
        var value = new int[] {1, 2};
        var result = new int[2];
        CommandQueue queue = device.queue();
        gate.hold(queue);
        queue.run(program.kernel("put"), ONE, buffer, value);
        CompletableFuture<Duration> read = queue.read(buffer, 0, result);
        value[0] = 9;
        device.queue().fill(device.allocate(4), 1).join();
        buffer.close();
        program.close();
        assertThrows(TimeoutException.class, () -> read.get(1, TimeUnit.MILLISECONDS));
        gate.open();
        device.close();
        assertTrue(read.isDone());
        assertArrayEquals(new int[] {1, 2}, result);
    }

    @OnEveryDevice(notOnVulkan = NO_FLAGS)
    void cancellingStopsACommandAndThoseThatFollowIt(Device device) {
        Buffer buffer = device.allocate(4);
        CommandQueue queue = device.queue();
        CompletableFuture<Duration> running = new Gate(device).hold(queue);
        CompletableFuture<Duration> follower = queue.fill(buffer, 1);
        assertTrue(running.cancel(true));
        assertThrows(CancellationException.class, follower::join);

        var gate = new Gate(device);
        CompletableFuture<Duration> kept = gate.hold(queue);
        queue.fill(buffer, 2).cancel(false);
        gate.open();
        kept.join();
        queue.finish();
        assertArrayEquals(new int[1], buffer.toIntArray());
        queue.fill(buffer, 3).join();
        assertArrayEquals(new int[] {3}, buffer.toIntArray());
    }

    @OnEveryDevice
    void cancellingStopsAHugeRange(Device device) throws InterruptedException {
        Kernel mark = kernel(device, "kernel void mark(global int *p) { *p = 1; }");
        Buffer marked = device.allocate(4);
        Buffer buffer = device.allocate(4);
        CommandQueue queue = device.queue();
        CompletableFuture<Duration> huge = queue.run(mark, Range.of(1 << 30, 1 << 20), marked);
        CompletableFuture<Duration> follower = queue.fill(buffer, 1);
        while (marked.toIntArray()[0] == 0) Thread.sleep(1);
        assertTrue(huge.cancel(true));
        assertThrows(CancellationException.class, follower::join);
        assertArrayEquals(new int[1], buffer.toIntArray());
    }

    @OnEveryDevice(notOnVulkan = NO_FLAGS)
    void timeoutsAndInterruptsStopAnEndlessLaunch(Device device) {
        var gate = new Gate(device);
        CommandQueue queue = device.queue();
        failureOf(gate.hold(queue).orTimeout(1, TimeUnit.MILLISECONDS), TimeoutException.class);
        Kernel limited = gate.kernel.withTimeout(Duration.ofMillis(1));
        assertEquals(
                LaunchException.Kind.TIMEOUT,
                failureOf(queue.run(limited, ONE, gate.buffer), LaunchException.class).kind());

        CompletableFuture<Duration> endless = new Gate(device).hold(queue);
        Thread.currentThread().interrupt();
        assertThrows(InterruptedException.class, endless::get);
        assertFalse(endless.isDone());
        Thread.currentThread().interrupt();
        queue.close();
        assertTrue(Thread.interrupted());
        assertTrue(endless.isCancelled());
    }

    @OnEveryDevice
    void dependentsMayBlockAndLaunch(Device device) {
        Kernel step = kernel(device, STEP);
        Buffer buffer = device.allocate(1 << 20);
        CommandQueue queue = device.queue();
        for (int round = 0; round < 50; round++) {
            CompletableFuture<Duration> first = queue.fill(buffer, 1);
            CompletableFuture<Duration> second = queue.run(step, ONE, buffer, 0, 1);
            CompletableFuture.allOf(first)
                    .thenApply(_ -> second.join())
                    .thenApply(_ -> queue.run(step, ONE, buffer, 0, 2).join())
                    .thenRun(queue::finish)
                    .thenRun(() -> step.run(ONE, buffer, 0, 3))
                    .join();
            assertArrayEquals(new int[] {45}, buffer.slice(0, 4).toIntArray());
        }
        queue.fill(buffer, 1).thenRun(device::close).join();
    }

    @OnEveryDevice
    void threadsMayShareAQueue(Device device) throws Exception {
        Kernel add =
                kernel(
                        device,
                        "kernel void add(global int *p, int n) { while (n--) ++*(volatile global int *)p; }");
        Buffer sum = device.allocate(4);
        CommandQueue queue = device.queue();
        Runnable work =
                () -> {
                    for (int i = 0; i < 100; i++) {
                        CompletableFuture<Duration> future = queue.run(add, ONE, sum, 100);
                        if (i % 3 == 0) future.join();
                    }
                };
        for (FutureTask<?> task :
                List.of(Fixtures.start(work), Fixtures.start(work), Fixtures.start(work)))
            task.get();
        queue.finish();
        assertArrayEquals(new int[] {30_000}, sum.toIntArray());
    }

    @Test
    void findingsFailTheFuture() {
        try (Device device = Device.open("debug")) {
            Kernel race =
                    kernel(device, "kernel void race(global int *p) { *p = get_global_id(0); }");
            var future = device.queue().run(race.withBugChecks(), Range.of(2), device.allocate(4));
            assertEquals(
                    Finding.Kind.DATA_RACE,
                    failureOf(future, LaunchException.class).findings().getFirst().kind());
        }
    }
}
