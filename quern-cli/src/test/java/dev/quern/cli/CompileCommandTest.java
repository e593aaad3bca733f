package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.options.BuildOptions;
import dev.quern.options.ClspvFlags;
import dev.quern.options.VulkanOptions;
import dev.quern.testing.Checkout;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--profile android-2021",
                "--fp16=0 --profile=moltenvk -spv-version 1.3 -pod-ubo",
                "-arch=spir64 -physical-storage-buffers -cl-kernel-arg-info",
                "-cl-arm-non-uniform-work-group-size -global-offset"
            })
    void takesTheDeviceFlags(String flags) throws IOException {
        List<String> words = BuildOptions.split(flags);
        Path module = folder.resolve("k.spv");
        var line = new ArrayList<Object>(List.of("compile", SAXPY, "-I", "-int8", "-o", module));
        line.addAll(words);
        Invocation.quern(line.toArray()).output();

        Target target = Target.vulkan(ClspvFlags.parse(words).applyTo(VulkanOptions.DEFAULT));
        byte[] expected = Quern.compile(Files.readString(SAXPY), target).bytes();
        assertArrayEquals(expected, Files.readAllBytes(module));
    }

    @ParameterizedTest
    @ValueSource(strings = {"bash", "zsh", "fish"})
    void completionKnowsTheProfilesAndFlags(String shell) {
        String script = Invocation.quern("completion", shell).output();
        assertTrue(script.contains(" moltenvk ") && script.contains("spv-version"), script);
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
        "--profile, moltenkv, 'moltenvk'",
        "--target=llvm, --profile=hlsl, needs --target vulkan",
        "--target=opencl, -fp64=0, needs --target vulkan",
        "-spv-version, 2.0, takes 1.0",
        "-fp644=0, -w, '-fp64'",
        "-hack-nothing, -w, unknown option",
        "--pointer-bits=32, -arch=spir64, disagree",
        "--pointer-bits, 16, 32 or 64"
    })
    void wrongUsage(String option, String value, String message) {
        Invocation run = Invocation.quern("compile", SAXPY, option, value);
        assertEquals(Exit.USAGE, run.status());
        assertTrue(run.err().contains(message), run.err());
    }
}
