package dev.quern.back.vulkan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.options.BuildOptions;
import dev.quern.source.BuildException;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.testing.Checkout;
import dev.quern.testing.Corpus;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Real programs give modules that spirv-val accepts. */
class ValidityTest {
    private static final Target DEFAULT = Target.vulkan();

    static List<Corpus.Entry> programs() {
        var programs = new ArrayList<>(Corpus.programs(Corpus.DARKTABLE, Corpus.SILX));
        programs.addAll(Corpus.sample(Corpus.programs(Corpus.HASHCAT), 1));
        return programs;
    }

    @ParameterizedTest
    @MethodSource("programs")
    void corpus(Corpus.Entry program) throws IOException {
        Spirv.validate(compile(program.files(), program.options(), DEFAULT));
    }

    static List<Path> piglitFiles() {
        return Corpus.sample(Corpus.soundPiglitFiles(), 80);
    }

    @ParameterizedTest
    @MethodSource("piglitFiles")
    void piglit(Path file) throws IOException {
        String text = Source.read(file).text();
        if (setting(text, "expect_build_fail").equals("true")) {
            assertThrows(BuildException.class, () -> compileTest(file, text));
        } else {
            Spirv.validate(compileTest(file, text));
        }
    }

    private static byte[] compileTest(Path file, String text) throws IOException {
        String named = setting(text, "program_source_file");
        Path source = named.isEmpty() ? file : file.resolveSibling(named);
        return compile(
                List.of(source), BuildOptions.split(setting(text, "build_options")), DEFAULT);
    }

    private static String setting(String text, String key) {
        Matcher line = Pattern.compile("(?m)^ *" + key + " *:([^#\\n]*)").matcher(text);
        return line.find() ? line.group(1).strip() : "";
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                Spirv.CLVK
                        + " -spv-version=1.0 -fp16=0 -fp64=0 -int8=0 -no-8bit-storage=ssbo -no-16bit-storage=ssbo",
                Spirv.CLVK + " -spv-version=1.0 -rounding-mode-rte=16,32 -denorm-preserve=32",
                Spirv.CLVK + " -spv-version=1.3",
                Spirv.CLVK + " -spv-version=1.5",
                Spirv.CLVK + " -spv-version=1.3 -arch=spir64 -physical-storage-buffers",
                "-spv-version=1.4 -cluster-pod-kernel-args=0 -constant-args-ubo -distinct-kernel-descriptor-sets",
                "-spv-version=1.6 -arch=spir64 -pod-ubo -int16=0"
            })
    void cases(String flags) throws IOException {
        Target target = Target.vulkan(Spirv.options(flags));
        try (Stream<Path> files = Files.list(Checkout.ROOT.resolve("tests/cases"))) {
            for (Path file : files.sorted().toList())
                Spirv.validate(compile(List.of(file), List.of(), target));
        }
    }

    @Test
    void aModuleIsTheSameEveryTimeAndValidWithoutReflection() throws IOException {
        List<Path> files =
                List.of(
                        Checkout.ROOT.resolve("tests/cases/constant-pointer-chain.cl"),
                        Checkout.ROOT.resolve("tests/builtins/generic-pointer.cl"));
        byte[] module = compile(files, List.of("-g"), DEFAULT);
        assertArrayEquals(module, compile(files, List.of("-g"), Target.vulkan()));
        Tool.of(
                        "spirv-opt",
                        "--target-env=vulkan1.2",
                        "--strip-nonsemantic",
                        "--validate-after-all",
                        "-",
                        "-o",
                        "-")
                .input(module)
                .run()
                .output();
    }

    private static byte[] compile(List<Path> files, List<String> options, Target target)
            throws IOException {
        var sources = new ArrayList<Source>();
        for (Path file : files) sources.add(Source.read(file));
        return Quern.compile(sources, BuildOptions.parse(options), IncludeResolver.files(), target)
                .bytes();
    }
}
