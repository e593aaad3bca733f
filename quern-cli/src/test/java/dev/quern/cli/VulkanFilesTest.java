package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.cli.host.Host;
import dev.quern.cli.host.QuernHost;
import dev.quern.cli.testfile.Outcome;
import dev.quern.cli.testfile.TestRunner;
import dev.quern.cli.testfile.TestSuite;
import dev.quern.compiler.Compiler;
import dev.quern.front.link.ModuleLinker;
import dev.quern.front.link.ObjectFile;
import dev.quern.ir.Module;
import dev.quern.ir.text.IrPrinter;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.options.Flag;
import dev.quern.runtime.Device;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.testing.Checkout;
import dev.quern.testing.Corpus;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Self-checking kernels on lavapipe, under each ABI. */
@Lavapipe.Tested
class VulkanFilesTest {
    private static final Path TESTS = Checkout.ROOT.resolve("tests");

    /** lavapipe's sub-groups have 8 lanes, and some kernels require more. */
    private static final String TOO_WIDE = "work-items in a sub-group, but the limit is";

    /** These compute with subnormal doubles, which a driver that flushes takes for zeros. */
    private static final List<String> WITH_SUBNORMALS =
            List.of("selection.cl", "amdgcn-f64-inline-immediates.cl");

    private static List<Path> cases() throws IOException {
        return TestSuite.find(List.of(TESTS.resolve("cases"))).files();
    }

    @Test
    void ownFilesPass() throws IOException {
        var files = new ArrayList<>(TestSuite.find(List.of(TESTS)).files());
        files.removeAll(cases());
        var chosen = new ArrayList<>(cases());
        chosen.addAll(Corpus.sample(files, 16));
        assertAllPass(host(), runnable(chosen));
    }

    @Test
    void soundPiglitFilesPass() throws IOException {
        List<Path> files = Corpus.soundPiglitFilesWithoutFma();
        assertAllPass(host(), runnable(Corpus.sample(files, 20)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-spv-version=1.0 " + ClspvCommandTest.CLVK,
                "-physical-storage-buffers",
                "-no-8bit-storage=ssbo -no-16bit-storage=ssbo -int8=0 -int16=0 -fp16=0 -spv-version=1.3",
                "-pod-ubo -cluster-pod-kernel-args=0 -constant-args-ubo -module-constants-in-storage-buffer=0"
            })
    void casesPassUnderOtherFlags(String flags) throws IOException {
        // A device's options are separated by commas, and no list here needs more than its first
        // item.
        String option = "flags=" + flags.replaceAll(",\\S*", "");
        assertAllPass(host(option, "staging=true"), Corpus.sample(cases(), 10));
    }

    @Test
    void casesPassAfterSeparateLinking() throws IOException {
        assertAllPass(new LinkingHost(Device.open(Lavapipe.device())), Corpus.sample(cases(), 10));
    }

    private static List<Path> runnable(List<Path> files) {
        try (Device device = Device.open(Lavapipe.device())) {
            if (device.info().features().subnormals()) return files;
        }
        return files.stream()
                .filter(file -> WITH_SUBNORMALS.stream().noneMatch(file::endsWith))
                .toList();
    }

    private static Host host(String... options) {
        return new QuernHost(Device.open(Lavapipe.device(options)), kernel -> kernel);
    }

    private static void assertAllPass(Host host, List<Path> files) {
        try (host) {
            var runner = new TestRunner(host);
            List<String> failures =
                    files.parallelStream()
                            .flatMap(file -> failures(file, runner.run(file)))
                            .toList();
            assertEquals(List.of(), failures);
        }
    }

    private static Stream<String> failures(Path file, Outcome outcome) {
        if (outcome.verdict() == Outcome.Verdict.PASS) return Stream.of();
        return (outcome.line(file) + "\n" + outcome.detail())
                .lines()
                .filter(line -> !line.isBlank() && !line.contains(TOO_WIDE));
    }

    /** Takes each source through an object file, and links it with another. */
    private static final class LinkingHost implements Host {
        private final Features features;
        private final Host inner;

        LinkingHost(Device device) {
            features = device.info().features();
            inner = new QuernHost(device, kernel -> kernel);
        }

        @Override
        public Traits traits() {
            return inner.traits();
        }

        @Override
        public Program build(Source source, List<String> options) {
            Source other =
                    Source.of(
                            "other.cl",
                            "constant int spare[] = {1}; int unused(int i) { return spare[i]; }");
            Module linked =
                    ModuleLinker.program(List.of(object(other, options), object(source, options)));
            return inner.build(Source.of(source.name() + ".ll", IrPrinter.print(linked)), options);
        }

        private ObjectFile object(Source source, List<String> options) {
            var words = new ArrayList<>(options);
            words.add(Flag.COMPILE_ONLY.spelling());
            Module module =
                    new Compiler(features)
                            .compile(
                                    List.of(source),
                                    BuildOptions.parse(words),
                                    IncludeResolver.files())
                            .module();
            return ObjectFile.read(
                    Source.of(source.name(), new ObjectFile(source.name(), module).text()));
        }

        @Override
        public void close() {
            inner.close();
        }
    }
}
