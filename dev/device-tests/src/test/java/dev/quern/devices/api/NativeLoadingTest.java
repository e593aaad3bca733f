package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.java;
import static dev.quern.devices.Fixtures.kernel;
import static dev.quern.devices.Fixtures.start;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Range;
import dev.quern.testing.Lavapipe;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** Native libraries that would end a process, each tried in a process of its own. */
@Lavapipe.Tested
class NativeLoadingTest {
    @TempDir Path cache;
    @TempDir Path work;

    /** Prints what a kernel gives on each of these devices. */
    public static void main(String[] devices) {
        for (String name : devices) {
            try (Device device = Device.open(name)) {
                Buffer out = device.allocate(4);
                kernel(device, "kernel void k(global int *p) { *p = 7; }").run(Range.of(1), out);
                System.out.print(out.toIntArray()[0]);
            }
        }
    }

    private Tool.Result run(Path folder, String temporary, String first, String second) {
        return java("-Djava.io.tmpdir=" + temporary, getClass().getName(), first, second)
                .in(work)
                .environment(Map.of("QUERN_CACHE", folder.toString()))
                .run();
    }

    private static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> tree = Files.walk(folder)) {
            return tree.filter(Files::isRegularFile).sorted().toList();
        }
    }

    @Test
    void processesFillACacheTogetherAndMendIt() throws Exception {
        String vulkan = Lavapipe.device();
        // With no temporary folder, LWJGL would unpack itself in the working directory.
        Runnable both = () -> assertEquals("77", run(cache, "/dev/null", "cpu", vulkan).output());
        FutureTask<?> other = start(both);
        both.run();
        other.get();
        List<Path> made = files(cache);
        assertTrue(made.stream().anyMatch(file -> file.endsWith(System.mapLibraryName("LLVM"))));
        for (Path file : made) {
            try (var damaged = new RandomAccessFile(file.toFile(), "rw")) {
                if (!file.toString().endsWith(".checked")) damaged.setLength(damaged.length() / 7);
            }
            if (file.toString().contains("LLVM"))
                Files.write(file.resolveSibling("partial-1-2"), new byte[9]);
        }
        both.run();
        assertEquals(made, files(cache));
        assertEquals(List.of(), files(work));
    }

    /** A driver may bring an LLVM of its own. */
    @Test
    void cpuAndVulkanShareAProcessInEitherOrder() {
        for (String first : List.of("cpu:cache=0", Lavapipe.device())) {
            Tool all = java(getClass().getName(), first, "cpu:cache=0", Lavapipe.device());
            assertEquals(
                    "777",
                    all.in(work)
                            .environment(Map.of("MESA_SHADER_CACHE_DISABLE", "true"))
                            .run()
                            .output());
        }
    }

    @Test
    void withoutACacheVulkanWorksAndCpuSaysWhatToDo() throws IOException {
        Tool.Result result = run(Path.of("/dev/null"), cache.toString(), Lavapipe.device(), "cpu");
        assertEquals("7", result.out());
        assertTrue(result.err().contains("set QUERN_CACHE to a writable directory"), result.err());
        assertEquals(List.of(), files(cache));
        assertEquals(List.of(), files(work));
    }
}
