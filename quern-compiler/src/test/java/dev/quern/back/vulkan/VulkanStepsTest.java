package dev.quern.back.vulkan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.back.StepAssertions;
import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderArgument;
import dev.quern.builtin.library.Library;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;

/** Each step of the Vulkan back end on a small kernel. */
class VulkanStepsTest {
    private static final Library LIBRARY = new Library(VulkanOptions.DEFAULT.features());
    private static final String TO_OFFSETS = "separate-kernels,lower-arguments,lower-pointers";

    private VulkanOptions device = VulkanOptions.DEFAULT;
    private BoundsChecks checks;
    private Shader shader;

    private String after(String steps, String text) {
        Module module = StepAssertions.read("target triple = \"spir-unknown-unknown\"\n" + text);
        shader = new Shader(module, device, false, checks);
        StepAssertions.run(
                VulkanCompiler.steps(shader, BuildOptions.NONE, LIBRARY, null), steps, module);
        String result = StepAssertions.print(module);
        for (Function fn : module.definitions()) {
            for (Inst inst : fn.instructions()) {
                Intrinsic intrinsic = shader.intrinsicOf(inst);
                if (intrinsic != null)
                    result =
                            result.replace(
                                    "@" + inst.callee().name() + "(",
                                    "@" + describe(intrinsic) + "(");
            }
        }
        return result;
    }

    /** A name that says what an intrinsic does. The numbers are SPIR-V's. */
    private static String describe(Intrinsic intrinsic) {
        return switch (intrinsic) {
            case Intrinsic.Extended extended -> "glsl." + extended.instruction();
            case Intrinsic.Core core -> "opcode." + core.opcode();
            case Intrinsic.Input input -> "builtin." + input.builtIn();
            case Intrinsic.SpecConstant constant -> "spec." + constant.id();
            case Intrinsic.Word word -> "word." + word.index();
            case Intrinsic.ByteAccess access -> "bytes." + access.op().text();
            case Intrinsic.ElementAccess access -> "element.opcode." + access.opcode();
            case Intrinsic.ImageAccess access -> "image.opcode." + access.opcode();
            default -> intrinsic.getClass().getSimpleName();
        };
    }

    private void assertSteps(String steps, String text) {
        StepAssertions.assertDiff(before -> after(steps, before), text);
    }

    @Test
    void chooseMathGivesOnlyNativeFunctionsToTheDriver() {

        assertSteps(
                "choose-math",
                """
                  declare float @_Z10native_sinf(float)
                  declare float @_Z3sinf(float)
                  define spir_kernel void @k(ptr addrspace(1) %p, float %x) {
                  entry:
                -   %rough = call float @_Z10native_sinf(float %x)
                -   %exact = call float @_Z3sinf(float %rough)
                +   %0 = call float @glsl.SIN(float %x)
                +   %exact = call float @_Z3sinf(float %0)
                    store float %exact, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    @Test
    void returnAtTrapsLeavesTheKernel() {

        assertSteps(
                "return-at-traps",
                """
                  define spir_kernel void @k() {
                  entry:
                -   unreachable
                +   ret void
                  }
                """);
    }

    @Test
    void buildQuotientsScalesAnExtremeDivisor() {

        assertSteps(
                "build-quotients",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, float %x, float %y) {
                  entry:
                -   %r = fdiv float %x, %y
                -   store float %r, ptr addrspace(1) %p, align 4
                +   %0 = call float @llvm.fabs.f32(float %y)
                +   %1 = fcmp olt float %0, 1.1754943508222875E-38
                +   %2 = select i1 %1, float 1.6777216E7, float 1.0
                +   %3 = fcmp olt float %0, 8.507059173023462E37
                +   %4 = select i1 %3, float %2, float 0.25
                +   %5 = fmul float %x, %4
                +   %6 = fmul float %y, %4
                +   %7 = fdiv float %5, %6
                +   store float %7, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    @Test
    void buildQuotientsTrustsAnExactDriver() {
        device = device.with(VulkanFeature.EXACT_DIVISION);
        assertSteps(
                "build-quotients,link-quotients",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, float %x, float %y) {
                  entry:
                    %r = fdiv float %x, %y
                    store float %r, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    @Test
    void flushSubnormalsTestsOperandsAndResults() {

        assertSteps(
                "flush-subnormals",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, float %x) {
                  entry:
                -   %r = fmul float %x, %x
                -   store float %r, ptr addrspace(1) %p, align 4
                +   %0 = call float @llvm.fabs.f32(float %x)
                +   %1 = fcmp olt float %0, 1.1754943508222875E-38
                +   %2 = call float @llvm.copysign.f32(float 0.0, float %x)
                +   %3 = select i1 %1, float %2, float %x
                +   %4 = call float @llvm.fabs.f32(float %x)
                +   %5 = fcmp olt float %4, 1.1754943508222875E-38
                +   %6 = call float @llvm.copysign.f32(float 0.0, float %x)
                +   %7 = select i1 %5, float %6, float %x
                +   %r = fmul float %3, %7
                +   %8 = call float @llvm.fabs.f32(float %r)
                +   %9 = fcmp olt float %8, 1.1754943508222875E-38
                +   %10 = call float @llvm.copysign.f32(float 0.0, float %r)
                +   %11 = select i1 %9, float %10, float %r
                +   store float %11, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    @Test
    void separateKernelsCopiesAFunctionThatTouchesMemory() {

        assertSteps(
                "separate-kernels",
                """
                  define void @clear(ptr addrspace(1) %p) {
                  entry:
                    store i32 0, ptr addrspace(1) %p, align 4
                    ret void
                  }
                  define spir_kernel void @k(ptr addrspace(1) %p) {
                  entry:
                    call void @clear(ptr addrspace(1) %p)
                    ret void
                  }
                  define spir_kernel void @other(ptr addrspace(1) %p) {
                  entry:
                -   call void @clear(ptr addrspace(1) %p)
                +   call void @clear.3(ptr addrspace(1) %p)
                    ret void
                  }
                + define void @clear.3(ptr addrspace(1) %p) {
                + entry:
                +   store i32 0, ptr addrspace(1) %p, align 4
                +   ret void
                + }
                """);
    }

    @Test
    void lowerArgumentsReadsAValueFromTheHostsWords() {

        assertSteps(
                "separate-kernels,lower-arguments",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, float %x) {
                  entry:
                -   store float %x, ptr addrspace(1) %p, align 4
                +   %0 = call i32 @word.0()
                +   %1 = bitcast i32 %0 to float
                +   store float %1, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    @Test
    void lowerImagesAsksVulkanForASize() {

        assertSteps(
                "link,separate-kernels,lower-arguments,lower-images",
                """
                  declare i32 @_Z15get_image_width14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0))
                  define spir_kernel void @k(ptr addrspace(1) %p, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image) {
                  entry:
                -   %width = call i32 @_Z15get_image_width14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image)
                -   store i32 %width, ptr addrspace(1) %p, align 4
                +   %0 = call <2 x i32> @image.opcode.103()
                +   %1 = extractelement <2 x i32> %0, i32 0
                +   %2 = extractelement <2 x i32> %0, i32 1
                +   store i32 %1, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    @Test
    void lowerWorkItemsReadsABuiltInVariable() {

        assertSteps(
                "separate-kernels,lower-work-items",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p) {
                  entry:
                -   %id = call i32 @quern.local_id(i32 1)
                -   store i32 %id, ptr addrspace(1) %p, align 4
                +   %0 = call <3 x i32> @builtin.27()
                +   %1 = extractelement <3 x i32> %0, i32 1
                +   store i32 %1, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    @Test
    void expandBlockMemoryCopiesWithLoadsAndStores() {

        assertSteps(
                "expand-block-memory",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
                  entry:
                -   call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) align 4 %p, ptr addrspace(1) align 4 %q, i32 4, i1 false)
                +   %0 = getelementptr i8, ptr addrspace(1) %q, i32 0
                +   %1 = load i32, ptr addrspace(1) %0, align 4
                +   %2 = getelementptr i8, ptr addrspace(1) %p, i32 0
                +   store i32 %1, ptr addrspace(1) %2, align 4
                    ret void
                  }
                """);
    }

    @Test
    void splitWideVectorsLeavesFourLanes() {

        assertSteps(
                "split-wide-vectors",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p) {
                  entry:
                -   %v = load <8 x i32>, ptr addrspace(1) %p, align 32
                -   %r = add <8 x i32> %v, %v
                -   store <8 x i32> %r, ptr addrspace(1) %p, align 32
                +   %0 = load <4 x i32>, ptr addrspace(1) %p, align 32
                +   %1 = getelementptr i8, ptr addrspace(1) %p, i32 16
                +   %2 = load <4 x i32>, ptr addrspace(1) %1, align 16
                +   %3 = add <4 x i32> %0, %0
                +   %4 = add <4 x i32> %2, %2
                +   store <4 x i32> %3, ptr addrspace(1) %p, align 32
                +   %5 = getelementptr i8, ptr addrspace(1) %p, i32 16
                +   store <4 x i32> %4, ptr addrspace(1) %5, align 16
                    ret void
                  }
                """);
    }

    @Test
    void weakenBarriersTradesAFenceForVolatileAccesses() {
        device = device.with(VulkanFeature.NO_MEMORY_BARRIERS);
        assertSteps(
                "separate-kernels,weaken-barriers",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p) {
                  entry:
                -   store i32 1, ptr addrspace(1) %p, align 4
                -   fence seq_cst
                +   store volatile i32 1, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    @Test
    void lowerPointersLeavesByteOffsets() {

        assertSteps(
                TO_OFFSETS,
                """
                - define spir_kernel void @k(ptr addrspace(1) %p) {
                - entry:
                -   %at = getelementptr i8, ptr addrspace(1) %p, i32 8
                -   store i32 1, ptr addrspace(1) %at, align 4
                + define void @k() {
                + 0:
                +   br label %1
                + 1:
                +   %2 = add i32 0, 8
                +   call void @bytes.store(i32 %2, i32 1)
                    ret void
                  }
                """);
    }

    @Test
    void lowerAccessesLeavesElementIndices() {

        assertSteps(
                TO_OFFSETS + ",lower-accesses",
                """
                - define spir_kernel void @k(ptr addrspace(1) %p) {
                - entry:
                -   %at = getelementptr i8, ptr addrspace(1) %p, i32 8
                -   store i32 1, ptr addrspace(1) %at, align 4
                + define void @k() {
                + 0:
                +   br label %1
                + 1:
                +   %2 = add i32 0, 8
                +   call void @element.opcode.62(i32 2, i32 1)
                    ret void
                  }
                """);
    }

    @Test
    void narrowIndicesAddsInThirtyTwoBits() {

        assertSteps(
                "narrow-indices",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {
                  entry:
                    %wide = zext i32 %x to i64
                +   %0 = add i32 %x, 5
                    %sum = add i64 %wide, 5
                    %r = trunc i64 %sum to i32
                -   store i32 %r, ptr addrspace(1) %p, align 4
                +   store i32 %0, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    @Test
    void narrowProductsTakesTheUpperWordDirectly() {
        device = device.with(VulkanFeature.NARROW_PRODUCTS);
        assertSteps(
                "narrow-products",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {
                  entry:
                    %wide = zext i32 %x to i64
                    %square = mul i64 %wide, %wide
                    %upper = lshr i64 %square, 32
                -   %r = trunc i64 %upper to i32
                -   store i32 %r, ptr addrspace(1) %p, align 4
                +   %0 = call i32 @opcode.151(i32 %x, i32 %x)
                +   store i32 %0, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    @Test
    void clearMemoryMakesAnUndefinedValueZero() {
        device = device.with(VulkanFeature.CLEAR_MEMORY);
        assertSteps(
                TO_OFFSETS + ",lower-accesses,clear-memory",
                """
                - define spir_kernel void @k(ptr addrspace(1) %p) {
                - entry:
                -   store i32 undef, ptr addrspace(1) %p, align 4
                + define void @k() {
                + 0:
                +   br label %1
                + 1:
                +   call void @element.opcode.62(i32 0, i32 0)
                    ret void
                  }
                """);
    }

    @Test
    void expandOperationsSpellsOutASaturatedSum() {

        assertSteps(
                "expand-operations",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, i32 %x, i32 %y) {
                  entry:
                -   %r = call i32 @llvm.uadd.sat.i32(i32 %x, i32 %y)
                -   store i32 %r, ptr addrspace(1) %p, align 4
                +   %0 = xor i32 %y, -1
                +   %1 = call i32 @llvm.umin.i32(i32 %x, i32 %0)
                +   %2 = add i32 %1, %y
                +   store i32 %2, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    @Test
    void degradeFloatsIgnoresNegativeZero() {
        device = device.with(VulkanFeature.DEGRADED_FLOATS);
        assertSteps(
                "degrade-floats",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, float %x) {
                  entry:
                -   %r = fadd float %x, 0.0
                -   store float %r, ptr addrspace(1) %p, align 4
                +   store float %x, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    @Test
    void hideMergeMasksHidesOneOfTwoComplements() {
        device = device.with(VulkanFeature.HIDE_MERGE_MASKS);
        assertSteps(
                "hide-merge-masks",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, i32 %x, i32 %y) {
                  entry:
                    %low = and i32 %x, 255
                -   %high = and i32 %y, -256
                +   %0 = call <3 x i32> @builtin.24()
                +   %1 = extractelement <3 x i32> %0, i32 0
                +   %2 = ashr i32 %1, 31
                +   %3 = xor i32 %2, -256
                +   %high = and i32 %y, %3
                    %r = or i32 %low, %high
                    store i32 %r, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    @Test
    void hideSignExtensionsWidensWithABias() {
        device = device.with(VulkanFeature.HIDE_SIGN_EXTENSIONS);
        assertSteps(
                "hide-sign-extensions",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {
                  entry:
                -   %r = sext i32 %x to i64
                -   store i64 %r, ptr addrspace(1) %p, align 8
                +   %0 = xor i32 %x, -2147483648
                +   %1 = zext i32 %0 to i64
                +   %2 = sub i64 %1, 2147483648
                +   store i64 %2, ptr addrspace(1) %p, align 8
                    ret void
                  }
                """);
    }

    @Test
    void retireIdleLanesGuardsAKernelThatLoops() {
        device = device.with(VulkanFeature.RETIRE_IDLE_LANES);
        assertSteps(
                "separate-kernels,retire-idle-lanes",
                """
                  define spir_kernel void @k() {
                  entry:
                -   br label %loop
                +   %0 = call i32 @spec.0()
                +   %1 = call <3 x i32> @builtin.27()
                +   %2 = extractelement <3 x i32> %1, i32 0
                +   %3 = and i32 %0, 7
                +   %4 = icmp ne i32 %3, 0
                +   %5 = icmp uge i32 %2, %0
                +   %6 = and i1 %4, %5
                +   br i1 %6, label %8, label %7
                  loop:
                    br label %loop
                + 7:
                +   br label %loop
                + 8:
                +   ret void
                  }
                """);
    }

    @Test
    void aSoundDriverGetsNoWorkarounds() {

        assertSteps(
                "separate-kernels,weaken-barriers,narrow-products,degrade-floats,"
                        + "hide-merge-masks,hide-sign-extensions,retire-idle-lanes",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {
                  entry:
                    %low = and i32 %x, 255
                    %high = and i32 %x, -256
                    %both = or i32 %low, %high
                    %r = sext i32 %both to i64
                    store i64 %r, ptr addrspace(1) %p, align 8
                    fence seq_cst
                    ret void
                  }
                """);
    }

    @Test
    void aKernelWithNothingToLowerStaysAsItIs() {

        assertSteps(
                "lower-printf,choose-math,return-at-traps,build-quotients,link-"
                        + "quotients,flush-subnormals,separate-kernels,lower-arguments,lower-"
                        + "images,lower-work-items,expand-block-memory,split-wide-vectors,"
                        + "narrow-indices,expand-operations",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p) {
                  entry:
                    store i32 1, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    // The steps below write too much to spell out, so these tests name the lines that matter.

    @Test
    void lowerPrintfAppendsToABuffer() {
        String text =
                """
                @text = addrspace(2) constant [3 x i8] c"hi\\00"
                declare i32 @printf(ptr addrspace(2), ...)
                define spir_kernel void @k() {
                  %r = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @text)
                  ret void
                }
                """;
        String result = after("lower-printf", text);
        assertTrue(result.contains("atomicrmw add") && !result.contains("@printf("), result);
    }

    @Test
    void linkQuotientsGivesARoundedQuotientItsBody() {
        String text =
                """
                define spir_kernel void @k(ptr addrspace(1) %p, double %x, double %y) {
                  %r = fdiv double %x, %y
                  store double %r, ptr addrspace(1) %p, align 8
                  ret void
                }
                """;
        assertTrue(after("build-quotients", text).contains("declare double @_Z"));
        assertFalse(after("build-quotients,link-quotients", text).contains("declare double @_Z"));
    }

    @Test
    void reportFaultsTurnsChecksIntoAReport() {
        String text =
                """
                define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %record, i32 %size) {
                  store i32 1, ptr addrspace(1) %p, align 4
                  ret void
                }
                """;
        assertEquals(after(TO_OFFSETS, text), after(TO_OFFSETS + ",report-faults", text));
        checks = new BoundsChecks(1, Map.of(0, new BoundsChecks.Extent(null, 2)), true);
        assertTrue(after(TO_OFFSETS, text).contains("@Check("));
        String result = after(TO_OFFSETS + ",report-faults", text);
        assertFalse(result.contains("@Check("), result);
        assertTrue(result.contains("@bytes.quern.cmpxchg("), result);
    }

    @Test
    void assignBindingsNumbersBuffersAndLeavesTheCode() {
        String text =
                """
                define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
                  store i32 1, ptr addrspace(1) %q, align 4
                  ret void
                }
                """;
        String steps = TO_OFFSETS + ",lower-accesses";
        assertEquals(after(steps, text), after(steps + ",assign-bindings", text));
        List<Integer> bindings =
                shader.entryPoints().getFirst().arguments().values().stream()
                        .map(argument -> ((ShaderArgument.Bound) argument).descriptor().binding())
                        .toList();
        assertEquals(List.of(0, 1), bindings);
    }
}
