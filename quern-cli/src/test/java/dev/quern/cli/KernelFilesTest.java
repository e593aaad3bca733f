package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.cli.testfile.TestSuite;
import dev.quern.runtime.Device;
import dev.quern.testing.Checkout;
import dev.quern.testing.Corpus;
import dev.quern.testing.InstructionSets;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Self-checking kernels pass on every device. A skipped file counts as a failure. */
class KernelFilesTest {
    static List<String> everyInstructionSet() {
        return InstructionSets.devices();
    }

    @ParameterizedTest
    @MethodSource("everyInstructionSet")
    @ValueSource(strings = {"debug", "cpu:lanes=16"})
    void ownFilesPass(String device) throws IOException {
        assertAllPass(device, TestSuite.find(List.of(Checkout.ROOT.resolve("tests"))).files());
    }

    @ParameterizedTest
    @MethodSource("everyInstructionSet")
    @ValueSource(strings = "debug")
    void soundPiglitFilesPass(String device) throws IOException {
        List<Path> files = Corpus.soundPiglitFiles();
        assertEquals(613, files.size());
        try (Device opened = Device.open(device)) {
            if (!opened.info().features().fusedFma()) files = Corpus.soundPiglitFilesWithoutFma();
        }
        assertAllPass(device, files);
    }

    private static void assertAllPass(String device, List<Path> files) {
        var words = new ArrayList<Object>(List.of("test", "--device", device));
        words.addAll(files);
        Invocation run = Invocation.quern(words.toArray());
        assertEquals(
                List.of(files.size() + " passed, 0 failed, 0 skipped"),
                run.out().lines().filter(line -> !line.startsWith("PASS ")).toList(),
                run.err());
    }
}
