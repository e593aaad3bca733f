package dev.quern.front.llvm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.DataLayout;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.abi.ScalarType;
import dev.quern.compiler.Compiler;
import dev.quern.intel.igc.IgcProfile;
import dev.quern.intel.resource.ImageAnalysis;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.syntax.ModuleParser;
import dev.quern.ir.syntax.ModuleSyntax;
import dev.quern.ir.text.IrReader;
import dev.quern.ir.verify.Verifier;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.BuildException;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.testing.Checkout;
import dev.quern.testing.Prerequisites;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

class LlvmImportTest {
    private static final String INTERFACE =
            """
            typedef struct { uchar tag; union { float3 v; ulong n[2]; } u; short grid[2][3]; } Item;
            __attribute__((reqd_work_group_size(8, 1, 1)))
            kernel void k(global const Item *restrict items, Item one, uchar3 c, local volatile uint *scratch,
                          write_only image2d_array_t picture, sampler_t how, constant ushort8 *table) {}
            """;

    private static String clang(String language, String text, String flags) {
        return Tool.of(
                        "clang-19",
                        "-w",
                        "-S",
                        "-emit-llvm",
                        List.of(flags.split(" ")),
                        "-x",
                        language,
                        "-o",
                        "-",
                        "-")
                .input(text)
                .run()
                .output();
    }

    private static Module program(String text) {
        return new Compiler(Features.ALL)
                .compile(
                        List.of(Source.of("a.ll", text)), BuildOptions.NONE, IncludeResolver.none())
                .module();
    }

    private static String failure(String text) {
        return assertThrows(BuildException.class, () -> program(text)).getMessage();
    }

    @Test
    void withDebugInformationAKernelHasTheFrontEndsParameters() {
        KernelInfo wanted =
                new Compiler(Features.ALL)
                        .compile(INTERFACE, "")
                        .module()
                        .function("k")
                        .kernelInfo();
        KernelInfo found =
                program(clang("cl", INTERFACE, "-target spir64 -O0 -g")).function("k").kernelInfo();
        assertEquals(wanted.requiredGroupSize(), found.requiredGroupSize());
        assertEquals(withoutTags(wanted.parameters()), withoutTags(found.parameters()));
    }

    /** An untagged struct has no name in debug information. */
    private static String withoutTags(List<Parameter> parameters) {
        return parameters.toString().replaceAll("Struct\\[name=[^,]*", "Struct[");
    }

    @Test
    void withoutItTheKernelMetadataStillGivesTypes() {
        List<Parameter> found =
                program(clang("cl", INTERFACE, "-target spir64 -O2"))
                        .function("k")
                        .kernelInfo()
                        .parameters();
        assertEquals(
                new Parameter(
                        "arg2",
                        "uchar3",
                        new Parameter.ByValue(new DataLayout.Numeric(ScalarType.UCHAR, 3))),
                found.get(2));
        assertEquals(
                new Parameter.Pointer(
                        AddressSpace.LOCAL,
                        new DataLayout.Numeric(ScalarType.UINT, 1),
                        false,
                        false,
                        true),
                found.get(3).kind());
        assertEquals(48, ((Parameter.ByValue) found.get(1).kind()).layout().size());
    }

    @Test
    void anUnknownFunctionIsShownDemangled() {
        String message =
                failure(
                        clang(
                                "clcpp",
                                """
                                namespace fx { template <class T> T blur(global const T *row, int2 at); }
                                void unused(); void neverCalled() { unused(); }
                                kernel void k(global float4 *p) { *p = fx::blur(p, (int2)(0)); }
                                """,
                                "-target spir64 -O0 -g"));
        assertTrue(
                message.contains(
                        "error: 'fx::blur<float4>(global const float4 *, int2)' is used but never defined"),
                message);
        assertTrue(message.contains("it is called at <stdin>:3:40"), message);
        assertFalse(message.contains("unused"), message);
    }

    @Test
    void olderSpellingsResolve() {
        Module module =
                program(
                        """
                        define spir_kernel void @k(ptr addrspace(1) %image, ptr addrspace(1) %out) !kernel_arg_type !0 {
                          %t = call <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_f(ptr addrspace(1) %image, i32 20, <2 x float> zeroinitializer)
                          store <4 x float> %t, ptr addrspace(1) %out
                          %old = call i32 @_Z10atomic_addPVU3AS1ii(ptr addrspace(1) %out, i32 1)
                          ret void
                        }
                        declare <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_f(ptr addrspace(1), i32, <2 x float>)
                        declare i32 @_Z10atomic_addPVU3AS1ii(ptr addrspace(1), i32)
                        !0 = !{!"image2d_t", !"float4*"}
                        """);
        assertEquals(
                List.of(
                        "k",
                        "_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f",
                        "_Z10atomic_addPU3AS1Vii"),
                module.functions().stream().map(Function::name).toList());
    }

    private static final String MEDIA =
            """
            define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c, ptr addrspace(2) %s) !kernel_arg_type !0 {
              %x = ptrtoint ptr addrspace(1) %a to i64
              %y = ptrtoint ptr addrspace(1) %b to i64
              %z = ptrtoint ptr addrspace(1) %c to i64
              %t = ptrtoint ptr addrspace(2) %s to i64
              %block = call <2 x i16> @__builtin_IB_media_block_read_ushort2(i64 %x, <2 x i32> zeroinitializer, i32 16, i32 2)
              %words = call i32 @__builtin_IB_simd_media_block_read_1(i64 %x, <2 x i32> zeroinitializer)
              %found = call <4 x i32> @__builtin_IB_vme_send_fbr_new(<4 x i32> undef, i64 %y, i64 %z, i64 %z, i64 %t)
              ret void
            }
            declare <2 x i16> @__builtin_IB_media_block_read_ushort2(i64, <2 x i32>, i32, i32)
            declare i32 @__builtin_IB_simd_media_block_read_1(i64, <2 x i32>)
            declare <4 x i32> @__builtin_IB_vme_send_fbr_new(<4 x i32>, i64, i64, i64, i64)
            !0 = !{!"image2d_t", !"image2d_t", !"image2d_t", !"sampler_t"}
            """;

    @Test
    void igcsMediaBuiltinsAreKnownToResourceAnalysis() {
        assertEquals(
                List.of(
                        "intel_sub_group_media_block_read_us2 [0]",
                        "intel_sub_group_block_read [0]",
                        "__builtin_IB_vme_send_fbr_new [1, 2, 2]"),
                ImageAnalysis.uses(program(MEDIA).function("k")).all().stream()
                        .map(use -> use.call().name() + " " + use.images())
                        .toList());
        String message = failure(MEDIA.replace("i64 %y, i64 %z, i64 %z", "i64 %x, i64 %y, i64 %z"));
        assertTrue(message.contains("a.ll:8:3: error: inconsistent use of image 'a'"), message);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    spir64 | %a = call i32 @llvm.amdgcn.workitem.id.x()                           | the intrinsic llvm.amdgcn.workitem.id.x is not supported
                    spir64 | %a = call float @llvm.bswap.f32(float 1.0)                           | the intrinsic llvm.bswap.f32 is not supported
                    spir64 | %a = call i32 @_Z3sinf(i32 1)                                        | this call does not have the types of
                    spir64 | %a = load ptr, ptr addrspace(1) %p; call void %a()                   | a call through a pointer is not supported
                    spir64 | call void asm "nop", ""()                                            | inline assembly is not supported
                    x86_64 | fence seq_cst                                                        | a target other than spir and spir64 is not supported
                    spir   | store ptr addrspace(1) %p, ptr addrspace(1) %p                       | a.ll:3:1: error: this keeps a pointer in memory
                    spir   | %a = ptrtoint ptr addrspace(1) %p to i32; store i32 %a, ptr addrspace(1) %p | this uses an address as a number
                    """)
    void whatCannotRunIsRefused(String target, String lines, String message) {
        String found =
                failure(
                        "target triple = \""
                                + target
                                + "\"\ndefine spir_kernel void @k(ptr addrspace(1) %p) {\n"
                                + lines.replace("; ", "\n")
                                + "\nret void\n}\ndeclare i32 @_Z3sinf(i32)");
        assertTrue(found.contains(message), found);
    }

    @Test
    void damagedTextGivesAProgramOrADiagnostic() throws IOException {
        String example = Files.readString(Checkout.ROOT.resolve("examples/polynomial.clcpp"));
        var samples =
                new ArrayList<>(
                        List.of(
                                clang("clcpp", example, "-target spir -O1"),
                                clang("cl", INTERFACE, "-target spir64 -O0 -g")));
        for (String name : List.of("operations.ll", "igc-builtins.ll"))
            samples.add(Files.readString(Checkout.ROOT.resolve("tests/llvm").resolve(name)));
        var random = new Random(1);
        int built = 0;
        int rounds = Prerequisites.FULL ? 40_000 : 600;
        for (int i = 0; i < rounds; i++) {
            String text = damaged(samples.get(i % samples.size()), random);
            try {
                ModuleSyntax syntax = ModuleParser.parse(Source.of("a.ll", text));
                IrReader.faults(syntax);
                new IgcProfile().check(syntax);
                Verifier.require(program(text));
                built++;
            } catch (BuildException e) {
                assertFalse(e.diagnostics().isEmpty());
            } catch (RuntimeException | Error e) {
                throw new AssertionError(text, e);
            }
        }
        assertTrue(built > 0 && built < rounds);
    }

    /** Replaces a word by another of the text: in one place, or all through a line or the file. */
    private static String damaged(String text, Random random) {
        List<String> words =
                Pattern.compile("<\\d+ x \\w+>|[%@!]?[\\w.]+")
                        .matcher(text)
                        .results()
                        .map(m -> m.group())
                        .toList();
        var lines = new ArrayList<>(text.lines().toList());
        int line = random.nextInt(lines.size());
        List<String> own = words.stream().filter(lines.get(line)::contains).toList();
        if (own.isEmpty()) return text;
        String old =
                "(?<![\\w.])" + Pattern.quote(own.get(random.nextInt(own.size()))) + "(?![\\w.])";
        String other = Matcher.quoteReplacement(words.get(random.nextInt(words.size())));
        switch (random.nextInt(5)) {
            case 0 -> lines.replaceAll(each -> each.replaceAll(old, other));
            case 1 -> lines.set(line, lines.get(line).replaceAll(old, other));
            case 2 -> Collections.swap(lines, line, random.nextInt(lines.size()));
            default -> lines.set(line, lines.get(line).replaceFirst(old, other));
        }
        return String.join("\n", lines);
    }
}
