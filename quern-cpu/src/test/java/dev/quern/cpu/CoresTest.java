package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Cores;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Range;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;

class CoresTest {
    private static final String SOURCE =
            "kernel void k(global int *out) { out[get_global_id(0)] = get_global_id(0); }";
    private static final int SIZE = 1 << 22;

    private static Set<Thread> helpers() {
        var threads = new HashSet<>(Thread.getAllStackTraces().keySet());
        threads.removeIf(thread -> !thread.getName().matches("quern-cpu-\\d+"));
        return threads;
    }

    private static void assertCounts(Kernel kernel) {
        try (Buffer out = kernel.program().device().allocate(SIZE * 4L)) {
            kernel.run(Range.of(SIZE), out);
            assertArrayEquals(IntStream.range(0, SIZE).toArray(), out.toIntArray());
        }
    }

    @Test
    void coresHaveThreadsOfTheirOwnUntilTheyAreClosed() throws InterruptedException {
        Set<Thread> before = helpers();
        try (Device device = Device.open("cpu:threads=1")) {
            Cores cores = device.cores(3);
            Kernel kernel = device.build(SOURCE).kernel("k").on(cores);
            assertCounts(kernel);
            Set<Thread> started = helpers();
            started.removeAll(before);
            assertEquals(2, started.size());
            cores.close();
            for (Thread thread : started) assertTrue(thread.join(Duration.ofMinutes(1)));
            assertCounts(kernel);
        }
    }

    @Test
    void mistakesAreRefused() {
        try (Device device = Device.open("debug");
                Device other = Device.open("debug")) {
            assertThrows(ArgumentException.class, () -> device.cores(0));
            Kernel kernel = device.build(SOURCE).kernel("k");
            assertThrows(ArgumentException.class, () -> kernel.on(other.cores(1)));
        }
    }
}
