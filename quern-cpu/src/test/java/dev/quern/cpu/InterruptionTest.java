package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Range;

import org.junit.jupiter.api.Test;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

class InterruptionTest {
    /** Such a kernel may spill a lot, and so runs on another thread than its caller's. */
    @Test
    void interruptionEndsAKernelOfManyValues() throws InterruptedException {
        String source =
                "kernel void k(volatile global int *started, global long *p, long n) { long x = get_global_id(0);"
                        + " *started = 1; while (x != n) {"
                        + " x += x >> 7 ^ x << 3;".repeat(150)
                        + " x |= 1; } p[get_global_id(0)] = x; }";
        try (Device device = Device.open("cpu:lanes=64")) {
            Kernel kernel = device.build(source).kernel("k");
            Buffer started = device.allocate(4);
            Buffer out = device.allocate(8 * 64);
            var launch = new FutureTask<>(() -> kernel.run(Range.of(64), started, out, -2L), null);
            Thread thread = Thread.ofPlatform().daemon().start(launch);
            while (started.toIntArray()[0] == 0 && thread.isAlive()) Thread.sleep(1);
            thread.interrupt();
            String message = assertThrows(ExecutionException.class, launch::get).getMessage();
            assertTrue(message.contains("interrupted"), message);
        }
    }
}
