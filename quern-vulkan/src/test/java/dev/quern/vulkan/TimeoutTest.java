package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Range;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.time.Duration;
import java.util.List;

/** Timeouts with no write by the host. A driver that caps loops ends them by itself. */
@Lavapipe.Tested
class TimeoutTest {
    private static final String SOURCE =
            """
            kernel void k(global uint *out, uint count) {
                uint hash = get_global_id(0);
                for (uint i = 0; i != count; i += 2) hash = hash * 31 + (hash >> 7);
                out[get_global_id(0)] = hash;
            }
            """;

    private static boolean isCapped(LaunchException failure) {
        return failure.getMessage().contains("iterations in all");
    }

    @ParameterizedTest
    @ValueSource(strings = {"clock=true", "clock=false"})
    void anEndlessLoopEndsButNeverEarlyAndASlowOneIsRight(String option) {
        try (Device device = Device.open(Lavapipe.device("signal=false", option))) {
            Kernel kernel = device.build(SOURCE).kernel("k");
            Buffer out = device.allocate(4 * 256);
            Duration timeout = Duration.ofMillis(30);
            Kernel hurried = kernel.withTimeout(timeout);
            kernel.withTimeout(Duration.ofMinutes(1)).run(Range.of(256), out, 2);
            long start = System.nanoTime();
            LaunchException endless =
                    assertThrows(LaunchException.class, () -> hurried.run(Range.of(256), out, 1));
            if (isCapped(endless)) return;
            assertEquals(LaunchException.Kind.TIMEOUT, endless.kind());
            assertTrue(System.nanoTime() - start > timeout.toNanos());

            int hash = 1;
            for (int i = 0; i < 3_000_000; i++) hash = hash * 31 + (hash >>> 7);
            for (Duration ample : List.of(Duration.ofSeconds(30), Duration.ofDays(400))) {
                kernel.withTimeout(ample).run(Range.of(2), out, 6_000_000);
                assertEquals(hash, out.toIntArray()[1]);
            }
        }
    }
}
