package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.assertFails;
import static dev.quern.devices.Fixtures.java;
import static dev.quern.devices.Fixtures.kernel;
import static dev.quern.devices.Fixtures.start;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Range;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** A timeout or an interrupt ends the wait for a compilation, which goes on harmlessly. */
class CompileWaitTest {
    private static final String COUNT = "kernel void k(global int *p) { p[0]++; }";
    private static final String INTERPRETS = "it generates no code to wait for";
    private static final Range ONE = Range.of(1);

    @TempDir Path folder;

    /**
     * A pipe in place of the file that a device dumps, so that compiling waits until it is read.
     */
    private Path blockDump(String device) {
        Path pipe = folder.resolve(device.startsWith("cpu") ? "k.vector.ll" : "k.spv");
        Tool.of("mkfifo", pipe).run().output();
        return pipe;
    }

    private static List<Thread> compilers() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("quern-compiler"))
                .toList();
    }

    private static void interruptOnceBlocked(Runnable action) throws InterruptedException {
        var task = new FutureTask<>(action, null);
        Thread thread = Thread.ofPlatform().daemon().start(task);
        while (thread.isAlive() && compilers().stream().noneMatch(CompileWaitTest::isDumping))
            Thread.sleep(5);
        thread.interrupt();
        assertFails(
                ExecutionException.class, task::get, "interrupted while it was still compiling");
    }

    private static boolean isDumping(Thread thread) {
        return List.of(thread.getStackTrace()).stream()
                .anyMatch(frame -> frame.getMethodName().equals("dump"));
    }

    private static void assertTimesOut(Executable action) throws Exception {
        FutureTask<?> check =
                start(() -> {
                    String phrase = "timed out after 1.0 s while it was still compiling";
                    var e = assertFails(LaunchException.class, action, phrase);
                    assertEquals(LaunchException.Kind.TIMEOUT, e.kind());
                });
        // This takes the processor time that a real compilation would.
        while (!check.isDone()) Thread.onSpinWait();
        check.get();
    }

    @OnEveryDevice(notOnDebug = INTERPRETS)
    void laterLaunchesWaitForTheSameWorkAndUseIt(String name) throws Exception {
        Path pipe = blockDump(name);
        try (Device device = Device.open(name + ",dump=" + folder)) {
            Kernel kernel = kernel(device, COUNT);
            Kernel limited = kernel.withTimeout(Duration.ofMillis(100));
            Buffer count = device.allocate(4);
            interruptOnceBlocked(() -> kernel.prepare(ONE, count));
            assertTimesOut(() -> limited.prepare(ONE, count));
            assertTimesOut(() -> limited.run(ONE, count));
            // A second compilation would wait for a second reader.
            assertTrue(Files.readAllBytes(pipe).length > 0);
            kernel.run(ONE, count);
            assertArrayEquals(new int[] {1}, count.toIntArray());
        }
    }

    @OnEveryDevice(notOnDebug = INTERPRETS)
    void everythingClosesWhileACompilationGoesOn(String name) throws Exception {
        Path pipe = blockDump(name);
        var data = new int[1];
        try (Device device = Device.open(name + ",dump=" + folder)) {
            Kernel kernel = kernel(device, COUNT);
            Buffer count = device.buffer(MemorySegment.ofArray(data));
            interruptOnceBlocked(() -> kernel.run(ONE, count));
            count.close();
            kernel.program().close();
        }
        Thread compiler =
                compilers().stream().filter(CompileWaitTest::isDumping).findAny().orElseThrow();
        var failures = new ConcurrentLinkedQueue<Throwable>();
        compiler.setUncaughtExceptionHandler((_, e) -> failures.add(e));
        assertTrue(Files.readAllBytes(pipe).length > 0);
        compiler.join();
        assertEquals(List.of(), List.copyOf(failures));
        assertArrayEquals(new int[1], data);
    }

    @OnEveryDevice(staging = true)
    void anInterruptedThreadDoesNotWait(String name) {
        try (Device device = Device.open(name)) {
            Kernel kernel = kernel(device, COUNT);
            Buffer count = device.allocate(4);
            Thread.currentThread().interrupt();
            try {
                var e =
                        assertFails(
                                LaunchException.class,
                                () -> kernel.prepare(ONE, count),
                                "compiling");
                assertEquals(LaunchException.Kind.INTERRUPTED, e.kind());
            } finally {
                assertTrue(Thread.interrupted());
            }
            kernel.run(ONE, count);
            assertArrayEquals(new int[] {1}, count.toIntArray());
        }
    }

    @OnEveryDevice(notOnDebug = INTERPRETS)
    void compilingDoesNotCountAsRunning(String name) throws Exception {
        Path pipe = blockDump(name);
        try (Device device = Device.open(name + ",dump=" + folder)) {
            Kernel limited = kernel(device, COUNT).withTimeout(Duration.ofMillis(400));
            Buffer count = device.allocate(4);
            FutureTask<?> launch = start(() -> limited.run(ONE, count));
            while (!launch.isDone() && compilers().stream().noneMatch(CompileWaitTest::isDumping))
                Thread.sleep(5);
            Thread.sleep(500);
            assertTrue(Files.readAllBytes(pipe).length > 0);
            launch.get();
            assertArrayEquals(new int[] {1}, count.toIntArray());
        }
    }

    /** Prints how a launch of a huge switch ends, and exits while that is compiled. */
    public static void main(String[] args) throws Throwable {
        // A slow exit handler, to run after the compiler's destructors, gives those time to harm.
        Linker linker = Linker.nativeLinker();
        SymbolLookup c = linker.defaultLookup();
        linker.downcallHandle(
                        c.findOrThrow("__cxa_atexit"),
                        FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG))
                .invokeExact(c.findOrThrow("sleep"), 3L, 0L);
        var source =
                new StringBuilder("kernel void k(global int *p) { switch (p[get_global_id(0)]) {");
        for (int i = 0; i < 20_000; i++)
            source.append("case %d: p[0] = p[%d] * %d; break;\n".formatted(i, i % 7, i));
        try (Device device = Device.open(args[0])) {
            Kernel kernel = kernel(device, source + "} }").withTimeout(Duration.ofSeconds(1));
            kernel.run(Range.of(64), device.allocate(256));
        } catch (LaunchException e) {
            System.out.print(e.getMessage());
        }
        System.exit(42);
    }

    @OnEveryDevice(notOnDebug = INTERPRETS)
    void theProcessExitsWhileACompilationGoesOn(String name) {
        assertEquals(
                new Tool.Result(
                        42, "kernel 'k': timed out after 1.0 s while it was still compiling", ""),
                java(getClass().getName(), name).in(folder).run());
    }
}
