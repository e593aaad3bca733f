package dev.quern.cpu.jit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.quern.cpu.jit.CodeGenerator.Effort;
import dev.quern.cpu.jit.CodeGenerator.Output;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The fault that no small kernel reaches. {@code PatternsTest} has the masked merges. */
class Avx512FaultsTest {
    @Test
    @Timeout(value = 120, threadMode = ThreadMode.SEPARATE_THREAD)
    void aShuffledTruncationCompiles() {
        String ir =
                """
                define void @f(ptr %in, ptr %out) {
                  %wide = load volatile <4 x i64>, ptr %in, align 1
                  %high = lshr <4 x i64> %wide, splat (i64 32)
                  %narrow = trunc nsw <4 x i64> %high to <4 x i32>
                  %first = shufflevector <4 x i32> %narrow, <4 x i32> zeroinitializer, <4 x i32> <i32 0, i32 5, i32 6, i32 7>
                  store <4 x i32> %first, ptr %out, align 1
                  ret void
                }
                """;
        assertArrayEquals(new int[] {2, 0, 0, 0}, run(ir, 1, 2, 3, 4, 5, 6, 7, 8));
    }

    private static int[] run(String ir, int... input) {
        var llvm = new Llvm();
        var effort = new Effort(2, "function(early-cse)");
        try (var generator = new CodeGenerator(llvm, llvm.host());
                var linkers = new Linkers(llvm);
                MachineCode code =
                        linkers.link(List.of(generator.compile(ir, effort, Output.OBJECT)), "f");
                Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(JAVA_INT, 4);
            code.call(arena.allocateFrom(JAVA_INT, input).address(), out.address(), 0, 0, 0, 0, 0);
            return out.toArray(JAVA_INT);
        }
    }
}
