package dev.quern.back.vulkan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.back.vulkan.model.Glsl;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.Source;
import dev.quern.testing.Checkout;
import dev.quern.testing.Prerequisites;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** What the modules look like. With -Dquern.update=true, the snapshots are written anew. */
class VulkanTargetTest {
    private static final Path SNAPSHOTS =
            Checkout.ROOT.resolve("quern-compiler/src/test/resources/dev/quern/back/vulkan");

    @ParameterizedTest
    @ValueSource(strings = {"saxpy", "pointers", "interface"})
    void snapshot(String name) throws IOException {
        String flags = name.equals("saxpy") ? "" : Spirv.CLVK + " -no-8bit-storage=ssbo -int8=0";
        String text =
                Spirv.disassemble(Source.read(SNAPSHOTS.resolve(name + ".cl")).text(), "", flags);
        Path expected = SNAPSHOTS.resolve(name + ".spvasm");
        if (Boolean.getBoolean("quern.update")) Files.writeString(expected, text);
        assertEquals(Source.read(expected).text(), text);
    }

    private static long count(String text, String regex) {
        return Pattern.compile(regex).matcher(text).results().count();
    }

    private static List<String> capabilities(String text) {
        return text.lines()
                .filter(line -> line.startsWith("OpCapability "))
                .map(line -> line.substring(13))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-arch=spir", "-arch=spir64"})
    void aVectorAccessIsOneInstructionIn32Bits(String flags) {
        String text =
                Spirv.disassemble(
                        """
                        kernel void k(global float4 *to, global const float *from) {
                            size_t i = get_global_id(0);
                            to[2 * i + 1] = ((global const float4 *)from)[i] + vload4(i + 1, from);
                        }
                        """,
                        "",
                        flags);
        assertEquals(2, count(text, "OpLoad %v4float"), text);
        assertEquals(1, count(text, "OpStore"), text);
        assertEquals(0, count(text, "OpShiftRight"), text);
        assertEquals(List.of("Shader"), capabilities(text));
    }

    @ParameterizedTest
    @CsvSource({
        "uchar, '', Shader Int8 StorageBuffer8BitAccess",
        "uchar, -int8=0, Shader StorageBuffer8BitAccess",
        "uchar, -int8=0 -no-8bit-storage=ssbo, Shader",
        "short, -int16=0 -no-16bit-storage=ssbo, Shader",
        "double, '', Shader Float64",
        "long16, '', Shader Int64"
    })
    void onlyTheCapabilitiesInUse(String type, String flags, String expected) {
        String source = "kernel void k(global %s *p) { p[0] = p[1] * p[2]; }".formatted(type);
        assertEquals(
                expected, String.join(" ", capabilities(Spirv.disassemble(source, "", flags))));
    }

    @Test
    void onlyIndicesThatMayBeWildAreClamped() {
        String source =
                "kernel void k(global int *p) { local int a[64]; a[%s] = 1; barrier(1); *p = a[3]; }";
        assertEquals(1, count(Spirv.disassemble(source.formatted("*p"), "", ""), "UMin"));
        assertEquals(0, count(Spirv.disassemble(source.formatted("*p & 63"), "", ""), "UMin"));
    }

    @Test
    void aFunctionThatTakesPointersStaysOutOfLine() {
        String text =
                Spirv.disassemble(
                        """
                        __attribute__((noinline)) void add(global int *to, int *from, int n) { *to += from[n]; }
                        kernel void k(global int *a, global int *b) {
                            int x[4] = {1, 2, 3, 4}, y[2] = {5, 6};
                            add(a, x, *b);
                            add(b, y, *a);
                        }
                        """,
                        "",
                        "");
        assertEquals(2, count(text, "OpFunctionCall %void %add"), text);
    }

    @Test
    void lineNumbersComeWithDebugInformation() {
        String source = "kernel void k(global int *p) {\n*p = 1; }";
        assertEquals(1, count(Spirv.disassemble(source, "-g", ""), "OpLine %\\d+ 2 "));
        assertFalse(Spirv.disassemble(source, "", "").contains("OpLine"));
    }

    /** clvk numbers a kernel's sets without gaps, whatever the module reports. */
    @Test
    void aKernelWithoutDescriptorsNeedsNoSetAfterTheArguments() {
        String source =
                """
                constant int table[3] = {1, 2, 4};
                kernel void a(global int *p) { printf("%%d", table[*p]); }
                kernel void b(%s) {}
                """;
        String bare = Spirv.disassemble(source.formatted("local int *p"), "", Spirv.CLVK);
        assertFalse(bare.contains("ConstantDataStorageBuffer"), bare);
        assertEquals(1, count(bare, " Kernel %a %\\d+ %uint_1 %uint_1 "), bare);
        assertEquals(1, count(bare, " Kernel %b %\\d+ %uint_1 %uint_1 "), bare);

        String valued = Spirv.disassemble(source.formatted("int n"), "", Spirv.CLVK);
        assertEquals(1, count(valued, "ConstantDataStorageBuffer %uint_1 "), valued);
        assertEquals(1, count(valued, "ArgumentPodUniform"), valued);
    }

    @Test
    void valuesThatNeedABufferGiveTheOtherKernelsOneToo() {
        String source =
                """
                kernel void a(long16 x, int y) { printf("%ld", x.sf + y); }
                kernel void b(int n) { printf("%d", n); }
                """;
        assertEquals(3, count(Spirv.disassemble(source, "", Spirv.CLVK), "ArgumentPodUniform"));
    }

    @Test
    void longTablesAndDeepNestsAreValid() {
        Spirv.disassemble(
                "constant int t[100000] = {1, [99999] = 2}; kernel void k(global int *p) { *p = t[*p]; }",
                "",
                Spirv.CLVK);
        String chain = "if (p[1]++ == 7) goto end;".repeat(1100);
        Spirv.disassemble(
                "kernel void k(volatile global int *p) {" + chain + " p[2] = 1; end: p[3] = 1; }",
                "",
                "");
        Spirv.disassemble("kernel void k(volatile global int *p) { for (;;) p[0]++; }", "", "");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-pod-pushconstant | kernel void k(global int *p, long16 a, int b) { *p = b; } | needs 132 bytes of push constants",
                "-int64=0 | kernel void k(global long *p) { atom_add(p, 2); } | cl_khr_int64_base_atomics",
                "-int64=0 | kernel void k(global atomic_long *p) { atomic_fetch_add(p, 2); } | 64-bit atomic",
                "-fp16=1 | kernel void k(image2d_t i, global uint *p) { *p = intel_sub_group_block_read(i, (int2)0); } | bytes of an image",
                "-fp16=1 | int f(void); kernel void k(global int *p) { *p = f(); } | 'f'"
            })
    void whatCannotBeExpressedIsAnErrorAtItsLine(String flags, String line, String reason) {
        Target target = Target.vulkan(Spirv.options(flags));
        Diagnostic error =
                assertThrows(BuildException.class, () -> Quern.compile("\n" + line, target))
                        .diagnostics()
                        .getLast();
        assertEquals(2, error.line(), error.render());
        assertTrue(
                error.message().contains(reason) && error.render().contains(line), error.render());
    }

    @Test
    void extendedInstructionsHaveTheGrammarsNumbers() throws IOException {
        Path path = Path.of("/usr/include/spirv/unified1/extinst.glsl.std.450.grammar.json");
        if (!Files.exists(path)) throw Prerequisites.missing(path.toString());
        String grammar = Files.readString(path).replaceAll("\\s", "").toUpperCase(Locale.ROOT);
        for (Glsl instruction : Glsl.values()) {
            String entry =
                    "\"OPNAME\":\"%s\",\"OPCODE\":%d,"
                            .formatted(instruction.name().replace("_", ""), instruction.number());
            assertTrue(grammar.contains(entry), entry);
        }
    }
}
