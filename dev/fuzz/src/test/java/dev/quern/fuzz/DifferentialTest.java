package dev.quern.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.cli.host.QuernHost;
import dev.quern.cli.testfile.Outcome;
import dev.quern.cli.testfile.TestRunner;
import dev.quern.cli.testfile.TestSuite;
import dev.quern.fuzz.kernel.KernelGenerator;
import dev.quern.fuzz.kernel.Sample;
import dev.quern.fuzz.kernel.Sample.Results;
import dev.quern.runtime.Device;
import dev.quern.testing.Checkout;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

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
        assertAgrees(
                seed,
                Lineup.of(List.of("cpu-by-turns"), seed, KernelGenerator.generate(seed))
                        .getFirst());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void vulkanAgreesWithDebug(long seed) {
        assertAgrees(seed, Lavapipe.device());
    }

    private static void assertAgrees(long seed, String device) {
        Sample sample = KernelGenerator.generate(seed);
        assertNull(
                JUDGE.check(sample, JUDGE.expected(sample), device),
                "shrink it with: scripts/fuzz kernels --count 1 --from " + seed);
    }

    static List<Path> pastFailures() throws IOException {
        return TestSuite.find(List.of(Checkout.ROOT.resolve("tests/generated"))).files();
    }

    @ParameterizedTest
    @MethodSource("pastFailures")
    void aPastFailurePassesWhereItFailed(Path file) throws IOException {
        String heading = Files.readAllLines(file).getFirst();
        String device = heading.substring("// On ".length(), heading.indexOf(": "));
        if (device.equals("vulkan")) device = Lavapipe.device();
        else if (device.startsWith("vulkan:")) device = Lavapipe.device(device.split(":", 2)[1]);
        try (var host = new QuernHost(Device.open(device), kernel -> kernel)) {
            Outcome outcome = new TestRunner(host).run(file);
            assertEquals(Outcome.Verdict.PASS, outcome.verdict(), outcome.reason());
        }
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
        assertEquals("wrong result", JUDGE.check(sample, new Results(buffers), "debug").kind());
    }

    @Test
    void shrinkingKeepsOnlyWhatMatters() {
        Sample sample =
                seeds().mapToObj(KernelGenerator::generate)
                        .filter(each -> each.source().contains("atomic_add("))
                        .findFirst()
                        .orElseThrow();
        String small =
                Shrinker.shrink(sample, each -> each.source().contains("atomic_add(")).source();
        assertTrue(small.contains("atomic_add(") && small.lines().count() < 15, small);
    }

    @Test
    void aKernelPassesAsATestFile(@TempDir Path folder) throws IOException {
        try (var host = new QuernHost(Device.open("debug"), kernel -> kernel)) {
            for (long seed : seeds().limit(12).toArray()) {
                Sample sample = KernelGenerator.generate(seed);
                String text = sample.testFile("seed " + seed, JUDGE.expected(sample));
                Outcome outcome =
                        new TestRunner(host).run(Files.writeString(folder.resolve("k.cl"), text));
                assertEquals(Outcome.Verdict.PASS, outcome.verdict(), outcome.reason());
            }
        }
    }
}
