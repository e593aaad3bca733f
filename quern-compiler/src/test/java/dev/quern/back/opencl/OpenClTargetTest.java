package dev.quern.back.opencl;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.ir.Module;
import dev.quern.ir.text.IrReader;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.BuildException;
import dev.quern.source.Source;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

class OpenClTargetTest {
    private static final String SCALE =
            "kernel void k(global float *x) { x[get_global_id(0)] = sin(x[0] / x[1]) * x[2]; }";

    @TempDir Path folder;

    @Test
    void aPlainKernelAsksLittleOfADriver() {
        String text = text(SCALE, "");
        assertHas(text, "Version: 1.0", "Physical64 OpenCL", " sin ", "ContractionOff");
        for (String extra :
                List.of(
                        "Generic",
                        "Float64",
                        "Linkage",
                        "OpExtension",
                        "OpLine",
                        "FPFastMathMode")) {
            assertFalse(text.contains(extra), extra);
        }
        assertArrayEquals(compile(SCALE, ""), compile(SCALE, ""));
    }

    @Test
    void optionsAndTheDeviceShowInTheModule() {
        String text = text(SCALE, "-cl-fast-relaxed-math -g");
        assertHas(text, "FPFastMathMode NotNaN|NotInf|NSZ|AllowRecip|Fast", "OpLine");
        assertFalse(text.contains("ContractionOff"));
        Target narrow = Target.opencl(Features.ALL.withPointerBits(32));
        text = Modules.disassembled(Quern.compile(SCALE, narrow).bytes());
        assertHas(text, "Physical32");
        assertFalse(text.contains("Int64"));
    }

    @Test
    void aProgramWithNoKernelsIsALibrary() {
        assertHas(text("int f(int x) { return x; }", ""), "OpCapability Linkage");
    }

    @Test
    void argumentsAndAttributesAreRecorded() {
        String source =
                """
                typedef struct { char c; double4 d; } S;
                __attribute__((reqd_work_group_size(8, 2, 1), intel_reqd_sub_group_size(8)))
                kernel void k(S s, const global half *restrict in, local long2 *spare) {}
                """;
        assertHas(
                text(source, ""),
                "LocalSize 8 2 1",
                "SubgroupSize 8",
                "%s FuncParamAttr ByVal",
                "%s Alignment 32",
                "%spare = OpFunctionParameter %_ptr_Workgroup_v2ulong",
                "Float16Buffer",
                "\"kernel_arg_type.k.S,half*,long2*,\"",
                "\"kernel_arg_type_qual.k.,restrict const,,\"");
    }

    @Test
    void atomicsKeepTheirOrderAndScope() {
        String source =
                """
                kernel void k(global atomic_int *a, global uint *b) {
                    atomic_fetch_min_explicit(a, 7, memory_order_release, memory_scope_sub_group);
                    atomic_min(b, 9);
                }
                """;
        String text = text(source, "").replaceAll("%\\d+", "%");
        assertHas(
                text,
                "OpAtomicSMin %uint % %uint_3 %uint_772 %uint_7",
                "OpAtomicUMin %uint % %uint_1 %uint_0 %uint_9");
    }

    @Test
    void aTableMayBeLongerThanAnInstruction() {
        String bytes =
                IntStream.range(0, 70_000)
                        .mapToObj(i -> i % 251 + ",")
                        .collect(Collectors.joining());
        String source =
                "constant uchar table[] = {"
                        + bytes
                        + "}; global int zeros[1 << 24];"
                        + "kernel void k(global int *x) { zeros[x[0]] = table[x[1]]; }";
        assertHas(
                text(source, "-cl-std=CL2.0"),
                "CPacked",
                "OpConstantNull %_arr_uint_uint_16777216");
    }

    @Test
    void intelsGpuCompilerBuildsTheLessCommonFeatures() throws IOException {
        String source =
                """
                __attribute__((intel_reqd_sub_group_size(16)))
                kernel void blocks(image2d_t from, write_only image2d_t to, image2d_t plain,
                                   global uint *out) {
                    int2 corner = (int2)(get_group_id(0) * 16, 0);
                    uchar4 block = intel_sub_group_media_block_read_uc4(corner, 16, 4, from);
                    intel_sub_group_media_block_write_uc4(corner, 16, 4, block, to);
                    uint2 rows = intel_sub_group_block_read2(plain, corner);
                    intel_sub_group_block_write2(out, intel_sub_group_shuffle_xor(rows, 1));
                }
                kernel void relay(read_only pipe float4 in, write_only pipe float4 out, int n) {
                    float4 packet;
                    if (read_pipe(in, &packet)) printf("%s %v4hlf\\n", "empty", packet);
                    reserve_id_t id = reserve_write_pipe(out, 1), more = reserve_write_pipe(out, 2);
                    if (is_valid_reserve_id(id)) write_pipe(out, n ? id : more, 0, &packet);
                    commit_write_pipe(out, id);
                }
                kernel void swap(global atomic_float *f, global float *x) {
                    x[1] = atomic_compare_exchange_strong(f, x, 2.0f);
                }
                kernel void mipmaps(image3d_t v, image2d_t flat, sampler_t s, global float4 *x) {
                    *x = read_imagef(v, s, x[0], x[1], x[2]) + read_imagef(flat, s, x->xy, x->z);
                }
                """;
        byte[] spirv = compile(source, "-cl-std=CL2.0");
        assertHas(
                Modules.disassembled(spirv),
                "OpSubgroupImageMediaBlockWriteINTEL %to",
                "OpReservedWritePipe %uint %out");
        Modules.buildForGpu(spirv, folder);
    }

    @Test
    void boolsAndOddVectorsFromOtherCompilersAreLegalised() {
        String ir =
                """
                define spir_kernel void @k(ptr addrspace(1) %p) {
                entry:
                  %a = load i1, ptr addrspace(1) %p, align 1
                  %v = load volatile <8 x i32>, ptr addrspace(1) %p, align 32
                  %negative = icmp slt <8 x i32> %v, zeroinitializer
                  %mask = bitcast <8 x i1> %negative to i8
                  %b = trunc i8 %mask to i1
                  %less = icmp slt i1 %a, %b
                  %sum = add i1 %less, %a
                  %shifted = call i8 @llvm.fshl.i8(i8 %mask, i8 3, i8 %mask)
                  call void @llvm.memset.p1.i64(ptr addrspace(1) %p, i8 %shifted, i64 4099, i1 false)
                  store i1 %sum, ptr addrspace(1) %p, align 1
                  ret void
                }
                declare i8 @llvm.fshl.i8(i8, i8, i8)
                declare void @llvm.memset.p1.i64(ptr addrspace(1), i8, i64, i1)
                """;
        Module module = IrReader.read(Source.of("k.ll", ir));
        assertHas(Modules.disassembled(Modules.BACKEND.emit(module, BuildOptions.NONE)), "OpPhi");
    }

    @Test
    void whatSpirvCannotSayIsAnErrorAtItsLine() {
        String head = "kernel void k(image2d_t i, sampler_t a, sampler_t b, global float4 *x) {\n";
        assertRefused(
                head + "const sampler_t s = 0x1B; *x = read_imagef(i, s, x->xy); }",
                ":2:",
                "mirrored_repeat_101");
        assertRefused(
                "sampler_t pick(int n, sampler_t a, sampler_t b) { if (n) return a; return b; }"
                        + head
                        + "*x = read_imagef(i, pick(x->z, a, b), x->xy); }",
                ":2:",
                "may be 'a' or 'b'");
        assertRefused(
                head + "*x = intel_work_group_va_convolve_16x1(x->xy, i, a); }",
                ":2:",
                "no instruction for 'intel_work_group_va_convolve_16x1'");
        assertRefused(
                "constant struct N { constant struct N *next; int n; } ring = {&ring, 1};\n"
                        + "kernel void k(global int *x) { constant struct N *p = &ring;"
                        + " while (x[0]--) p = p->next; x[1] = p->n; }",
                ":2:",
                "'ring' leads back to its own address");
    }

    private static void assertRefused(String source, String... parts) {
        assertHas(
                assertThrows(BuildException.class, () -> compile(source, "")).getMessage(), parts);
    }

    private static void assertHas(String text, String... parts) {
        for (String part : parts)
            assertTrue(text.contains(part), () -> "no " + part + " in " + text);
    }

    private static byte[] compile(String source, String options) {
        return Quern.compile(source, options, Modules.TARGET).bytes();
    }

    private static String text(String source, String options) {
        return Modules.disassembled(compile(source, options));
    }
}
