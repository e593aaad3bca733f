package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.cli.host.Host;
import dev.quern.cli.host.QuernHost;
import dev.quern.cli.testfile.Outcome;
import dev.quern.cli.testfile.TestRunner;
import dev.quern.cli.testfile.TestSuite;
import dev.quern.options.BuildOptions;
import dev.quern.runtime.Device;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.testing.Checkout;
import dev.quern.testing.Corpus;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Runs the opencl target's output. Khronos's translator reads it, as it does inside most drivers,
 * and the debug device runs the LLVM IR that comes out.
 */
class OpenClSpirvTest {
    private static final Target TARGET = Target.opencl();

    @TempDir Path folder;

    @TestFactory
    Stream<DynamicTest> testFilesPass() throws IOException {
        var host =
                new Translating(
                        new QuernHost(Device.open("debug"), UnaryOperator.identity()), folder);
        List<Path> files = TestSuite.find(List.of(Checkout.ROOT.resolve("tests"))).files();
        return Corpus.sample(files, 20).stream()
                .map(file -> dynamicTest(file.toString(), () -> assertPasses(host, file)))
                .onClose(host::close);
    }

    private static void assertPasses(Host host, Path file) {
        Outcome outcome = new TestRunner(host).run(file);
        assertEquals(Outcome.Verdict.PASS, outcome.verdict(), outcome.line(file));
    }

    private record Translating(Host device, Path folder) implements Host {
        @Override
        public Traits traits() {
            return device.traits();
        }

        @Override
        public Program build(Source source, List<String> options) {
            byte[] spirv =
                    Quern.compile(
                                    List.of(source),
                                    BuildOptions.parse(options),
                                    IncludeResolver.files(),
                                    TARGET)
                            .bytes();
            Path file = folder.resolve("module.spv");
            assertDoesNotThrow(() -> Files.write(file, spirv));
            Tool.of("spirv-val", file).run().output();
            Path bitcode = folder.resolve("module.bc");
            Tool.of("llvm-spirv-15", "-r", "--spirv-target-env=CL2.0", file, "-o", bitcode)
                    .run()
                    .output();
            return device.build(
                    Source.of("module.ll", Tool.of("opt-19", "-S", bitcode).run().output()),
                    options);
        }

        @Override
        public void close() {
            device.close();
        }
    }
}
