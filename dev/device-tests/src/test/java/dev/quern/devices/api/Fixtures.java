package dev.quern.devices.api;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.function.Executable;

import java.util.List;
import java.util.concurrent.FutureTask;

/** What the API's tests share. */
final class Fixtures {
    private Fixtures() {}

    /** The first kernel of a source. */
    static Kernel kernel(Device device, String source) {
        return device.build(source).kernels().getFirst();
    }

    /** A new JVM on the tests' class path, with these options, main class and arguments. */
    static Tool java(Object... words) {
        return Tool.of(
                ProcessHandle.current().info().command().orElseThrow(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                List.of(words));
    }

    /** Runs an action on another thread. */
    static FutureTask<?> start(Runnable action) {
        var task = new FutureTask<>(action, null);
        Thread.ofPlatform().daemon().start(task);
        return task;
    }

    /** Asserts that an action throws, with each of these phrases in the message. */
    static <T extends Throwable> T assertFails(
            Class<T> type, Executable action, String... phrases) {
        T thrown = assertThrows(type, action);
        for (String phrase : phrases) {
            assertTrue(thrown.getMessage().contains(phrase), thrown.getMessage());
        }
        return thrown;
    }
}
