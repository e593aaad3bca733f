package dev.quern.devices;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Range;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.function.Executable;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;

/** What the tests share. */
public final class Fixtures {
    private Fixtures() {}

    /** The first kernel of a source. */
    public static Kernel kernel(Device device, String source) {
        return device.build(source).kernels().getFirst();
    }

    /** For the differences that docs/vulkan-device.md lists. */
    public static boolean isVulkan(Device device) {
        return device.info().name().equals("vulkan");
    }

    /**
     * Asserts that an endless launch times out, unless a Vulkan driver's loop cap ends it first.
     */
    public static void assertStops(Kernel endless, Range range, Object... arguments) {
        Kernel limited = endless.withTimeout(Duration.ofMillis(20));
        var e =
                assertThrows(
                        LaunchException.class, () -> limited.run(range, arguments), endless.name());
        if (isVulkan(endless.program().device()) && e.getMessage().contains("iterations in all"))
            return;
        assertEquals(LaunchException.Kind.TIMEOUT, e.kind(), e.getMessage());
        assertTrue(e.getMessage().contains("timed out"), e.getMessage());
    }

    /** A new JVM on the tests' class path, with these options, main class and arguments. */
    public static Tool java(Object... words) {
        return Tool.of(
                ProcessHandle.current().info().command().orElseThrow(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                List.of(words));
    }

    /** Runs an action on another thread. */
    public static FutureTask<?> start(Runnable action) {
        var task = new FutureTask<>(action, null);
        Thread.ofPlatform().daemon().start(task);
        return task;
    }

    /** Asserts that an action throws, with each of these phrases in the message. */
    public static <T extends Throwable> T assertFails(
            Class<T> type, Executable action, String... phrases) {
        T thrown = assertThrows(type, action);
        for (String phrase : phrases) {
            assertTrue(thrown.getMessage().contains(phrase), thrown.getMessage());
        }
        return thrown;
    }
}
