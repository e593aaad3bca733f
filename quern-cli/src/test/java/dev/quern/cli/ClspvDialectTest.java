package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.options.BuildOptions;
import dev.quern.spirv.reflect.Entry;
import dev.quern.spirv.reflect.Field;
import dev.quern.spirv.reflect.Reflection;
import dev.quern.spirv.reflect.ReflectionOp;
import dev.quern.testing.Clvk;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What programs and hosts that were written for clspv rely on. */
class ClspvDialectTest {
    private static final String PLAIN =
            "kernel void k(global float *p) { p[0] = sin(p[1]) * 0.1; }";

    private static final String NARROW =
            """
            #pragma OPENCL EXTENSION cl_khr_fp16 : enable
            typedef struct { char c; short s; } Pair;
            constant uchar table[] = {1, 2, 3};
            kernel void k(global char *c, global short *s, global half *h, global Pair *pairs,
                          local uchar *l, char x, Pair y) {
                int i = get_global_id(0);
                l[i] = table[i] + x;
                barrier(CLK_LOCAL_MEM_FENCE);
                c[i] += l[x];
                s[i] += y.s;
                h[i] += vload_half(i + 1, h);
                pairs[i].c = y.c;
            }
            """;

    @TempDir Path folder;

    private Path module() {
        return folder.resolve("a.spv");
    }

    private Invocation clspv(String source, String flags) throws IOException {
        Path file = Files.writeString(folder.resolve("k.cl"), source);
        var words = new ArrayList<Object>(List.of("clspv", "-o", module()));
        words.addAll(BuildOptions.split(flags));
        words.add(file);
        return quern(words.toArray());
    }

    private byte[] compile(String source, String flags) throws IOException {
        clspv(source, flags).output();
        return Files.readAllBytes(module());
    }

    private String disassemble(String source, String flags) throws IOException {
        clspv(source, flags).output();
        Tool.of("spirv-val", "--target-env", "vulkan1.3", module()).run().output();
        return Tool.of("spirv-dis", "--no-indent", module()).run().output();
    }

    private static List<String> capabilities(String module) {
        return module.lines()
                .filter(line -> line.startsWith("OpCapability "))
                .map(line -> line.substring("OpCapability ".length()))
                .sorted()
                .toList();
    }

    /** clvk binds a buffer with its exact length, so a word that holds its last byte may be cut. */
    @ParameterizedTest
    @ValueSource(strings = {"", "-spv-version=1.6"})
    void narrowBuffersKeepTheirWidthsWithoutStorageCapabilities(String flags) throws IOException {
        String module = disassemble(NARROW, flags);
        assertEquals(List.of("Float16", "Int16", "Int8", "Shader"), capabilities(module));
        assertFalse(module.contains("bit_storage") || module.contains("OpAtomic"), module);
        assertTrue(
                module.contains("ArrayStride 1\n") && module.contains("ArrayStride 2\n"), module);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                Clvk.FLAGS,
                "-arch=spir64 -physical-storage-buffers -spv-version=1.5",
                "-pod-ubo -constant-args-ubo -O0",
                "-int8=0",
                "-int16=0",
                "-no-8bit-storage=ssbo -no-16bit-storage=ssbo"
            })
    void noFlagBringsAStorageCapability(String flags) throws IOException {
        List<String> declared = capabilities(disassemble(NARROW, flags));
        assertFalse(declared.toString().contains("BitAccess"), declared::toString);
    }

    @Test
    void aByteThatCannotBeAddressedIsStoredByAtomics() throws IOException {
        String module =
                disassemble("kernel void k(global char *p, int i) { p[i] = i; }", "-int8=0");
        assertEquals(List.of("Shader"), capabilities(module));
        assertTrue(module.contains("OpAtomicAnd") && !module.contains("OpStore"), module);
    }

    @Test
    void storageCapabilitiesCanBeAskedFor() throws IOException {
        List<String> declared =
                capabilities(disassemble(NARROW, "-implied-storage-capabilities=0"));
        assertTrue(
                declared.containsAll(
                        List.of("StorageBuffer8BitAccess", "StorageBuffer16BitAccess")),
                declared::toString);
    }

    @ParameterizedTest
    @CsvSource({"-fp64=0, true", "-fp64=0 -hack-mul-extended, false"})
    void aProgramWithoutLongsNeedsNoInt64(String flags, boolean isExtended) throws IOException {
        String source =
                """
                kernel void k(global float *p, global int4 *q) {
                    p[0] = sin(p[1]) + tan(p[2]) + fma(p[3], p[4], p[5]);
                    q[0] = mul_hi(q[1], q[2]) + mad_hi(q[3], (int4)-7, q[4]);
                }
                """;
        String module = disassemble(source, flags);
        assertEquals(List.of("Shader"), capabilities(module));
        assertEquals(isExtended, module.contains("MulExtended"));
    }

    /** clvk stops at a format with no %, and skips only the arguments that a format names. */
    @Test
    void aFormatTellsTheLengthOfItsRecord() throws IOException {
        String source = "kernel void k(int n) { printf(\"plain\"); printf(\"%d\", n, n); }";
        assertEquals(
                List.of("%d [4]", "%s [4]", "plain []"),
                entries(source, ReflectionOp.PRINTF_INFO).stream()
                        .map(info -> info.text(Field.FORMAT) + " " + info.argumentSizes())
                        .sorted()
                        .toList());
    }

    @Test
    void everyKernelOfAProgramThatPrintsSaysSo() throws IOException {
        String source =
                """
                kernel void loud(global int *p) { printf("%d", *p); }
                kernel void quiet(global int *p) { *p = 1; }
                """;
        assertEquals(List.of(1L, 1L), kernelFlags(source));
        assertEquals(List.of(0L), kernelFlags(PLAIN));
    }

    private List<Long> kernelFlags(String source) throws IOException {
        return entries(source, ReflectionOp.KERNEL).stream()
                .map(kernel -> kernel.number(Field.FLAGS))
                .toList();
    }

    private List<Entry> entries(String source, ReflectionOp op) throws IOException {
        return Reflection.read(compile(source, "")).entries().stream()
                .filter(entry -> entry.op() == op)
                .toList();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    -cl-std=CL3.0 | __opencl_c_fp64 __opencl_c_images cl_khr_integer_dot_product \
                        | __opencl_c_generic_address_space __opencl_c_program_scope_global_variables \
                          __opencl_c_atomic_order_acq_rel __opencl_c_int64 __opencl_c_read_write_images
                    -cl-std=CL3.0 -spv-version=1.6 | cl_khr_subgroup_shuffle | __opencl_c_subgroups
                    -cl-std=CL3.0 -fp64=0 -images=0 | cl_khr_fp16 | __opencl_c_fp64 __opencl_c_images
                    -cl-std=CL3.0 -enable-feature-macros=__opencl_c_subgroups,__opencl_c_int64, \
                        | __opencl_c_subgroups __opencl_c_int64 __opencl_c_fp64 __IMAGE_SUPPORT__ \
                        | __opencl_c_3d_image_writes cl_khr_subgroup_shuffle
                    -cl-std=CL2.0 -enable-feature-macros=__opencl_c_fp64 \
                        | __opencl_c_generic_address_space __opencl_c_images | __opencl_c_pipes
                    -w | VULKAN | cl_arm_integer_dot_product_int8
                    -cl-arm-integer-dot-product | cl_arm_integer_dot_product_int8 \
                          cl_arm_integer_dot_product_accumulate_saturate_int8 | __opencl_c_fp64
                    -cl-native-math=0 -cl-finite-math-only=true | __FINITE_MATH_ONLY__ | __FAST_RELAXED_MATH__
                    """)
    void macrosFollowTheFlags(String flags, String defined, String undefined) throws IOException {
        var source = new StringBuilder();
        for (String name : defined.split(" +", -1))
            source.append("#if !%s\n#error %<s is missing\n#endif\n".formatted(name));
        for (String name : undefined.split(" +", -1))
            source.append("#ifdef %s\n#error %<s is defined\n#endif\n".formatted(name));
        Invocation built = clspv(source + "kernel void k(global long *p) { *p = 1; }", flags);
        assertEquals(new Invocation(Exit.SUCCESS, "", ""), built);
    }

    @ParameterizedTest
    @CsvSource({"CL1.1, 120", "CL1.2, 120", "CL2.0, 200", "CL3.0, 300"})
    void theDevicesVersionFollowsTheLanguages(String language, int version) throws IOException {
        assertArrayEquals(
                compile(
                        "kernel void k(global int *p) { *p = " + version + "; }",
                        "-cl-std=" + language),
                compile(
                        "kernel void k(global int *p) { *p = __OPENCL_VERSION__; }",
                        "-cl-std=" + language));
    }

    @Test
    void aFeatureThatIsAskedForCanBeUsed() throws IOException {
        String source =
                """
                int first(int *p) { return *p; }
                kernel void k(global int *p) { *p = sub_group_reduce_add(first(p)); }
                """;
        String flags = "-cl-std=CL3.0 -enable-feature-macros=__opencl_c_subgroups";
        clspv(source, flags).assertFails(Exit.FAULT, "k.cl:2:");
        assertEquals(
                List.of("Shader"),
                capabilities(disassemble(source, flags + ",__opencl_c_generic_address_space")));
    }

    @Test
    void aFeatureThatCannotBeHadGetsAWarning() throws IOException {
        Invocation built = clspv(PLAIN, "-cl-std=CL3.0 -enable-feature-macros=__opencl_c_pipes");
        built.output();
        assertTrue(built.err().contains("lacks '__opencl_c_pipes'"), built.err());
    }

    @Test
    void clspvsOwnBuiltinsAreDeclared() throws IOException {
        String dots =
                """
                kernel void k(global uint *out, global const uchar4 *in) {
                    out[0] = arm_dot(in[0], in[1]) + arm_dot_acc_sat(in[0], in[1], 100u);
                }
                """;
        clspv(dots, "-spv-version=1.6").assertFails(Exit.FAULT, "arm_dot");
        assertTrue(
                disassemble(dots, "-cl-arm-integer-dot-product -spv-version=1.6")
                        .contains("OpIMul"));
        String halves =
                """
                kernel void k(global float4 *out, global const uint *two, global const uint2 *four) {
                    out[0] = __clspv_vloada_half4(0, four) + __clspv_vloada_half2(1, two).xyxy;
                }
                """;
        assertFalse(disassemble(halves, "-fp16=0").contains("ArrayStride 2\n"));
        String barrier = "kernel void k() { work_group_barrier(CLK_LOCAL_MEM_FENCE); }";
        assertTrue(disassemble(barrier, "-cl-std=CL1.2").contains("OpControlBarrier"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--print-before-all --print-after-all -print-changed=diff -print-module-scope",
                "--print-before=spirv-producer -print-after spirv-producer",
                "--show-producer-ir -show-desc -show-ids -show-rv=0 -producer-out-file=unused.spv",
                "-enable-scalar-pre=1 -enable-load-pre=1 -simplifycfg-sink-common=false",
                "-debug-pass-manager -debug-only isel -time-passes -stats -inline-threshold=100",
                "-cl-native-math=0 -cl-single-precision-constant=false -g=0 -uniform-workgroup-size=0",
                "-cl-fast-relaxed-math --cl-fast-relaxed-math=0 -O0 -O2"
            })
    void theseFlagsChangeNothing(String flags) throws IOException {
        assertArrayEquals(compile(PLAIN, ""), compile(PLAIN, flags));
    }

    @Test
    void refusesWhatItCannotHonour() throws IOException {
        clspv(PLAIN, "-verify").assertFails(Exit.USAGE, "clang's own diagnostics");
        clspv(PLAIN, "-w=maybe").assertFails(Exit.USAGE, "'-w' takes");
    }
}
