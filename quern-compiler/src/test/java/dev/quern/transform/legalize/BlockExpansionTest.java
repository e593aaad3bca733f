package dev.quern.transform.legalize;

import static dev.quern.transform.PassAssertions.assertPass;

import dev.quern.back.vulkan.memory.ExpandBlockMemory;
import dev.quern.transform.FunctionPass;

import org.junit.jupiter.api.Test;

class BlockExpansionTest {
    private static final FunctionPass BY_WORDS =
            fn -> BlockExpansion.expandAll(fn, _ -> new BlockExpansion(4, 4, 4, 2));

    @Test
    void aShortFillIsUnrolledAndEndsInSmallerPieces() {
        assertPass(
                BY_WORDS,
                """
                  declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
                  define void @f(ptr %p) {
                -   call void @llvm.memset.p0.i64(ptr align 4 %p, i8 1, i64 6, i1 true)
                +   %a = getelementptr i8, ptr %p, i64 0
                +   store volatile i32 16843009, ptr %a, align 4
                +   %b = getelementptr i8, ptr %p, i64 4
                +   store volatile i16 257, ptr %b, align 2
                    ret void
                  }
                """);
    }

    @Test
    void aLongCopyBecomesALoop() {
        assertPass(
                BY_WORDS,
                """
                  declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
                  define void @f(ptr %to, ptr %from) {
                  entry:
                -   call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 40, i1 false)
                +   br label %loop
                + done:
                    ret void
                + loop:
                +   %i = phi i64 [ 0, %entry ], [ %next, %loop ]
                +   %at = mul i64 %i, 4
                +   %source = getelementptr i8, ptr %from, i64 %at
                +   %word = load i32, ptr %source, align 4
                +   %target = getelementptr i8, ptr %to, i64 %at
                +   store i32 %word, ptr %target, align 4
                +   %next = add i64 %i, 1
                +   %more = icmp ult i64 %next, 10
                +   br i1 %more, label %loop, label %done
                  }
                """);
    }

    @Test
    void aStructPassedByValueIsCopiedOnEntry() {
        assertPass(
                new ExpandBlockMemory(),
                """
                - define void @f(ptr byval([4 x i8]) align 4 %s) {
                -   store i32 1, ptr %s, align 4
                + define void @f(ptr %s) {
                +   %copy = alloca [4 x i8], align 4
                +   %source = getelementptr i8, ptr %s, i64 0
                +   %word = load i32, ptr %source, align 4
                +   %target = getelementptr i8, ptr %copy, i64 0
                +   store i32 %word, ptr %target, align 4
                +   store i32 1, ptr %copy, align 4
                    ret void
                  }
                """);
    }
}
