package dev.quern.driver.api;

import dev.quern.driver.abi.HostStreams;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Tells the host what went wrong in a context: on standard error, and through its callback. */
final class Reporter {
    private final Callback callback;

    Reporter(Callback callback) {
        this.callback = callback;
    }

    /** A failure that a status alone would not explain. */
    void report(String message) {
        HostStreams.say(message);
        notifyHost(message);
    }

    void notifyHost(String message) {
        if (!callback.isSet()) return;
        try (Arena arena = Arena.ofConfined()) {
            callback.call(arena.allocateFrom(message).address(), 0, 0);
        }
    }

    /** A bug that the debug device found. {@code quern exec} learns of it from a file. */
    void reportFinding(String message) {
        report(message);
        if (Settings.FINDINGS.isEmpty()) return;
        try {
            Files.writeString(
                    Path.of(Settings.FINDINGS),
                    message + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            HostStreams.say("cannot record the finding: " + e);
        }
    }
}
