package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.quern.cli.SpirvHost.Producer;
import dev.quern.cli.testfile.Outcome;
import dev.quern.cli.testfile.TestRunner;
import dev.quern.cli.testfile.TestSuite;
import dev.quern.runtime.Device;
import dev.quern.runtime.Program;
import dev.quern.source.Source;
import dev.quern.testing.Checkout;
import dev.quern.testing.Corpus;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The SPIR-V of real compilers as a source, and the commands that take it. */
class SpirvToolchainTest {
    private static final Path SAXPY = Checkout.ROOT.resolve("examples/saxpy.cl");

    /** Clang 15 or its translator makes no module of these, or they are not OpenCL C. */
    private static final List<String> UNTRANSLATABLE =
            List.of(
                    "assembly.cl",
                    "atomic-c11.cl",
                    "blocks.cl",
                    "clang-atomics.cl",
                    "clang-floats.cl",
                    "clang-integers.cl",
                    "clang-memory.cl",
                    "half-from-words.cl",
                    "igc-builtins.program_test",
                    "integers.cl",
                    "layouts.cl",
                    "operations.program_test",
                    "sub-group-intel-sizes.cl",
                    "sub-group-intel.cl");

    /** Optimised, these have a freeze and a 3-bit switch, on which translator 15 fails. */
    private static final List<String> UNTRANSLATABLE_OPTIMISED =
            List.of(
                    "signed-remainder-negative-operands.cl",
                    "switch-masked-selector-fall-through.cl");

    @TempDir Path folder;

    @ParameterizedTest
    @CsvSource({
        "QUERN, cpu, tests",
        "TRANSLATOR, cpu, tests",
        "OPTIMISING_TRANSLATOR, debug, tests/cases",
        "OCLOC, debug, tests/cases"
    })
    void testFilesGiveTheirResults(Producer producer, String device, String tests)
            throws IOException {
        var files = new ArrayList<>(TestSuite.find(List.of(Checkout.ROOT.resolve(tests))).files());
        List<String> leftOut =
                switch (producer) {
                    case TRANSLATOR -> UNTRANSLATABLE;
                    case OPTIMISING_TRANSLATOR -> UNTRANSLATABLE_OPTIMISED;
                    case QUERN, OCLOC -> List.of();
                };
        files.removeIf(file -> leftOut.contains(file.getFileName().toString()));
        var failures = new ArrayList<String>();
        try (var host = new SpirvHost(device, producer, folder)) {
            for (Path file : Corpus.sample(files, 10)) {
                Outcome outcome = new TestRunner(host).run(file);
                if (outcome.verdict() != Outcome.Verdict.PASS) failures.add(outcome.line(file));
            }
        }
        assertEquals(List.of(), failures);
    }

    @TestFactory
    Stream<DynamicTest> realProgramsReachVulkanThroughOcloc() {
        return Corpus.sample(Corpus.programs(Corpus.DARKTABLE, Corpus.SILX), 3).stream()
                .map(program -> dynamicTest(program.name(), () -> assertReachesVulkan(program)));
    }

    private void assertReachesVulkan(Corpus.Entry program) throws IOException {
        var joined = new StringBuilder();
        for (Path file : program.files()) joined.append("#include \"").append(file).append("\"\n");
        Path source = Files.writeString(folder.resolve("joined.cl"), joined);
        Path shader = folder.resolve("shader.spv");
        quern("compile", SpirvHost.ocloc(source, program.options(), folder), "-o", shader).output();
        Tool.of("spirv-val", "--target-env", "vulkan1.2", shader).run().output();
    }

    private Path compiled(Path source, Object... options) {
        Path module = folder.resolve("kernel.spv");
        quern(
                        Stream.concat(
                                        Stream.of(
                                                "compile",
                                                source,
                                                "--target",
                                                "opencl",
                                                "-o",
                                                module),
                                        Stream.of(options))
                                .toArray())
                .output();
        return module;
    }

    private static String saxpy(Path module) {
        return quern(
                        "run",
                        module,
                        "--device",
                        "debug",
                        "a=2",
                        "x=[1,2]",
                        "y=[10,20]",
                        "--print",
                        "y")
                .output();
    }

    @Test
    void eitherByteOrderAndEitherAddressWidthRunsUnderAnyName() throws IOException {
        assertEquals("y = [12.0, 24.0]", saxpy(compiled(SAXPY, "--pointer-bits", "32")));
        var words =
                ByteBuffer.wrap(Files.readAllBytes(compiled(SAXPY))).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer swapped = ByteBuffer.allocate(words.capacity());
        swapped.asIntBuffer().put(words.asIntBuffer());
        assertEquals(
                "y = [12.0, 24.0]", saxpy(Files.write(folder.resolve("swapped"), swapped.array())));
    }

    @Test
    void everyCommandTakesAModule() {
        Path module = compiled(SAXPY);
        quern("check", module).output();
        assertEquals("", quern("verify", module).output());
        assertEquals(quern("inspect", SAXPY).output(), quern("inspect", module).output());
        assertTrue(quern("opt", module).output().contains("define spir_kernel void @saxpy("));
        assertTrue(quern("opt", module, "--target", "cpu").output().contains(" x float>"));
        Path shader = folder.resolve("shader.spv");
        quern("clspv", module, "-o", shader).output();
        assertTrue(quern("clspv-reflection", shader).output().contains("kernel,saxpy,arg,y,"));
        quern("check", module, SAXPY).assertFails(Exit.USAGE, "cannot be joined");
    }

    @Test
    void packetsGoThroughPipes() throws IOException {
        Path source =
                Files.writeString(
                        folder.resolve("k.cl"),
                        """
                        kernel void k(read_only pipe int in, write_only pipe int out) {
                            int x, y;
                            reserve_id_t pair = CLK_NULL_RESERVE_ID;
                            if (!is_valid_reserve_id(pair)) pair = reserve_read_pipe(in, 2);
                            read_pipe(in, pair, 0, &x);
                            read_pipe(in, pair, 1, &y);
                            commit_read_pipe(in, pair);
                            x = 100 * x + 10 * y + get_pipe_max_packets(out);
                            write_pipe(out, &x);
                        }
                        """);
        Path module = SpirvHost.ocloc(source, List.of("-cl-std=CL2.0"), folder);
        assertEquals(
                "out = [345]",
                quern(
                                "run",
                                module,
                                "--device",
                                "debug",
                                "--global",
                                1,
                                "in=[3,4]",
                                "out=empty:5",
                                "--print",
                                "out")
                        .output());
    }

    @Test
    void aModuleCannotBeIncluded() throws IOException {
        Path source =
                Files.writeString(folder.resolve("k.cl"), "#include \"" + compiled(SAXPY) + "\"\n");
        quern("check", source).assertFails(Exit.FAULT, "it is SPIR-V, not text");
    }

    @Test
    void debugInformationDescribesParametersAsTheSourceDoes() throws IOException {
        Path source =
                Files.writeString(
                        folder.resolve("k.cl"),
                        """
                        enum Mode { OFF, ON };
                        struct Cell { uchar tag; float3 at; ushort grid[2][3]; enum Mode mode;
                                            global struct Cell *next; union Both { uint u; float f; } both; };
                        typedef ulong2 Wide;
                        kernel void k(global struct Cell *cells, struct Cell one, global Wide *wide, uint n) { cells[n] = one; *wide = -n; }
                        """);
        Path module =
                SpirvHost.translated(source, List.of(), List.of("-O0", "-g"), List.of(), folder);
        assertEquals(parameters(source), parameters(module));
    }

    private static List<String> parameters(Path file) throws IOException {
        try (Device device = Device.open("debug");
                Program program = device.build(List.of(Source.read(file)), "")) {
            return program.kernel("k").parameters().stream()
                    .map(each -> each.name() + " " + each.kind())
                    .toList();
        }
    }

    @Test
    void aVulkanModuleIsNamedInOneLine() {
        Path shader = folder.resolve("shader.spv");
        quern("compile", SAXPY, "-o", shader).output();
        Invocation refused = quern("check", shader);
        refused.assertFails(Exit.FAULT, "shader.spv is a SPIR-V shader for Vulkan");
        assertEquals(1, refused.err().lines().count());
    }

    @Test
    void aFaultNamesItsLineOfSourceOrElseItsInstruction() throws IOException {
        Path source =
                Files.writeString(
                        folder.resolve("k.cl"), "kernel void k(global int *p) {\n  p[5] = 1;\n}\n");
        quern("run", SpirvHost.ocloc(source, List.of("-g"), folder), "--global", 1, "p=zeros:2")
                .assertFails(Exit.FAULT, "k.cl:2:", "p[5] = 1;", "argument 'p'");
        Path module = compiled(source);
        List<String> listing =
                Tool.of("spirv-dis", "--no-header", module)
                        .run()
                        .output()
                        .lines()
                        .map(String::strip)
                        .toList();
        long line = listing.stream().takeWhile(text -> !text.startsWith("OpStore")).count() + 1;
        quern("run", module, "--global", 1, "p=zeros:2")
                .assertFails(Exit.FAULT, "kernel.spv:" + line + ":1: error");
    }

    @Test
    void parametersKeepTheirNamesTypesAndLayouts() throws IOException {
        Path source =
                Files.writeString(
                        folder.resolve("k.cl"),
                        """
                        typedef struct { char c; long n; } Pair;
                        kernel void k(global uint *out, Pair pair) { *out = pair.c + pair.n; }
                        """);
        Path module = SpirvHost.ocloc(source, List.of(), folder);
        assertEquals(
                "out = [4000000001]",
                quern(
                                "run",
                                module,
                                "--global",
                                1,
                                "out=zeros:1",
                                "pair={1,4000000000}",
                                "--print",
                                "out")
                        .output());
    }
}
