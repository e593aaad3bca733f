package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Range;
import dev.quern.testing.Checkout;
import dev.quern.testing.Lavapipe;
import dev.quern.testing.Prerequisites;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code QUERN_LLVM}, in processes that lack LLVM's jar. */
@EnabledOnOs(OS.LINUX)
class NamedLlvmTest {
    private static final String CLASS_PATH =
            Stream.of(System.getProperty("java.class.path").split(":", -1))
                    .filter(entry -> !entry.contains("/org/bytedeco/"))
                    .collect(joining(":"));

    /** One for all the tests, since each library is copied into it. */
    @TempDir static Path cache;

    @TempDir Path folder;

    /** Runs a kernel on each device that is named, and keeps them all open. */
    static final class Squares {
        public static void main(String[] names) {
            for (String name : names) {
                Device device = Device.open(name);
                Buffer x = device.buffer(new int[] {7});
                device.build("kernel void square(global int *x) { *x *= *x; }")
                        .kernel("square")
                        .run(Range.of(1), x);
                System.out.print(x.toIntArray()[0] + " ");
            }
        }
    }

    /** JUnit would warn about each link that it deletes. */
    @AfterAll
    static void deleteLinks() {
        Tool.of("find", cache, "-type", "l", "-delete").run().output();
    }

    private static Path debian(int version) {
        String machine = Tool.of("uname", "-m").run().output().strip();
        Path library = Path.of("/usr/lib/%s-linux-gnu/libLLVM-%d.so".formatted(machine, version));
        if (!Files.exists(library)) throw Prerequisites.missing(library.toString());
        return library;
    }

    /** The current lavapipe's own, which needs other libraries of its prefix. */
    private static Path condaForge() throws IOException {
        try (var found = Files.newDirectoryStream(Checkout.peer("lavapipe/lib"), "libLLVM.so.*")) {
            return found.iterator().next();
        }
    }

    @Test
    void debiansAndCondaForgesPassTheKernelFiles() throws IOException {
        for (Path library : List.of(debian(19), condaForge())) {
            Tool test = java(library, Main.class, "test", Checkout.ROOT.resolve("tests"));
            String report = test.run().output();
            assertTrue(report.endsWith(" passed, 0 failed, 0 skipped\n"), report);
        }
    }

    @Test
    void bothReadBitcode() throws IOException {
        String source = "kernel void k(global int *x) { *x += 5; }";
        String clang = "clang-19 -target spir64 -O2 -emit-llvm -c -x cl - -o k.bc";
        Tool.of(List.of(clang.split(" ", -1))).in(folder).input(source).run().output();
        for (Path library : List.of(debian(19), condaForge())) {
            Tool run = java(library, Main.class, "run", "k.bc", "arg0=[1]", "--print", "arg0");
            assertEquals("arg0 = [6]\n", run.run().output());
        }
    }

    @Test
    void lavapipeMayHaveAnotherLlvmOrTheSame() throws IOException {
        String current;
        Path manifests = Checkout.peer("lavapipe/share/vulkan/icd.d");
        try (var found = Files.newDirectoryStream(manifests, "lvp_icd*")) {
            current = found.iterator().next().toString();
        }
        String vulkan = Lavapipe.device();
        for (Path library : List.of(debian(19), condaForge())) {
            for (var driver :
                    List.of(Map.<String, String>of(), Map.of("VK_ICD_FILENAMES", current))) {
                for (var order :
                        List.of(List.of("cpu:cache=0", vulkan), List.of(vulkan, "cpu:cache=0"))) {
                    Tool both = java(library, Squares.class, order.toArray()).environment(driver);
                    assertEquals("49 49 ", both.run().output());
                }
            }
        }
    }

    @Test
    void theCodeCacheTellsLibrariesApart() throws IOException {
        Path twin = Files.copy(debian(19), folder.resolve("twin.so"));
        long first = entriesAfterRunningOn(debian(19));
        assertEquals(first, entriesAfterRunningOn(debian(19)));
        assertTrue(entriesAfterRunningOn(twin) > first);
    }

    private long entriesAfterRunningOn(Path library) throws IOException {
        assertEquals("49 ", java(library, Squares.class, "cpu").run().output());
        try (Stream<Path> files = Files.walk(cache.resolve("code"))) {
            return files.filter(Files::isRegularFile).count();
        }
    }

    @Test
    void whatIsNoSuitableLlvmIsRefused() throws IOException {
        assertRefused(folder.resolve("absent.so"), "absent.so is not a file");
        assertRefused(
                debian(15), "older than LLVM 16; set QUERN_LLVM to the library of LLVM 18 to");
        assertRefused(Path.of(System.getProperty("java.home"), "lib/libzip.so"), "is not LLVM");
        try (InputStream whole = Files.newInputStream(debian(19))) {
            Path start = Files.write(folder.resolve("start.so"), whole.readNBytes(1 << 20));
            assertRefused(start, "start.so, which QUERN_LLVM names: the file is cut short");
        }
        assertRefused(imitation(99), "is LLVM 99.1.2; set QUERN_LLVM");
    }

    @Test
    void aLibraryThatWillNotLoadGetsTheSystemsReason() throws IOException {
        Path library = imitation(20);
        String contents = Files.readString(library, ISO_8859_1);
        Files.writeString(library, contents.replace("libc.so.6", "libq.so.6"), ISO_8859_1);
        assertRefused(library, "QUERN_LLVM names: libq.so.6: cannot open shared object file");
    }

    /** A library that has LLVM's version and little else. */
    private Path imitation(int major) {
        String source =
                """
                #include <stdlib.h>
                void LLVMGetVersion(int *a, int *b, int *c) { *a = MAJOR, *b = 1, *c = 2; }
                int LLVMIsMultithreaded(void (*last)(void)) { return atexit(last); }
                """;
        Path library = folder.resolve("imitation.so");
        Tool.of("cc", "-shared", "-fPIC", "-DMAJOR=" + major, "-xc", "-", "-o", library)
                .input(source)
                .run()
                .output();
        return library;
    }

    private void assertRefused(Path library, String reason) {
        Tool.Result result = java(library, Squares.class, "cpu").run();
        assertEquals(1, result.status());
        assertTrue(result.err().lines().findFirst().orElse("").contains(reason), result.err());
    }

    private Tool java(Path library, Class<?> main, Object... arguments) {
        return Tool.of(
                        System.getProperty("java.home") + "/bin/java",
                        List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xss16m"),
                        List.of("--enable-native-access=ALL-UNNAMED", "-cp", CLASS_PATH),
                        main.getName(),
                        List.of(arguments))
                .in(folder)
                .environment(
                        Map.of("QUERN_LLVM", library.toString(), "QUERN_CACHE", cache.toString()));
    }
}
