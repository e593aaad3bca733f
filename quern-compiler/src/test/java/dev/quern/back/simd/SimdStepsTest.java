package dev.quern.back.simd;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.back.StepAssertions;
import dev.quern.back.simd.isa.Processor;
import dev.quern.back.simd.plan.Grouping;
import dev.quern.back.simd.plan.Variant;
import dev.quern.builtin.library.Library;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.transform.Remarks;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;

/** Each step of the SIMD back end on a small kernel, for AVX2 and a range of one dimension. */
class SimdStepsTest {
    private static final Library LIBRARY = new Library(Features.ALL);
    private static final String TO_VECTORS =
            "copy-kernel,expand-work-items,unify-exits,normalize-loops,rebase-pointers";

    private int lanes = 8;
    private Variant.Fact lastArgument = Variant.Fact.NONE;

    private String after(String steps, String text) {
        Module module = StepAssertions.read(text);
        Function kernel = module.kernels().getFirst();
        var facts = new ArrayList<Variant.Fact>();
        for (int i = kernel.params().size(); i > 0; i--)
            facts.add(i == 1 ? lastArgument : Variant.Fact.NONE);
        var variant =
                new Variant(
                        lanes,
                        1,
                        true,
                        1,
                        0,
                        1,
                        Grouping.FREE,
                        List.of(),
                        true,
                        false,
                        false,
                        true,
                        true,
                        false,
                        facts);
        var compiler =
                new SimdCompiler(
                        kernel,
                        Processor.named("avx2"),
                        LIBRARY,
                        BuildOptions.NONE,
                        true,
                        Remarks.NONE);
        return StepAssertions.print(
                StepAssertions.run(compiler.steps(variant, true, 1024), steps, module));
    }

    private void assertSteps(String steps, String text) {
        StepAssertions.assertDiff(before -> after(steps, before), text);
    }

    @Test
    void guardOffsetsKeepsAnUnknownIndexFromWrapping() {

        assertSteps(
                "guard-offsets",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, i64 %i) {
                  entry:
                    %offset = mul i64 %i, 4
                -   %q = getelementptr i8, ptr addrspace(1) %p, i64 %offset
                +   %0 = call i64 @quern.scale.i64(i64 %offset, i64 1)
                +   %q = getelementptr i8, ptr addrspace(1) %p, i64 %0
                    store i32 0, ptr addrspace(1) %q, align 4
                    ret void
                  }
                """);
    }

    @Test
    void dropOffsetGuardsTrustsOnlyASmallIndex() {

        assertSteps(
                "drop-offset-guards",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, i64 %any, i32 %small) {
                  entry:
                    %i = sext i32 %small to i64
                -   %near = call i64 @quern.scale.i64(i64 %i, i64 4)
                +   %0 = mul i64 %i, 4
                    %far = call i64 @quern.scale.i64(i64 %any, i64 4)
                -   %q = getelementptr i8, ptr addrspace(1) %p, i64 %near
                +   %q = getelementptr i8, ptr addrspace(1) %p, i64 %0
                    store i64 %far, ptr addrspace(1) %q, align 8
                    ret void
                  }
                """);
    }

    @Test
    void extractKernelKeepsOnlyWhatTheKernelCalls() {

        assertSteps(
                "extract-kernel",
                """
                  define spir_kernel void @k() {
                  entry:
                    ret void
                  }
                - define spir_kernel void @other() {
                - entry:
                -   ret void
                - }
                """);
    }

    @Test
    void bindArgumentsPutsInAKnownValue() {
        lastArgument = new Variant.Exactly(7);
        assertSteps(
                "bind-arguments",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {
                  entry:
                -   store i32 %x, ptr addrspace(1) %p, align 4
                +   store i32 7, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    @Test
    void bindArgumentsShowsAnAlignment() {
        lastArgument = new Variant.Aligned();
        assertSteps(
                "bind-arguments",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {
                  entry:
                -   store i32 %x, ptr addrspace(1) %p, align 4
                +   %0 = and i32 %x, -8
                +   store i32 %0, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    @Test
    void expandWorkItemsAddsTheLaneToTheChunksPosition() {

        assertSteps(
                "expand-work-items",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p) {
                  entry:
                -   %id = call i64 @quern.global_id(i32 0)
                -   store i64 %id, ptr addrspace(1) %p, align 8
                +   %0 = call i64 @quern.group_id(i32 0)
                +   %1 = call i64 @quern.enqueued_local_size(i32 0)
                +   %2 = mul i64 %0, %1
                +   %3 = and i64 %2, -8
                +   %4 = add i64 %3, 0
                +   %5 = call i64 @quern.local_id(i32 0)
                +   %6 = call i32 @quern.sub_group_local_id()
                +   %7 = zext i32 %6 to i64
                +   %8 = add i64 %5, %7
                +   %9 = add i64 %4, %8
                +   store i64 %9, ptr addrspace(1) %p, align 8
                    ret void
                  }
                """);
    }

    @Test
    void lowerBlockMemoryCopiesWithLoadsAndStores() {

        assertSteps(
                "lower-block-memory",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
                  entry:
                -   call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 4 %p, ptr addrspace(1) align 4 %q, i64 4, i1 false)
                +   %0 = getelementptr i8, ptr addrspace(1) %q, i64 0
                +   %1 = load i32, ptr addrspace(1) %0, align 4
                +   %2 = getelementptr i8, ptr addrspace(1) %p, i64 0
                +   store i32 %1, ptr addrspace(1) %2, align 4
                    ret void
                  }
                """);
    }

    @Test
    void hoistMemoryReadsAnInvariantPlaceOnce() {

        assertSteps(
                "hoist-memory",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i64 %n) {
                  entry:
                +   %v = load i32, ptr addrspace(1) %q, align 4
                    br label %loop
                  loop:
                -   %i = phi i64 [ 0, %entry ], [ %next, %latch ]
                -   %v = load i32, ptr addrspace(1) %q, align 4
                +   %i = phi i64 [ 0, %entry ], [ %next, %loop ]
                    %at = getelementptr i8, ptr addrspace(1) %p, i64 %i
                    store i32 %v, ptr addrspace(1) %at, align 4
                    %next = add i64 %i, 1
                    %more = icmp slt i64 %next, %n
                -   br i1 %more, label %latch, label %done
                - latch:
                -   br label %loop
                +   br i1 %more, label %loop, label %done
                  done:
                    ret void
                  }
                """);
    }

    @Test
    void hoistMemoryLeavesAPlaceThatTheLoopMayWrite() {

        assertSteps(
                "hoist-memory",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, i64 %n) {
                  entry:
                    br label %loop
                  loop:
                    %i = phi i64 [ 0, %entry ], [ %next, %loop ]
                    %v = load i32, ptr addrspace(1) %p, align 4
                    %at = getelementptr i8, ptr addrspace(1) %p, i64 %i
                    store i32 %v, ptr addrspace(1) %at, align 4
                    %next = add i64 %i, 1
                    %more = icmp slt i64 %next, %n
                    br i1 %more, label %loop, label %done
                  done:
                    ret void
                  }
                """);
    }

    @Test
    void guardDivisionsGuardsOnlyAnUnknownDivisor() {

        assertSteps(
                "guard-divisions",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {
                  entry:
                    %third = udiv i32 %x, 3
                -   %r = udiv i32 %third, %x
                -   store i32 %r, ptr addrspace(1) %p, align 4
                +   %0 = call i32 @llvm.umax.i32(i32 %x, i32 1)
                +   %1 = udiv i32 %third, %0
                +   store i32 %1, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    @Test
    void lowerArithmeticFusesWhereTheProcessorCan() {

        assertSteps(
                "lower-arithmetic",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, float %x) {
                  entry:
                -   %r = call float @llvm.fmuladd.f32(float %x, float %x, float %x)
                -   store float %r, ptr addrspace(1) %p, align 4
                +   %0 = call float @llvm.fma.f32(float %x, float %x, float %x)
                +   store float %0, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    @Test
    void lowerSwitchesLeavesTwoWayBranches() {

        assertSteps(
                "lower-switches",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {
                  entry:
                -   switch i32 %x, label %done [
                -     i32 1, label %hit
                -     i32 5, label %hit
                -   ]
                +   %0 = icmp eq i32 %x, 1
                +   br i1 %0, label %2, label %3
                  hit:
                    store i32 0, ptr addrspace(1) %p, align 4
                    br label %done
                  done:
                    ret void
                + 1:
                +   br label %done
                + 2:
                +   br label %hit
                + 3:
                +   %4 = icmp eq i32 %x, 5
                +   br i1 %4, label %2, label %5
                + 5:
                +   br label %1
                  }
                """);
    }

    @Test
    void unifyExitsLeadsATrapToTheOneReturn() {

        assertSteps(
                "unify-exits",
                """
                  define spir_kernel void @k(i32 %x) {
                  entry:
                    %bad = icmp eq i32 %x, 0
                    br i1 %bad, label %trap, label %fine
                  trap:
                -   unreachable
                +   call void @quern.unreachable()
                +   br label %0
                  fine:
                +   br label %0
                + 0:
                    ret void
                  }
                """);
    }

    @Test
    void normalizeLoopsAddsAPreheaderAndALatch() {

        assertSteps(
                "normalize-loops",
                """
                  define spir_kernel void @k(i32 %n) {
                  entry:
                -   br label %loop
                +   br label %1
                  loop:
                -   %i = phi i32 [ 0, %entry ], [ %next, %loop ]
                +   %i = phi i32 [ %next, %0 ], [ 0, %1 ]
                    %next = add i32 %i, 1
                    %more = icmp slt i32 %next, %n
                -   br i1 %more, label %loop, label %done
                +   br i1 %more, label %0, label %done
                  done:
                    ret void
                + 0:
                +   br label %loop
                + 1:
                +   br label %loop
                  }
                """);
    }

    @Test
    void rebasePointersLeavesOneOffsetFromTheOrigin() {

        assertSteps(
                "rebase-pointers",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, i64 %x) {
                  entry:
                -   %row = getelementptr i8, ptr addrspace(1) %p, i64 %x
                -   %at = getelementptr i8, ptr addrspace(1) %row, i64 8
                -   store i32 0, ptr addrspace(1) %at, align 4
                +   %0 = add i64 %x, 8
                +   %1 = getelementptr i8, ptr addrspace(1) %p, i64 %0
                +   store i32 0, ptr addrspace(1) %1, align 4
                    ret void
                  }
                """);
    }

    @Test
    void forwardStoresCarriesAValueToTheNextIteration() {

        assertSteps(
                "forward-stores",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, i64 %n) {
                  entry:
                -   br label %loop
                +   %0 = mul i64 0, 4
                +   %1 = getelementptr i8, ptr addrspace(1) %p, i64 %0
                +   %2 = icmp slt i64 0, %n
                +   br i1 %2, label %6, label %4
                  loop:
                -   %i = phi i64 [ 0, %entry ], [ %next, %body ]
                +   %3 = phi i32 [ %5, %4 ], [ %sum, %body ]
                +   %i = phi i64 [ 0, %4 ], [ %next, %body ]
                    %more = icmp slt i64 %i, %n
                    br i1 %more, label %body, label %done
                  body:
                    %from = mul i64 %i, 4
                    %last = getelementptr i8, ptr addrspace(1) %p, i64 %from
                -   %v = load i32, ptr addrspace(1) %last, align 4
                -   %sum = add i32 %v, 1
                +   %sum = add i32 %3, 1
                    %to = add i64 %from, 4
                    %this = getelementptr i8, ptr addrspace(1) %p, i64 %to
                    store i32 %sum, ptr addrspace(1) %this, align 4
                    %next = add i64 %i, 1
                    br label %loop
                  done:
                    ret void
                + 4:
                +   %5 = phi i32 [ undef, %entry ], [ %7, %6 ]
                +   br label %loop
                + 6:
                +   %7 = load i32, ptr addrspace(1) %1, align 4
                +   br label %4
                  }
                """);
    }

    @Test
    void hoistChecksTestsBothEndsOfAColumnAndKeepsACopy() {
        String text =
                """
                define spir_kernel void @k(ptr addrspace(1) %p, i32 %n, i32 %width) {
                entry:
                  %lane = call i32 @quern.sub_group_local_id()
                  br label %loop
                loop:
                  %i = phi i32 [ 0, %entry ], [ %next, %body ]
                  %more = icmp slt i32 %i, %n
                  br i1 %more, label %body, label %done
                body:
                  %row = mul i32 %i, %width
                  %index = add i32 %row, %lane
                  %wide = sext i32 %index to i64
                  %offset = mul i64 %wide, 4
                  %at = getelementptr i8, ptr addrspace(1) %p, i64 %offset
                  store i32 7, ptr addrspace(1) %at, align 4
                  %next = add i32 %i, 1
                  br label %loop
                done:
                  ret void
                }
                """;
        List<String> lines = after("hoist-checks", text).lines().toList();
        assertEquals(2, lines.stream().filter(line -> line.contains("load volatile")).count());
        assertEquals(2, lines.stream().filter(line -> line.contains("store i32 7")).count());

        // One test cannot serve lanes that have their own counts, strides or places.
        for (String other :
                List.of(
                        text.replace("%i, %n", "%i, %lane"),
                        text.replace("%i, %width", "%i, %lane"),
                        text.replace("%i, %width", "%i, %i"),
                        text.replace("add i32 %row, %lane", "xor i32 %row, %lane")))
            assertFalse(after("hoist-checks", other).contains("volatile"), other);
    }

    @Test
    void combineAccessesJoinsNeighboursOfOneLane() {

        assertSteps(
                "combine-accesses",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p) {
                  entry:
                    %lane = call i32 @quern.sub_group_local_id()
                    %id = zext i32 %lane to i64
                    %first = mul i64 %id, 8
                    %a = getelementptr i8, ptr addrspace(1) %p, i64 %first
                -   store i32 1, ptr addrspace(1) %a, align 4
                    %second = add i64 %first, 4
                    %b = getelementptr i8, ptr addrspace(1) %p, i64 %second
                -   store i32 2, ptr addrspace(1) %b, align 4
                +   %0 = add i64 %second, -4
                +   %1 = getelementptr i8, ptr addrspace(1) %p, i64 %0
                +   %2 = insertelement <2 x i32> undef, i32 1, i32 0
                +   %3 = insertelement <2 x i32> %2, i32 2, i32 1
                +   store <2 x i32> %3, ptr addrspace(1) %1, align 4
                    ret void
                  }
                """);
    }

    @Test
    void aKernelWithNothingToLowerStaysAsItIs() {

        assertSteps(
                "lower-pipes,lower-printf,guard-offsets,copy-kernel,bind-arguments,"
                        + "drop-offset-guards,expand-work-items,lower-block-memory,hoist-"
                        + "memory,guard-divisions,lower-arithmetic,lower-switches,normalize-"
                        + "loops,rebase-pointers,forward-stores,combine-accesses,"
                        + "unroll-row-walks,jam-rows,hoist-checks",
                """
                  define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {
                  entry:
                    store i32 %x, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    // The steps below write too much to spell out, so these tests name the lines that matter.

    /** Adds one to the element at a work-item's id. */
    private static final String INCREMENT =
            """
            define spir_kernel void @k(ptr addrspace(1) %p) {
              %id = call i64 @quern.global_id(i32 0)
              %offset = mul i64 %id, 4
              %at = getelementptr i8, ptr addrspace(1) %p, i64 %offset
              %v = load i32, ptr addrspace(1) %at, align 4
              %r = add i32 %v, 1
              store i32 %r, ptr addrspace(1) %at, align 4
              ret void
            }
            """;

    /** Each work-item reads along a row of its own. */
    private static final String ROW_WALK =
            """
            define spir_kernel void @k(ptr addrspace(1) %p, i64 %n) {
            entry:
              %id = call i64 @quern.global_id(i32 0)
              %row = mul i64 %id, 4096
              br label %loop
            loop:
              %i = phi i64 [ 0, %entry ], [ %next, %body ]
              %more = icmp slt i64 %i, %n
              br i1 %more, label %body, label %done
            body:
              %column = mul i64 %i, 4
              %offset = add i64 %row, %column
              %at = getelementptr i8, ptr addrspace(1) %p, i64 %offset
              store i32 0, ptr addrspace(1) %at, align 4
              %next = add i64 %i, 1
              br label %loop
            done:
              ret void
            }
            """;

    private static long count(String part, String text) {
        return text.lines().filter(line -> line.contains(part)).count();
    }

    @Test
    void vectorizeGivesEachWorkItemALane() {
        String result = after(TO_VECTORS + ",vectorize", INCREMENT);
        assertEquals(1, count("define void @quern_run(", result), result);
        assertTrue(result.contains("load <8 x i32>") && result.contains("store <8 x i32>"), result);
        assertFalse(result.contains("@quern."), result);
    }

    @Test
    void chooseLanesNarrowsOnlyWhereOneLaneIsFaster() {
        String steps = TO_VECTORS + ",choose-lanes,vectorize";
        assertTrue(after(steps, INCREMENT).contains("store <8 x i32>"));
        assertFalse(after(steps, ROW_WALK).contains("<8 x"), after(steps, ROW_WALK));
    }

    @Test
    void unrollRowWalksGivesEachLaneAWideStore() {
        assertEquals(0, count("store <", after(TO_VECTORS, ROW_WALK)));
        String result = after(TO_VECTORS + ",unroll-row-walks", ROW_WALK);
        assertEquals(1, count("store <", result), result);
    }

    @Test
    void inTurnsPutsALoopOverLanesAroundAnAtomic() {
        String text =
                """
                define spir_kernel void @k(ptr addrspace(1) %p) {
                  %old = atomicrmw xchg ptr addrspace(1) %p, i32 1 monotonic, align 4
                  ret void
                }
                """;
        String result = after("unify-exits,in-turns", text);
        assertEquals(1, count("atomicrmw", result), result);
        assertTrue(result.contains("@quern.sub_group_local_id") && result.contains("phi"), result);
    }

    @Test
    void flushingModeSetsTheModeAndRestoresIt() {
        String result = after(TO_VECTORS + ",vectorize,flushing-mode", INCREMENT);
        assertEquals(2, count("call void @llvm.x86.sse.ldmxcsr", result), result);
    }

    @Test
    void cutLongBlocksAndSplitLargeFunctionsTouchOnlyLargeCode() {
        String steps = "cut-long-blocks,split-large-functions";
        String store = "store volatile i32 0, ptr addrspace(1) %p, align 4\n";
        String kernel =
                "define spir_kernel void @k(ptr addrspace(1) %p) {\nentry:\nBODY ret void\n}";
        assertSteps(steps, kernel.replace("BODY", store.repeat(100)));
        String cut = after(steps, kernel.replace("BODY", store.repeat(1000)));
        assertEquals(List.of(2L, 1L), List.of(count("br i1", cut), count("define", cut)));
        assertEquals(1000, count(store.strip(), cut));
        String split = after(steps, kernel.replace("BODY", store.repeat(9000)));
        assertTrue(count("define", split) > 1);
    }

    @Test
    void lowerPrintfAndLowerPipesLeaveOrdinaryMemory() {
        String text =
                """
                @text = addrspace(2) constant [3 x i8] c"hi\\00"
                declare i32 @printf(ptr addrspace(2), ...)
                define spir_kernel void @k(target("spirv.Pipe", 0) %pipe) {
                  %r = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @text)
                  ret void
                }
                """;
        String result = after("lower-pipes,lower-printf", text);
        assertTrue(result.contains("@k(ptr addrspace(1) %pipe)"), result);
        assertTrue(result.contains("atomicrmw add") && !result.contains("@printf("), result);
    }
}
