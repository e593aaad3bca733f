package dev.quern.api;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;

import org.junit.jupiter.api.function.Executable;

/** What the API's tests share. */
final class Fixtures {
    private Fixtures() {}

    /** The first kernel of a source. */
    static Kernel kernel(Device device, String source) {
        return device.build(source).kernels().getFirst();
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
