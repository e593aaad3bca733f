package dev.quern.intel.igc;

import static dev.quern.transform.PassAssertions.assertPass;
import static dev.quern.transform.PassAssertions.read;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.ir.Module;
import dev.quern.ir.TargetException;
import dev.quern.ir.syntax.ModuleParser;
import dev.quern.ir.text.IrPrinter;
import dev.quern.source.Source;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

class ResolveIgcBuiltinsTest {
    private static final String SAMPLER = "target(\"spirv.Sampler\")";

    /** A shape's name in IGC, its type's dimension and array flag, and its coordinates' lanes. */
    enum Shape {
        LINE("1d", "0, 0, 0", 1, 1, "C 0 0", "G 0 0"),
        BUFFER("1d", "5, 0, 0", 1, 1, "C 0 0", "G 0 0"),
        LINES("1darr", "0, 0, 1", 2, 1, "C0 C1 0", "G 0 0"),
        PLANE("2d", "1, 0, 0", 2, 2, "C0 C1 0", "G0 G1 0"),
        PLANES("2darr", "1, 0, 1", 4, 2, "C0 C1 C2", "G0 G1 0"),
        VOLUME("3d", "2, 0, 0", 4, 4, "C0 C1 C2", "G0 G1 G2");

        final String word;
        final String dimension;
        final int lanes;
        final int gradientLanes;
        final String place;
        final String gradient;

        Shape(
                String word,
                String dimension,
                int lanes,
                int gradientLanes,
                String place,
                String gradient) {
            this.word = word;
            this.dimension = dimension;
            this.lanes = lanes;
            this.gradientLanes = gradientLanes;
            this.place = place;
            this.gradient = gradient;
        }

        String image(int access) {
            return "target(\"spirv.Image\", void, " + dimension + ", 0, 0, 0, " + access + ")";
        }
    }

    private static String vector(int lanes, String element) {
        return lanes == 1 ? element : "<" + lanes + " x " + element + ">";
    }

    /** The operands that a pattern such as {@code C0 C1 0} stands for, with their extractions. */
    private static List<String> spread(
            String pattern, String name, int lanes, String element, StringBuilder lines) {
        var operands = new ArrayList<String>();
        for (String word : pattern.split(" ", -1)) {
            String lane = word.substring(1);
            operands.add(element + (word.equals("0") ? " zeroinitializer" : " %" + name + lane));
            if (!lane.isEmpty())
                lines.append(
                        "+ %"
                                + name
                                + lane
                                + " = extractelement "
                                + vector(lanes, element)
                                + " %"
                                + name
                                + ", i32 "
                                + lane
                                + "\n");
        }
        return operands;
    }

    /** One kernel that calls one builtin with its own parameters, and stores any result. */
    private static void assertResolves(
            String builtin, String result, List<String> parameters, CharSequence lowered) {
        String list = String.join(", ", parameters);
        boolean gives = !result.equals("void");
        assertPass(
                new ResolveIgcBuiltins(),
                "define spir_kernel void @k("
                        + list
                        + ", ptr addrspace(1) %out) {\n"
                        + ("- "
                                + (gives ? "%r = " : "")
                                + "call "
                                + result
                                + " @__builtin_IB_"
                                + builtin
                                + "("
                                + list
                                + ")\n")
                        + lowered
                        + (gives
                                ? "store " + result + " %r, ptr addrspace(1) %out, align 16\n"
                                : "")
                        + "ret void\n}\n"
                        + ("- declare "
                                + result
                                + " @__builtin_IB_"
                                + builtin
                                + "("
                                + list
                                + ")\n"));
    }

    private static final String READABLE =
            "+ %p = call ptr addrspace(196608) @llvm.genx.GenISA.GetBufferPtr.p196608(i32 0, i32 2)\n";

    /** The output buffer is UAV 0. */
    private static final String WRITABLE =
            "+ %p = call ptr addrspace(131073) @llvm.genx.GenISA.GetBufferPtr.p131073(i32 1, i32 1)\n";

    private static final String RESOURCE = "ptr addrspace(196608) %p";
    private static final String OFFSETS = "i32 0, i32 0, i32 0";

    private static String call(String name, String result, String intrinsic, String... operands) {
        return "+ "
                + name
                + "call "
                + result
                + " @llvm.genx.GenISA."
                + intrinsic
                + "("
                + String.join(", ", operands)
                + ")\n";
    }

    @ParameterizedTest
    @EnumSource
    void sample(Shape shape) {
        for (String[] form :
                new String[][] {{"", "<4 x float>", "v4f32"}, {"ui", "<4 x i32>", "v4i32"}}) {
            var lines = new StringBuilder();
            List<String> c = spread(shape.place, "c", shape.lanes, "float", lines);
            lines.append(READABLE)
                    .append(
                            call(
                                    "%r = ",
                                    form[1],
                                    "sampleLptr." + form[2] + ".f32.p196608.p589824",
                                    "float %lod",
                                    c.get(0),
                                    c.get(1),
                                    c.get(2),
                                    "float 0.0",
                                    RESOURCE,
                                    "ptr addrspace(589824) null",
                                    OFFSETS));
            assertResolves(
                    "OCL_" + shape.word + "_sample_l" + form[0],
                    form[1],
                    List.of(
                            shape.image(0) + " %i",
                            SAMPLER + " %s",
                            vector(shape.lanes, "float") + " %c",
                            "float %lod"),
                    lines);
        }
    }

    @ParameterizedTest
    @EnumSource
    void sampleByGradients(Shape shape) {
        var lines = new StringBuilder();
        List<String> c = spread(shape.place, "c", shape.lanes, "float", lines);
        lines.append(READABLE);
        List<String> x = spread(shape.gradient, "x", shape.gradientLanes, "float", lines);
        List<String> y = spread(shape.gradient, "y", shape.gradientLanes, "float", lines);
        lines.append(
                call(
                        "%r = ",
                        "<4 x float>",
                        "sampleDptr.v4f32.f32.p196608.p589824",
                        c.get(0),
                        x.get(0),
                        y.get(0),
                        c.get(1),
                        x.get(1),
                        y.get(1),
                        c.get(2),
                        x.get(2),
                        y.get(2),
                        "float 0.0, float 0.0",
                        RESOURCE,
                        "ptr addrspace(589824) null",
                        OFFSETS));
        String gradient = vector(shape.gradientLanes, "float");
        assertResolves(
                "OCL_" + shape.word + "_sample_d",
                "<4 x float>",
                List.of(
                        shape.image(0) + " %i",
                        SAMPLER + " %s",
                        vector(shape.lanes, "float") + " %c",
                        gradient + " %x",
                        gradient + " %y"),
                lines);
    }

    @ParameterizedTest
    @EnumSource
    void load(Shape shape) {
        for (String[] form :
                new String[][] {
                    {"ld", "<4 x float>", "v4f32"}, {"ldui_ro", "<4 x i32>", "v4i32"}
                }) {
            var lines = new StringBuilder();
            List<String> c = spread(shape.place, "c", shape.lanes, "i32", lines);
            lines.append(READABLE)
                    .append(
                            call(
                                    "%r = ",
                                    form[1],
                                    "ldptr." + form[2] + ".p196608",
                                    c.get(0),
                                    c.get(1),
                                    "i32 %lod",
                                    c.get(2),
                                    RESOURCE,
                                    OFFSETS));
            assertResolves(
                    "OCL_" + shape.word + "_" + form[0],
                    form[1],
                    List.of(shape.image(0) + " %i", vector(shape.lanes, "i32") + " %c", "i32 %lod"),
                    lines);
        }
    }

    @ParameterizedTest
    @EnumSource
    void loadFromAWritableImage(Shape shape) {
        var lines = new StringBuilder();
        List<String> c = spread(shape.place, "c", shape.lanes, "i32", lines);
        lines.append(WRITABLE)
                .append(
                        call(
                                "%f = ",
                                "<4 x float>",
                                "typedread.p131073",
                                "ptr addrspace(131073) %p",
                                c.get(0),
                                c.get(1),
                                c.get(2),
                                "i32 %lod"));
        lines.append("+ %r = bitcast <4 x float> %f to <4 x i32>\n");
        assertResolves(
                "OCL_" + shape.word + "_ldui_rw",
                "<4 x i32>",
                List.of(shape.image(2) + " %i", vector(shape.lanes, "i32") + " %c", "i32 %lod"),
                lines);
    }

    @ParameterizedTest
    @EnumSource(names = {"PLANE", "PLANES"})
    void loadMultisampled(Shape shape) {
        var lines = new StringBuilder();
        List<String> c = spread(shape.place, "c", shape.lanes, "i32", lines);
        lines.append(READABLE);
        String place = String.join(", ", c) + ", i32 0";
        String image = shape.image(0) + " %i";
        String coordinate = vector(shape.lanes, "i32") + " %c";
        assertResolves(
                "OCL_" + shape.word + "_ldmcs",
                "<4 x float>",
                List.of(image, coordinate),
                lines
                        + call(
                                "%r = ",
                                "<4 x float>",
                                "ldmcsptr.v4f32.i32.p196608",
                                place,
                                RESOURCE,
                                OFFSETS));
        spread("M0 M1", "m", 4, "float", lines);
        lines.append("+ %low = bitcast float %m0 to i32\n+ %high = bitcast float %m1 to i32\n");
        lines.append(
                call(
                        "%r = ",
                        "<4 x i32>",
                        "ldmsptr.v4i32.p196608",
                        "i32 %n, i32 %low, i32 %high",
                        place,
                        RESOURCE,
                        OFFSETS));
        assertResolves(
                "OCL_" + shape.word + "_ld2dmsui",
                "<4 x i32>",
                List.of(image, coordinate, "i32 %n", "<4 x float> %m"),
                lines);
    }

    @ParameterizedTest
    @EnumSource
    void write(Shape shape) {
        var lines = new StringBuilder();
        List<String> c = spread(shape.place, "c", shape.lanes, "i32", lines);
        lines.append(WRITABLE).append("+ %f = bitcast <4 x i32> %color to <4 x float>\n");
        List<String> f = spread("F0 F1 F2 F3", "f", 4, "float", lines);
        lines.append(
                call(
                        "",
                        "void",
                        "typedwrite.p131073",
                        "ptr addrspace(131073) %p",
                        String.join(", ", c),
                        "i32 %lod",
                        String.join(", ", f)));
        assertResolves(
                "write_" + shape.word + "_ui",
                "void",
                List.of(
                        shape.image(1) + " %i",
                        vector(shape.lanes, "i32") + " %c",
                        "<4 x i32> %color",
                        "i32 %lod"),
                lines);
    }

    /**
     * Images and samplers are integers here, as in IGC's own library, and pass through a helper.
     */
    @Test
    void slotsGoByKindAndLiteralsByFirstUse() {
        Module module =
                read(
                        """
                        define spir_kernel void @k(ptr addrspace(1) %volume, ptr addrspace(1) %line, ptr addrspace(2) %s) !kernel_arg_type !0 {
                          %argument = ptrtoint ptr addrspace(2) %s to i32
                          call void @read(ptr addrspace(1) %line, i32 39)
                          call void @read(ptr addrspace(1) %volume, i32 20)
                          call void @read(ptr addrspace(1) %line, i32 %argument)
                          call void @read(ptr addrspace(1) %line, i32 39)
                          ret void
                        }
                        define void @read(ptr addrspace(1) %image, i32 %sampler) {
                          %kept = alloca i32
                          %id = ptrtoint ptr addrspace(1) %image to i32
                          store i32 %id, ptr %kept
                          %back = load i32, ptr %kept
                          %r = call <4 x float> @__builtin_IB_OCL_1d_sample_l(i32 %back, i32 %sampler, float 1.0, float 0.0)
                          %w = call i32 @__builtin_IB_get_simd_size()
                          ret void
                        }
                        declare <4 x float> @__builtin_IB_OCL_1d_sample_l(i32, i32, float, float)
                        declare i32 @__builtin_IB_get_simd_size()
                        !0 = !{!"image3d_t", !"image1d_t", !"sampler_t"}
                        """);
        assertTrue(new ResolveIgcBuiltins().run(module));
        String text = IrPrinter.print(module);
        assertEquals(
                List.of("196608.p589825", "196609.p589826", "196608.p589824", "196608.p589825"),
                Pattern.compile("= call .*sampleLptr.v4f32.f32.p(\\S+)\\(")
                        .matcher(text)
                        .results()
                        .map(m -> m.group(1))
                        .toList());
        assertNotNull(module.function("__builtin_IB_get_simd_size"));
        assertFalse(text.contains("quern.handle"), text);
        Tool.of("opt-19", "-passes=verify", "-disable-output").input(text).run().output();
        assertEquals(
                List.of(), new IgcProfile().check(ModuleParser.parse(Source.of("a.ll", text))));
    }

    @Test
    void anImageThatCannotBeTracedIsAnError() {
        Module module =
                read(
                        """
                        define spir_kernel void @k(i32 %id) {
                          %r = call <4 x float> @__builtin_IB_OCL_1d_ld(i32 %id, i32 0, i32 0)
                          ret void
                        }
                        declare <4 x float> @__builtin_IB_OCL_1d_ld(i32, i32, i32)
                        """);
        assertEquals(
                "the image of '__builtin_IB_OCL_1d_ld' (argument 1) cannot be traced to a kernel argument",
                assertThrows(TargetException.class, () -> new ResolveIgcBuiltins().run(module))
                        .problem());
    }
}
