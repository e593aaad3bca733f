package dev.quern;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.abort;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs clang, the oracle for the language. */
public final class Clang {
    private Clang() {}

    /** What clang writes for an OpenCL C text on a 64-bit SPIR target. It must succeed. */
    public static String run(Path directory, String text, List<String> options)
            throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of("clang-19", "-target", "spir64", "-w", "-x", "cl"));
        command.addAll(options);
        command.addAll(List.of("-o", "-", "-"));
        Process process;
        try {
            process =
                    new ProcessBuilder(command)
                            .directory(directory.toFile())
                            .redirectErrorStream(true)
                            .start();
        } catch (IOException e) {
            throw missing("clang-19");
        }
        try (OutputStream in = process.getOutputStream()) {
            in.write(text.getBytes(UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, process.waitFor(), output);
        return output;
    }

    /** Skips the test, except in CI, where it returns the failure to throw. */
    public static AssertionError missing(String what) {
        if (!"true".equals(System.getenv("CI"))) abort(what + " is not installed");
        return new AssertionError(what + " is not installed");
    }
}
