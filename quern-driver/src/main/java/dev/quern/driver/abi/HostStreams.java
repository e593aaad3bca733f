package dev.quern.driver.abi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;

/** Writes through C's streams, so that text keeps its place among the host's own. */
public final class HostStreams {
    private HostStreams() {}

    public static void print(String text) {
        write("stdout", text);
    }

    /** One message of the driver's, on standard error. */
    public static void say(String message) {
        write("stderr", "quern: " + message + "\n");
    }

    private static void write(String stream, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        long file = Pointers.getWord(symbol(stream), 0);
        try (Arena arena = Arena.ofConfined()) {
            long chars = arena.allocateFrom(ValueLayout.JAVA_BYTE, bytes).address();
            HostFunction.call(symbol("fwrite"), chars, 1, bytes.length, file);
        }
        HostFunction.call(symbol("fflush"), file);
    }

    private static long symbol(String name) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(name).address();
    }
}
