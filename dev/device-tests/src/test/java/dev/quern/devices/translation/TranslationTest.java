package dev.quern.devices.translation;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.cli.host.HostException;
import dev.quern.cli.testfile.Outcome;
import dev.quern.cli.testfile.TestRunner;
import dev.quern.cli.testfile.TestSuite;
import dev.quern.options.BuildOptions;
import dev.quern.options.VulkanFeature;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Image;
import dev.quern.runtime.Range;
import dev.quern.source.BuildException;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.spirv.reflect.Reflection;
import dev.quern.testing.Checkout;
import dev.quern.testing.Corpus;
import dev.quern.testing.Lavapipe;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The route through SPIRV-Cross. It prints the counts that docs/shading-languages.md gives. */
class TranslationTest {
    /** The limits that the page lists, and what the host here lacks. */
    private static final List<String> LIMITS =
            List.of(
                    "this target lacks",
                    "this target does not have",
                    "Sampling non-float textures",
                    "this host has no");

    /** These expect a NaN from arithmetic, which GLSL ES does not promise. */
    private static final Set<String> WITH_NAN = Set.of("powr-constant-exponent-negative-base.cl");

    /**
     * The way back from HLSL spoils these, since it loses some of what is precise. Mesa then folds
     * (a + b) - a, and a uint's round trip through float.
     */
    private static final Set<String> SPOILT_AFTER_HLSL =
            Set.of("conversions.cl", "volatile-private-stops-reassociation.cl");

    @TempDir Path folder;

    /** A missing tool skips the tests from here, where the runner cannot take it for a failure. */
    @BeforeAll
    static void requireTools() {
        for (String tool : List.of("spirv-cross", "glslangValidator"))
            Tool.of(tool, "--help").run();
    }

    private static List<Path> ownFiles() throws IOException {
        return TestSuite.find(List.of(Checkout.ROOT.resolve("tests"))).files().stream()
                .filter(file -> file.toString().endsWith(".cl"))
                .toList();
    }

    /** Counts what became of each input, and keeps what no limit explains. */
    private static final class Tally {
        private final Map<String, Integer> counts = new TreeMap<>();
        private final List<String> faults = new ArrayList<>();

        void count(String fate) {
            counts.merge(fate, 1, Integer::sum);
        }

        void refuse(String what, Object input, String why) {
            String limit = LIMITS.stream().filter(why::contains).findFirst().orElse(null);
            if (limit == null) faults.add(input + ": " + why);
            else count(what + ": " + limit);
        }

        void assertSound(String title, String success) {
            IO.println(title + " " + counts);
            assertEquals("", String.join("\n", faults));
            assertTrue(counts.containsKey(success));
        }
    }

    @ParameterizedTest
    @EnumSource
    void realKernelsTranslateAndCompile(Language language) throws IOException {
        var programs = new ArrayList<>(Corpus.programs(Corpus.DARKTABLE, Corpus.SILX));
        for (Path file : ownFiles())
            programs.add(new Corpus.Entry(file.toString(), List.of(file), List.of()));
        Target target = Target.vulkan(language.options());
        var tally = new Tally();
        for (Corpus.Entry program : Corpus.sample(programs, 12)) {
            var sources = new ArrayList<Source>();
            for (Path file : program.files()) sources.add(Source.read(file));
            byte[] module;
            try {
                module =
                        Quern.compile(
                                        sources,
                                        BuildOptions.parse(program.options()),
                                        IncludeResolver.files(),
                                        target)
                                .bytes();
            } catch (BuildException e) {
                tally.refuse("programs", program, e.getMessage());
                continue;
            }
            tally.count("programs");
            Tool.of("spirv-val", "--target-env", module[5] == 0 ? "vulkan1.0" : "vulkan1.2", "-")
                    .input(module)
                    .run()
                    .output();
            for (String kernel : Corpus.sample(Reflection.read(module).kernels(), 2)) {
                try {
                    compile(language, language.translate(module, kernel));
                    tally.count("kernels");
                } catch (HostException e) {
                    tally.refuse("kernels", program + " " + kernel, e.getMessage());
                }
            }
        }
        tally.assertSound(language + " translated", "kernels");
    }

    /** Only Apple's compiler reads Metal. */
    private void compile(Language language, String text) {
        if (language == Language.METAL) return;
        Tool glslang =
                language == Language.HLSL
                        ? Tool.of(Language.GLSLANG_HLSL, "-o", folder.resolve("hlsl.spv"))
                        : Tool.of("glslangValidator", "--stdin", "-S", "comp");
        Tool.Result result = glslang.input(text).run();
        if (result.status() != 0) throw new HostException(result.out());
    }

    @ParameterizedTest
    @EnumSource(names = {"GLSL_ES", "HLSL"})
    void translationsGiveTheExpectedValues(Language language) throws IOException {
        var files = new ArrayList<>(Corpus.sample(ownFiles(), 12));
        // Signed atomics on a buffer of uint.
        Path atomics = Checkout.ROOT.resolve("tests/language/clang-atomics.cl");
        if (!files.contains(atomics)) files.add(atomics);
        var tally = new Tally();
        try (var host = new GlesHost(language, folder)) {
            for (Path file : files) {
                Outcome outcome = new TestRunner(host).run(file);
                String name = file.getFileName().toString();
                if (outcome.verdict() == Outcome.Verdict.PASS) tally.count("passed");
                else if (outcome.verdict() == Outcome.Verdict.SKIP) tally.count("skipped");
                else if (WITH_NAN.contains(name)) tally.count("lost a NaN");
                else if (language == Language.HLSL && SPOILT_AFTER_HLSL.contains(name))
                    tally.count("spoilt on the way back");
                else tally.refuse("files", file, outcome.reason());
            }
        }
        tally.assertSound(language + " ran", "passed");
    }

    /** glslang would let two resources share a register, and Direct3D's compilers would not. */
    @Test
    void eachHlslResourceHasARegisterOfItsOwn() {
        String source =
                """
                global int calls;
                kernel void k(global float4 *p, write_only image2d_t out, int n) {
                    ((global short *)p)[n] = p[n].x + atomic_inc(&calls);
                    write_imagef(out, (int2)n, p[0]);
                }
                """;
        assertEquals(
                List.of("b1, space0", "u0, space0", "u0, space1", "u2, space0"),
                found("(?<=register\\()[^)]*", translate(Language.HLSL, source)));
    }

    /** HLSL cannot sample it, so the module clamps and fetches. That runs on Vulkan too. */
    @Test
    void anImageOfIntegersIsReadWithoutASampler() {
        String source =
                """
                kernel void k(image2d_t in, global uint *out) {
                    const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
                    int i = get_global_id(0);
                    out[i] = read_imageui(in, edge, (int2)(i - 2, i - 3)).x;
                }
                """;
        compile(Language.HLSL, translate(Language.HLSL, source));
        try (Device device = Device.open(Lavapipe.device("flags=-profile=hlsl"))) {
            var format = new ImageFormat(ChannelOrder.R, ChannelType.UNSIGNED_INT32);
            Image in =
                    device.image(
                            ImageDescriptor.of(ImageShape.IMAGE2D, format, 2, 2),
                            MemorySegment.ofArray(new int[] {1, 2, 3, 4}));
            Buffer out = device.buffer(new int[7]);
            device.build(source).kernel("k").run(Range.of(7), in, out);
            assertArrayEquals(new int[] {1, 1, 1, 2, 4, 4, 4}, out.toIntArray());
        }
    }

    @Test
    void metalGetsNoKeywordForANameAndNoIndexTwice() {
        String source =
                """
                kernel void k(global float4 *device, image2d_t in, sampler_t sampler, int n) {
                    const sampler_t own = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
                    *device = read_imagef(in, sampler, (int2)n) + read_imagef(in, own, (float2)n);
                }
                """;
        String text = translate(Language.METAL, source);
        assertFalse(text.contains("sampler sampler"), text);
        assertEquals(
                List.of("buffer(0)", "buffer(1)", "sampler(0)", "sampler(1)", "texture(0)"),
                found("(buffer|sampler|texture)\\(\\d+\\)", text));
    }

    /** Both copies of the kernel are there: one on HLSL's waves, and one that emulates them. */
    @Test
    void subGroupsTranslateToShaderModel6() {
        String source =
                """
                __attribute__((intel_reqd_sub_group_size(8)))
                kernel void k(global atomic_int *out) {
                    int sum = sub_group_reduce_add((int)get_local_id(1));
                    atomic_store_explicit(out + get_sub_group_id(), sum, memory_order_relaxed);
                }
                """;
        var options = Language.HLSL.options().withSpirvMinor(3).with(VulkanFeature.SUB_GROUPS);
        byte[] module = Quern.compile(source, Target.vulkan(options)).bytes();
        String text =
                Tool.of("spirv-cross", "-", "--hlsl", "--shader-model", 60)
                        .input(module)
                        .run()
                        .output();
        assertTrue(text.contains("Wave") && text.contains("groupshared"), text);
        Tool.of(
                        Language.GLSLANG_HLSL,
                        "--target-env",
                        "vulkan1.1",
                        "-o",
                        folder.resolve("hlsl.spv"))
                .input(text)
                .run()
                .output();
    }

    /** Such a module keeps the shape of its groups, where any other runs them as rows. */
    @Test
    void subGroupsOfATranslatedModuleRunInThreeDimensions() {
        String source =
                """
                __attribute__((intel_reqd_sub_group_size(32)))
                kernel void k(global int *out) {
                    int i = (get_local_id(2) * 4 + get_local_id(1)) * 4 + get_local_id(0);
                    out[i] = sub_group_reduce_add(i) + i;
                }
                """;
        try (Device device = Device.open(Lavapipe.device("flags=-translated"))) {
            Buffer out = device.buffer(new int[64]);
            device.build(source).kernel("k").run(Range.of(4, 4, 4).withLocal(4, 4, 4), out);
            assertArrayEquals(
                    IntStream.range(0, 64).map(i -> (i < 32 ? 496 : 1520) + i).toArray(),
                    out.toIntArray());
        }
    }

    private static String translate(Language language, String source) {
        return language.translate(
                Quern.compile(source, Target.vulkan(language.options())).bytes(), "k");
    }

    private static List<String> found(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .sorted()
                .toList();
    }
}
