package dev.quern.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.testing.Corpus;
import dev.quern.testing.OpenClDriver;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** piglit's tests of the host API, through the system's loader. */
class PiglitHostTest {
    private static final String PASSED = "PIGLIT: {\"result\": \"pass\" }";

    /** These fail on PoCL and on Intel's runtime too. */
    private static final Set<String> UNSOUND =
            Set.of(
                    // It makes a kernel of a binary that it has not built.
                    "cl-api-create-program-with-binary",
                    // It wants the size of a queue on the host.
                    "cl-api-get-command-queue-info",
                    // It wants the version of its own headers.
                    "cl-api-get-device-info",
                    // The loader takes its null platform for the default one.
                    "cl-api-get-extension-function-address-for-platform",
                    // Its sub-buffer is misaligned.
                    "cl-custom-use-sub-buffer-in-kernel");

    private static Path piglit() throws IOException {
        try (Stream<Path> machines = Files.list(Corpus.folder("piglit").resolve("usr/lib"))) {
            return machines.findFirst().orElseThrow().resolve("piglit");
        }
    }

    static List<String> programs() throws IOException {
        try (Stream<Path> files = Files.list(piglit().resolve("bin"))) {
            List<String> all =
                    files.map(file -> file.getFileName().toString())
                            .filter(name ->
                                    name.matches("cl-(api|custom)-.*") && !UNSOUND.contains(name))
                            .sorted()
                            .toList();
            return Corpus.sample(all, 15);
        }
    }

    private static Tool tool(String program, Object... arguments) throws IOException {
        return OpenClDriver.run(piglit().resolve("bin").resolve(program), List.of(arguments))
                .environment(Map.of("LD_LIBRARY_PATH", piglit().resolve("lib").toString()));
    }

    @ParameterizedTest
    @MethodSource("programs")
    void aProgramPasses(String program) throws IOException {
        String output = tool(program).run().output();
        assertTrue(output.contains(PASSED), output);
    }

    @Test
    void aKernelThatReadsPastItsBufferPassesUnlessStrict() throws IOException {
        Path file = piglit().resolve("generated_tests/cl/vload/vload-int-local.cl");
        Tool.Result tolerant = tool("cl-program-tester", file).run();
        assertTrue(tolerant.output().contains(PASSED), tolerant.out());
        assertTrue(tolerant.err().contains("kernel 'vload3_local_offset'"), tolerant.err());
        assertEquals(
                1,
                tool("cl-program-tester", file)
                        .environment(Map.of("QUERN_STRICT", "1"))
                        .run()
                        .status());
    }
}
