package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

class PipeArgumentTest {
    @Test
    void runFillsOnePipeAndPrintsAnother(@TempDir Path folder) throws IOException {
        String source =
                """
                kernel void twice(pipe int in, write_only pipe float2 out) {
                    int n;
                    read_pipe(in, &n);
                    float2 pair = {n, 2 * n};
                    write_pipe(out, &pair);
                }
                """;
        Path file = Files.writeString(folder.resolve("twice.cl"), source);
        Invocation run =
                quern("run", file, "--global", 1, "in=[3,4]", "out=empty:5", "--print", "in,out");
        assertEquals("in = [4]\nout = [[3.0, 6.0]]", run.output());
        quern("run", file, "in=[3]", "out=[1]").assertFails(Exit.FAULT, "empty:N");
    }
}
