package dev.quern.transform.memory;

import static dev.quern.transform.PassAssertions.assertPass;

import dev.quern.transform.Repeat;
import dev.quern.transform.legalize.FlushSubnormals;
import dev.quern.transform.legalize.Scalarize;
import dev.quern.transform.scalar.NumberValues;
import dev.quern.transform.scalar.RemoveDeadCode;

import org.junit.jupiter.api.Test;

/** The passes over variables, memory and values. */
class VariablePassesTest {
    @Test
    void aVariableGetsAPhiWhereItsValuesMeet() {
        assertPass(
                new PromoteLocals(),
                """
                  define i32 @f(i1 %p, i32 %x) {
                  entry:
                -   %v = alloca i32, align 4
                -   store i32 1, ptr %v, align 4
                    br i1 %p, label %set, label %join
                  set:
                -   store i32 %x, ptr %v, align 4
                    br label %join
                  join:
                -   %r = load i32, ptr %v, align 4
                +   %r = phi i32 [ 1, %entry ], [ %x, %set ]
                    ret i32 %r
                  }
                """);
    }

    @Test
    void variablesThatEscapeAreVolatileOrAreTooSmallStayInMemory() {
        assertPass(
                new PromoteLocals(),
                """
                  declare void @use(ptr)
                  define i64 @f() {
                    %escapes = alloca i32, align 4
                    %volatile = alloca i32, align 4
                    %small = alloca i32, align 4
                    call void @use(ptr %escapes)
                    store volatile i32 1, ptr %volatile, align 4
                    %r = load i64, ptr %small, align 4
                    ret i64 %r
                  }
                """);
    }

    @Test
    void aCopiedStructBecomesItsFields() {
        assertPass(
                new Repeat(2, new SplitLocals(), new PromoteLocals(), new RemoveDeadCode()),
                """
                  define float @f(i32 %i, float %x) {
                -   %a = alloca [8 x i8], align 4
                -   %b = alloca [8 x i8], align 4
                -   store i32 %i, ptr %a, align 4
                -   %a4 = getelementptr i8, ptr %a, i64 4
                -   store float %x, ptr %a4, align 4
                -   call void @llvm.memcpy.p0.p0.i64(ptr align 4 %b, ptr align 4 %a, i64 8, i1 false)
                -   %b4 = getelementptr i8, ptr %b, i64 4
                -   %r = load float, ptr %b4, align 4
                -   ret float %r
                +   ret float %x
                  }
                """);
    }

    @Test
    void anArrayWithAVariableOrBadIndexIsNotSplit() {
        assertPass(
                new SplitLocals(),
                """
                  define void @f(i64 %i) {
                    %a = alloca [8 x i8], align 4
                    %b = alloca [8 x i8], align 4
                    %any = getelementptr i8, ptr %a, i64 %i
                    store i32 1, ptr %any, align 4
                    %past = getelementptr i8, ptr %b, i64 8
                    store i32 1, ptr %past, align 4
                    ret void
                  }
                """);
    }

    @Test
    void equalValuesAreSharedWithTheFlagsThatBothHave() {
        assertPass(
                new NumberValues(),
                """
                  define float @f(float %x, float %y) {
                -   %a = fadd nnan nsz float %x, %y
                -   %b = fadd nsz float %y, %x
                -   %r = fmul float %a, %b
                +   %a = fadd nsz float %x, %y
                +   %r = fmul float %a, %a
                    ret float %r
                  }
                """);
    }

    @Test
    void aStoredValueIsKnownUntilAStoreThatMayOverlap() {
        assertPass(
                new NumberValues(),
                """
                  define i32 @f(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(3) %l) {
                    store i32 5, ptr addrspace(1) %p, align 4
                    store i32 6, ptr addrspace(3) %l, align 4
                -   %known = load i32, ptr addrspace(1) %p, align 4
                -   store i32 %known, ptr addrspace(1) %q, align 4
                +   store i32 5, ptr addrspace(1) %q, align 4
                    %unknown = load i32, ptr addrspace(1) %p, align 4
                    ret i32 %unknown
                  }
                """);
    }

    @Test
    void aBarrierEndsWhatIsKnownOfMemory() {
        assertPass(
                new NumberValues(),
                """
                  define i32 @f(ptr addrspace(3) %l) {
                    store i32 6, ptr addrspace(3) %l, align 4
                    call void @quern.barrier(i32 1)
                    %r = load i32, ptr addrspace(3) %l, align 4
                    ret i32 %r
                  }
                """);
    }

    @Test
    void deadCyclesAndUnreadVariablesGoButABadLoadStays() {
        assertPass(
                new RemoveDeadCode(),
                """
                  define void @f(i1 %p) {
                  entry:
                -   %unread = alloca i32, align 4
                    %small = alloca i8, align 4
                -   store i32 1, ptr %unread, align 4
                    %bad = load i32, ptr %small, align 4
                    br label %loop
                  loop:
                -   %i = phi i32 [ 0, %entry ], [ %next, %loop ]
                -   %next = add i32 %i, 1
                    br i1 %p, label %loop, label %exit
                  exit:
                    ret void
                  }
                """);
    }

    @Test
    void vectorArithmeticBecomesOneOperationALane() {
        assertPass(
                new Scalarize(),
                """
                  define i32 @f(i32 %x) {
                -   %v = insertelement <2 x i32> <i32 1, i32 2>, i32 %x, i32 1
                -   %w = mul <2 x i32> %v, <i32 3, i32 5>
                -   %r = extractelement <2 x i32> %w, i32 1
                +   %r = mul i32 %x, 5
                    ret i32 %r
                  }
                """);
    }

    @Test
    void flushingGuardsOperandsAndResultsButNotSignsOrHalves() {
        assertPass(
                new FlushSubnormals(),
                """
                  define half @f(float %x) {
                    %n = fneg float %x
                +   %size = call float @llvm.fabs.f32(float %n)
                +   %tiny = fcmp olt float %size, 0x3810000000000000
                +   %zero = call float @llvm.copysign.f32(float 0.0, float %n)
                +   %flushed = select i1 %tiny, float %zero, float %n
                +   %h = fptrunc float %flushed to half
                -   %h = fptrunc float %n to half
                    %r = fadd half %h, %h
                    ret half %r
                  }
                """);
    }
}
