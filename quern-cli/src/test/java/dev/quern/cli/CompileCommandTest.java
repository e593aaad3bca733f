package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.testing.Checkout;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

class CompileCommandTest {
    private static final Path SAXPY = Checkout.ROOT.resolve("examples/saxpy.cl");

    @TempDir Path folder;

    @ParameterizedTest
    @CsvSource({"vulkan, vulkan1.2", "opencl, opencl2.2"})
    void writesValidSpirv(String target, String environment) {
        Path module = folder.resolve("my kernel.spv");
        assertEquals(
                "", Invocation.quern("compile", SAXPY, "--target", target, "-o", module).output());
        Tool.of("spirv-val", "--target-env", environment, module).run().output();
    }

    @Test
    void anErrorOfTheTargetShowsItsLineAndKeepsTheOldFile() throws IOException {
        String line =
                "kernel void k(image2d_t i, global uint *p) { *p = intel_sub_group_block_read(i, (int2)0); }";
        Path source = Files.writeString(folder.resolve("k.cl"), "\r\n" + line);
        Path module = Files.writeString(folder.resolve("k.spv"), "old");
        Invocation run = Invocation.quern("compile", source, "-o", module);
        assertEquals(Exit.FAULT, run.status(), run.err());
        assertTrue(run.err().startsWith(source + ":2:") && run.err().contains(line), run.err());
        assertEquals("old", Files.readString(module));
    }

    @ParameterizedTest
    @CsvSource({
        "--target, vulkan, name its file with -o",
        "--target, vulcan, 'vulkan'",
        "--profile, igc, needs --target llvm",
        "--pointer-bits, 16, 32 or 64"
    })
    void wrongUsage(String option, String value, String message) {
        Invocation run = Invocation.quern("compile", SAXPY, option, value);
        assertEquals(Exit.USAGE, run.status());
        assertTrue(run.err().contains(message), run.err());
    }
}
