package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Device;
import dev.quern.runtime.Program;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Whatever builds a program takes every option that the language's page lists. */
class BuildOptionsCommandTest {
    private static final String SOURCE = "kernel void k(global int *out) { out[0] = A + F(B); }";
    private static final String OPTIONS =
            """
            -D A=40 -DB -DF(x)=2*x -U C -UD -I . -I.. -w -Werror -g -cl-std=CL1.2
            -cl-single-precision-constant -cl-mad-enable -cl-no-signed-zeros -cl-finite-math-only
            -cl-unsafe-math-optimizations -cl-fast-relaxed-math -cl-denorms-are-zero
            -cl-fp32-correctly-rounded-divide-sqrt -cl-uniform-work-group-size --use-native=sin
            --remarks -cl-opt-disable -cl-strict-aliasing -cl-no-subgroup-ifp -cl-kernel-arg-info
            -O0 -O1 -O2 -O3 -Os -Wall -Wextra -Wno-unused -cl-nv-maxrregcount=32
            -cl-intel-greater-than-4GB-buffer-required
            """;

    @TempDir Path folder;
    private Path file;

    @BeforeEach
    void writeSource() throws IOException {
        file = Files.writeString(folder.resolve("k.cl"), SOURCE);
    }

    private Invocation withOptions(String command, Object... rest) {
        var words = new ArrayList<Object>(List.of(command, file));
        words.addAll(List.of(OPTIONS.strip().split("\\s+")));
        words.addAll(List.of(rest));
        return quern(words.toArray());
    }

    @ParameterizedTest
    @ValueSource(strings = {"check", "inspect", "opt", "verify"})
    void commandsTakeThem(String command) {
        Invocation run = withOptions(command);
        assertEquals(Exit.SUCCESS, run.status(), run.err());
    }

    @ParameterizedTest
    @ValueSource(strings = {"compile", "clspv"})
    void compilersTakeThem(String command) throws IOException {
        Path module = folder.resolve("k.spv");
        withOptions(command, "-o", module).output();
        assertTrue(Files.size(module) > 0);
    }

    @Test
    void runTakesThem() {
        String printed =
                withOptions("run", "--device", "debug", "out=zeros:1", "--print", "out").output();
        assertTrue(printed.contains("42"), printed);
    }

    @Test
    void theJavaApiTakesThem() {
        try (Device device = Device.open("debug")) {
            Program program = device.build(SOURCE, OPTIONS);
            assertEquals("k", program.kernel("k").name());
        }
    }

    @Test
    void othersOfTheirLookAreUnknownBuildOptions() {
        quern("check", file, "-O9").assertFails(Exit.USAGE, "unknown build option '-O9'");
        assertTrue(quern("check", file, "-Weror").err().contains("did you mean '-Werror'?"));
    }
}
