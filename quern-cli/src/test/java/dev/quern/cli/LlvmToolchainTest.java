package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.quern.cli.testfile.Outcome;
import dev.quern.cli.testfile.TestRunner;
import dev.quern.cli.testfile.TestSuite;
import dev.quern.testing.Checkout;
import dev.quern.testing.Corpus;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Quern on either side of LLVM's tools. */
class LlvmToolchainTest {
    private static final Path EXAMPLE = Checkout.ROOT.resolve("examples/polynomial.clcpp");

    @TempDir Path folder;

    private static List<Path> cases() throws IOException {
        return TestSuite.find(List.of(Checkout.ROOT.resolve("tests/cases"))).files();
    }

    private static void assertPass(String device, String flags, List<Path> files) {
        try (var host = new ClangHost(device, flags)) {
            var runner = new TestRunner(host);
            var failures = new ArrayList<String>();
            for (Path file : files) {
                Outcome outcome = runner.run(file);
                if (outcome.verdict() != Outcome.Verdict.PASS) failures.add(outcome.line(file));
            }
            assertEquals(List.of(), failures);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O2"})
    void clangsIrGivesTheExpectedResults(String level) throws IOException {
        var files = new ArrayList<>(cases());
        files.addAll(
                Corpus.sample(
                        Corpus.soundPiglitFiles().stream()
                                .filter(file -> file.toString().contains("/execute/"))
                                .toList(),
                        12));
        assertPass("cpu", "-target spir64 " + level, files);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0 -g", "-O3"})
    void soDoesItsIrForThirtyTwoBits(String flags) throws IOException {
        // That one has a table of pointers, for which 32 bits are too few.
        List<Path> files =
                cases().stream()
                        .filter(file -> !file.endsWith("constant-pointer-chain.cl"))
                        .toList();
        assertPass("debug", "-target spir " + flags, Corpus.sample(files, 8));
    }

    private Path viaClang(Corpus.Entry entry, String flags) throws IOException {
        Tool clang =
                ClangHost.clang(
                        List.of(flags.split(" ")), entry.options(), entry.files().getFirst());
        return Files.writeString(folder.resolve("clang.ll"), clang.run().output());
    }

    @TestFactory
    Stream<DynamicTest> darktableReachesVulkanThroughClang() {
        return Corpus.sample(Corpus.programs(Corpus.DARKTABLE), 2).stream()
                .map(entry ->
                        dynamicTest(
                                entry.name(),
                                () -> {
                                    for (String level : List.of("-O0", "-O2")) {
                                        Path spirv = folder.resolve("out.spv");
                                        quern(
                                                        "compile",
                                                        viaClang(entry, "-target spir64 " + level),
                                                        "-o",
                                                        spirv)
                                                .output();
                                        Tool.of("spirv-val", "--target-env", "vulkan1.2", spirv)
                                                .run()
                                                .output();
                                    }
                                }));
    }

    @TestFactory
    Stream<DynamicTest> legalisedProgramsSatisfyLlvmAndTheProfile() {
        return Corpus.sample(Corpus.programs(Corpus.DARKTABLE, Corpus.SILX), 4).stream()
                .map(entry ->
                        dynamicTest(
                                entry.name(),
                                () -> {
                                    Path ir = folder.resolve("legal.ll");
                                    var words =
                                            new ArrayList<Object>(
                                                    List.of(
                                                            "compile",
                                                            "--target",
                                                            "llvm",
                                                            "--profile",
                                                            "igc",
                                                            "-g",
                                                            "-o",
                                                            ir));
                                    words.addAll(entry.files());
                                    words.addAll(entry.options());
                                    quern(words.toArray()).output();
                                    Tool.Result verified =
                                            Tool.of(
                                                            "opt-19",
                                                            "-passes=verify",
                                                            "-disable-output",
                                                            ir)
                                                    .run();
                                    assertFalse(
                                            verified.status() != 0
                                                    || verified.err().contains("warning:"),
                                            verified.err());
                                    assertEquals(
                                            "", quern("verify", "--profile", "igc", ir).output());
                                }));
    }

    /** LLVM would make use of any poison or undefined behaviour that export let in. */
    @Test
    void exportedIrKeepsItsMeaningThroughLlvmsOptimiser() throws IOException {
        for (Path file : Corpus.sample(cases(), 6)) {
            String exported = quern("compile", "--target", "llvm", file).output();
            Files.writeString(
                    folder.resolve("k.ll"),
                    Tool.of("opt-19", "-S", "-O2").input(exported).run().output());
            String text = Files.readString(file);
            String description = text.substring(text.indexOf("/*!") + 3, text.indexOf("!*/"));
            Path test =
                    Files.writeString(
                            folder.resolve("k.program_test"),
                            description.replace("[config]", "[config]\nprogram_source_file: k.ll"));
            assertTrue(
                    quern("test", "--device", "debug", test).output().startsWith("PASS"),
                    file.toString());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0 -g -S -o a.ll", "-O2 -cl-kernel-arg-info -c -o a.bc"})
    void theTemplatedExampleRunsFromTextAndFromBitcode(String flags) {
        Tool.of("clang-19", "-target", "spir64", "-emit-llvm", List.of(flags.split(" ")), EXAMPLE)
                .in(folder)
                .run()
                .output();
        Path file = folder.resolve(flags.substring(flags.lastIndexOf(' ') + 1));
        assertEquals(
                "z = [[-3.0, -6.0], [-13.0, 26.0]]",
                quern("run", file, "--kernel", "complex", "z=[0,1,1,1]", "--print", "z").output());
    }

    @Test
    void aConstructorMayKeepAddresses() throws IOException {
        Path source =
                Files.writeString(
                        folder.resolve("list.clcpp"),
                        """
                        struct Node { long value; Node *next; Node(int n, Node *next) : value((long)n << 48), next(next) {} };
                        Node tail(1, nullptr), head(2, &tail);
                        kernel void k(global long *out) { for (Node *n = &head; n; n = n->next) *out = *out * 10 + (n->value >> 48); }
                        """);
        Path ir =
                Files.writeString(
                        folder.resolve("list.ll"),
                        Tool.of(
                                        "clang-19",
                                        "-target",
                                        "spir64",
                                        "-O0",
                                        "-g",
                                        "-S",
                                        "-emit-llvm",
                                        "-o",
                                        "-",
                                        source)
                                .run()
                                .output());
        assertEquals(
                "out = [21]",
                quern("run", ir, "--device", "debug", "out=zeros:1", "--print", "out").output());
    }

    @Test
    void damagedBitcodeIsTheUsersFault() throws IOException {
        Path file =
                Files.write(
                        folder.resolve("a b.bc"),
                        new byte[] {'B', 'C', (byte) 0xC0, (byte) 0xDE, 1, 2, 3, 4});
        quern("check", file).assertFails(Exit.FAULT, "a b.bc", "cannot read this bitcode");
    }

    @Test
    void optRunsTheCallSimplifierOnClangsIr() throws IOException {
        Path ir =
                Files.writeString(
                        folder.resolve("a.ll"),
                        """
                        define spir_func float @f(float %x) {
                          %y = call spir_func float @_Z3powff(float %x, float 2.0) #0
                          call void @elsewhere(float %y)
                          ret float %y
                        }
                        declare spir_func float @_Z3powff(float, float) #0
                        declare void @elsewhere(float)
                        attributes #0 = { convergent nounwind willreturn memory(none) }
                        """);
        String text = quern("opt", ir, "--passes", "simplify-calls").output();
        assertTrue(text.contains("fmul float %x, %x") && text.contains("@elsewhere(float %"), text);
        Tool.of("opt-19", "-passes=verify", "-disable-output").input(text).run().output();
    }

    @Test
    void verifyNamesTheSourceLineOfAViolation() throws IOException {
        Path source =
                Files.writeString(
                        folder.resolve("k.cl"),
                        "kernel void k(global float *p) {\n  *p = p[1] * p[2] + p[3];\n}\n");
        assertEquals("", quern("verify", source).output());
        quern("verify", source, "--profile", "igc")
                .assertFails(
                        Exit.FAULT,
                        "in @k: the igc profile has no intrinsic llvm.fmuladd.f32",
                        "k.cl:2:");
    }

    @Test
    void demanglePrintsSignatures() {
        assertEquals(
                List.of(
                        "float4 fma(float4, float4, float4)",
                        "blur(global float *)",
                        "k::tile",
                        "printf"),
                quern("demangle", "_Z3fmaDv4_fS_S_", "@_Z4blurPU3AS1f", "_ZZ1kE4tile", "printf")
                        .output()
                        .lines()
                        .toList());
        quern("demangle", "_Z3fmaS_").assertFails(Exit.FAULT, "cannot demangle '_Z3fmaS_'");
    }
}
