package dev.quern.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.cli.testfile.Outcome;
import dev.quern.cli.testfile.TestRunner;
import dev.quern.cli.testfile.TestSuite;
import dev.quern.fuzz.Judge.Results;
import dev.quern.fuzz.kernel.KernelGenerator;
import dev.quern.fuzz.kernel.Sample;
import dev.quern.testing.Checkout;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** A quick sample of what {@code scripts/fuzz kernels} does at length. */
@Lavapipe.Tested
class DifferentialTest {
    private static final Judge JUDGE = new Judge();

    @AfterAll
    static void close() {
        JUDGE.close();
    }

    static LongStream seeds() {
        return LongStream.range(0, 36);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void cpuAgreesWithDebug(long seed) {
        assertAgrees(seed, "cpu-by-turns");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void vulkanAgreesWithDebug(long seed) {
        assertAgrees(seed, Lavapipe.device());
    }

    private static void assertAgrees(long seed, String name) {
        Sample sample = KernelGenerator.generate(seed);
        for (String device : Lineup.of(List.of(name), seed, sample)) {
            assertNull(
                    JUDGE.check(sample, JUDGE.expected(sample), device),
                    "shrink it with: scripts/fuzz kernels --count 1 --from %d --device '%s'"
                            .formatted(seed, device));
        }
    }

    static List<Path> pastFailures() throws IOException {
        return TestSuite.find(List.of(Checkout.ROOT.resolve("tests/generated"))).files();
    }

    @ParameterizedTest
    @MethodSource("pastFailures")
    void aPastFailurePassesWhereItFailed(Path file) throws IOException {
        String heading = Files.readAllLines(file).getFirst();
        String device = heading.substring("// On ".length(), heading.indexOf(": "));
        if (device.contains("vulkan")) {
            String[] parts = device.split("vulkan:?", 2);
            device =
                    parts[0] + (parts[1].isEmpty() ? Lavapipe.device() : Lavapipe.device(parts[1]));
        }
        assertPasses(file, device);
    }

    private static void assertPasses(Path file, String device) {
        Outcome outcome = new TestRunner(JUDGE.host(device)).run(file);
        assertEquals(Outcome.Verdict.PASS, outcome.verdict(), outcome.reason());
    }

    /** The first kernel that has this text. */
    private static Sample sampleWith(String text) {
        return LongStream.range(0, 1000)
                .mapToObj(KernelGenerator::generate)
                .filter(each -> each.source().contains(text))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aSeedAlwaysGivesTheSameKernel() {
        assertEquals(KernelGenerator.generate(7).source(), KernelGenerator.generate(7).source());
    }

    @Test
    void oneWrongNumberIsAFault() {
        Sample sample = KernelGenerator.generate(1);
        var buffers = new TreeMap<>(JUDGE.expected(sample).buffers());
        var numbers = new ArrayList<>(buffers.lastEntry().getValue());
        numbers.add("1" + numbers.removeLast());
        buffers.put(buffers.lastKey(), numbers);
        assertEquals(
                "wrong result",
                JUDGE.check(sample, new Results(buffers, List.of()), "debug").kind());
    }

    @Test
    void aMissingLineIsAFault() {
        Sample sample = sampleWith("printf(");
        Results right = JUDGE.expected(sample);
        var wrong = new Results(right.buffers(), right.lines().subList(1, right.lines().size()));
        String device = Lineup.of(List.of("debug"), 0, sample).getFirst();
        assertEquals("wrong text", JUDGE.check(sample, wrong, device).kind());
    }

    @Test
    void shrinkingKeepsOnlyWhatMatters() {
        Sample sample = sampleWith("atomic_add(");
        String small =
                Shrinker.shrink(sample, each -> each.source().contains("atomic_add(")).source();
        assertTrue(small.contains("atomic_add(") && small.lines().count() < 15, small);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alias",
                "local ",
                "struct",
                "double",
                "cl_khr_fp16",
                "vstore_half",
                "write_imagef",
                "image2d_array_t",
                "image1d_buffer_t",
                ", sampler_t",
                "4294967291UL"
            })
    void aKernelPassesAsATestFile(String text, @TempDir Path folder) throws IOException {
        Sample sample = sampleWith(text);
        String file = sample.testFile(text, JUDGE.expected(sample).buffers());
        assertPasses(
                Files.writeString(folder.resolve("k.cl"), file),
                Lineup.of(List.of("debug"), 0, sample).getFirst());
    }
}
