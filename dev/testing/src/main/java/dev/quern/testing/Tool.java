package dev.quern.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Another program: {@code Tool.of("spirv-val", "-").input(bytes).run().output()}. */
public final class Tool {
    private static final int LIMIT_MINUTES = 10;

    private final ProcessBuilder builder;
    private byte[] input = {};

    /** What a program did. */
    public record Result(int status, String out, String err) {
        /** Standard output, after checking that the program succeeded. */
        public String output() {
            assertEquals(0, status, out + err);
            return out;
        }
    }

    private Tool(List<String> command) {
        builder = new ProcessBuilder(command);
        // A JVM announces these on standard error.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    }

    /** A command line. A collection stands for its elements, and anything else for its text. */
    public static Tool of(Object... words) {
        var command = new ArrayList<String>();
        for (Object word : words) {
            Collection<?> parts = word instanceof Collection<?> many ? many : List.of(word);
            for (Object part : parts) command.add(String.valueOf(part));
        }
        return new Tool(command);
    }

    public Tool in(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    public Tool environment(Map<String, String> variables) {
        builder.environment().putAll(variables);
        return this;
    }

    public Tool input(byte[] bytes) {
        input = bytes.clone();
        return this;
    }

    public Tool input(String text) {
        return input(text.getBytes(UTF_8));
    }

    /** Runs the program to its end. If it is not installed, see {@link Prerequisites#missing}. */
    public Result run() {
        try {
            // Files, unlike pipes, never fill up.
            Path folder = Files.createTempDirectory("quern-tool");
            Path in = folder.resolve("in"),
                    out = folder.resolve("out"),
                    err = folder.resolve("err");
            try {
                builder.redirectInput(Files.write(in, input).toFile());
                builder.redirectOutput(out.toFile()).redirectError(err.toFile());
                return new Result(await(start()), text(out), text(err));
            } finally {
                for (Path path : List.of(in, out, err, folder)) Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Process start() {
        try {
            return builder.start();
        } catch (IOException _) {
            throw Prerequisites.missing(builder.command().getFirst());
        }
    }

    private int await(Process process) {
        try {
            if (process.waitFor(LIMIT_MINUTES, TimeUnit.MINUTES)) return process.exitValue();
            throw new AssertionError(builder.command() + " did not end");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError(builder.command() + " was interrupted", e);
        } finally {
            process.destroyForcibly();
        }
    }

    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }
}
