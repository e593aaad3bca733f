package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.quern.testing.Lavapipe;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What {@code __builtin_trap} does on each device, and in modules for other drivers. */
class TrapTest {
    private static final String SOURCE =
            """
            __attribute__((noinline)) int checked(int i, int n) {
                if (i >= n) __builtin_trap();
                return i;
            }
            kernel void k(global int *out, int n) { out[checked(get_global_id(0), n)] = 7; }
            """;

    @TempDir Path folder;
    private Path file;

    @BeforeEach
    void writeSource() throws IOException {
        file = Files.writeString(folder.resolve("trap.cl"), SOURCE);
    }

    private static Invocation run(Path program, String device, int limit) {
        return quern(
                "run",
                program,
                "--device",
                device,
                "--global",
                4,
                "out=zeros:4",
                "n=" + limit,
                "--print",
                "out");
    }

    @ParameterizedTest
    @ValueSource(strings = {"debug", "cpu", "vulkan"})
    @Lavapipe.Tested
    void devicesReportIt(String name) {
        String device = name.equals("vulkan") ? Lavapipe.device() : name;
        assertEquals("out = [7, 7, 7, 7]", run(file, device, 4).output());
        run(file, device, 3).assertFails(Exit.FAULT, "trap.cl:2:17", "work-item (3, 0, 0)");
    }

    @Test
    void inLlvmIrTheWorkItemStops() {
        Path exported = folder.resolve("trap.ll");
        quern("compile", file, "--target", "llvm", "-o", exported).output();
        assertEquals("out = [7, 7, 7, 0]", run(exported, "debug", 3).output());
    }

    @ParameterizedTest
    @ValueSource(strings = {"vulkan", "opencl"})
    void spirvMakesNoPromise(String target) {
        Path module = folder.resolve("trap.spv");
        quern("compile", file, "--target", target, "-o", module).output();
        Tool.of("spirv-val", module).run().output();
        assertFalse(Tool.of("spirv-dis", module).run().output().contains("OpUnreachable"));
    }
}
