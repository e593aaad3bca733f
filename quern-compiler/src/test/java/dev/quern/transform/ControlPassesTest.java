package dev.quern.transform;

import static dev.quern.transform.PassAssertions.assertPass;

import dev.quern.transform.flow.FixIrreducible;
import dev.quern.transform.flow.SimplifyCfg;
import dev.quern.transform.loop.HoistInvariants;
import dev.quern.transform.loop.UnrollLoops;
import dev.quern.transform.pipeline.Pipeline;

import org.junit.jupiter.api.Test;

/** The passes over branches and loops. */
class ControlPassesTest {
    @Test
    void aShortBranchBecomesASelect() {
        assertPass(
                new SimplifyCfg(),
                """
                  define i32 @f(i1 %p, i32 %x) {
                  entry:
                -   br i1 %p, label %arm, label %join
                - arm:
                    %y = add i32 %x, 1
                -   br label %join
                - join:
                -   %r = phi i32 [ %y, %arm ], [ %x, %entry ]
                +   %r = select i1 %p, i32 %y, i32 %x
                    ret i32 %r
                  }
                """);
    }

    @Test
    void aLoadIsNeverRunOnSpeculation() {
        assertPass(
                new SimplifyCfg(),
                """
                  define i32 @f(i1 %p, ptr addrspace(1) %q) {
                  entry:
                    br i1 %p, label %arm, label %join
                  arm:
                    %y = load i32, ptr addrspace(1) %q, align 4
                    br label %join
                  join:
                    %r = phi i32 [ %y, %arm ], [ 0, %entry ]
                    ret i32 %r
                  }
                """);
    }

    @Test
    void twoTestsThatLeadToOnePlaceBecomeOne() {
        assertPass(
                new SimplifyCfg(),
                """
                  define void @f(i1 %p, i1 %q, ptr addrspace(1) %out) {
                  entry:
                -   br i1 %p, label %second, label %exit
                - second:
                -   br i1 %q, label %work, label %exit
                +   %both = and i1 %p, %q
                +   br i1 %both, label %work, label %exit
                  work:
                    store i32 1, ptr addrspace(1) %out, align 4
                    br label %exit
                  exit:
                    ret void
                  }
                """);
    }

    @Test
    void invariantArithmeticLeavesALoopAndALoadDoesNot() {
        assertPass(
                new HoistInvariants(),
                """
                  define void @f(i32 %x, ptr addrspace(1) %p) {
                  entry:
                +   %square = mul i32 %x, %x
                    br label %loop
                  loop:
                -   %square = mul i32 %x, %x
                    %v = load i32, ptr addrspace(1) %p, align 4
                    %more = icmp ne i32 %v, %square
                    br i1 %more, label %loop, label %exit
                  exit:
                    ret void
                  }
                """);
    }

    @Test
    void aShortCountedLoopIsUnrolled() {
        assertPass(
                new UnrollLoops(Pipeline.cleanUp()),
                """
                  declare void @use(i32)
                  define void @f() {
                  entry:
                -   br label %loop
                - loop:
                -   %i = phi i32 [ 1, %entry ], [ %next, %loop ]
                -   call void @use(i32 %i)
                -   %next = mul i32 %i, 3
                -   %more = icmp slt i32 %next, 10
                -   br i1 %more, label %loop, label %exit
                - exit:
                +   call void @use(i32 1)
                +   call void @use(i32 3)
                +   call void @use(i32 9)
                    ret void
                  }
                """);
    }

    @Test
    void aLongLoopStays() {
        assertPass(
                new UnrollLoops(),
                """
                  declare void @use(i32)
                  define void @f() {
                  entry:
                    br label %loop
                  loop:
                    %i = phi i32 [ 0, %entry ], [ %next, %loop ]
                    call void @use(i32 %i)
                    %next = add i32 %i, 1
                    %more = icmp slt i32 %next, 500
                    br i1 %more, label %loop, label %exit
                  exit:
                    ret void
                  }
                """);
    }

    @Test
    void aCycleWithTwoEntriesGetsOneHeader() {
        assertPass(
                new FixIrreducible(),
                """
                  define void @f(i1 %p, i1 %q) {
                  entry:
                -   br i1 %p, label %a, label %b
                +   br i1 %p, label %entryToA, label %entryToB
                  a:
                -   br label %b
                +   br label %aToB
                  b:
                -   br i1 %q, label %a, label %exit
                +   br i1 %q, label %bToA, label %exit
                  exit:
                    ret void
                + dispatch:
                +   %meant = phi i32 [ 0, %entryToA ], [ 0, %bToA ], [ 1, %entryToB ], [ 1, %aToB ]
                +   %isA = icmp eq i32 %meant, 0
                +   br i1 %isA, label %a, label %b
                + entryToA:
                +   br label %dispatch
                + bToA:
                +   br label %dispatch
                + entryToB:
                +   br label %dispatch
                + aToB:
                +   br label %dispatch
                  }
                """);
    }
}
