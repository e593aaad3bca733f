package dev.quern.cpu.jit;

import dev.quern.cpu.jit.LlvmApi.Fn1;
import dev.quern.cpu.jit.LlvmApi.Fn2;
import dev.quern.cpu.jit.LlvmApi.Fn3;
import dev.quern.cpu.jit.LlvmApi.Fn4;
import dev.quern.cpu.jit.LlvmApi.Fn6;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/**
 * Works around two faults of LLVM 20's back end for AVX-512, in a module that has been optimised.
 *
 * <p>Where it makes one masked {@code vpternlog} of {@code c ? (b & ~K) | (a & K) : a} and folds a
 * load into it, it can permute the truth table wrongly. LLVM reaches that form from many others, so
 * it is looked for in the machine code.
 *
 * <p>It can also loop forever on a shuffle of a truncation that is marked {@code nsw}.
 */
final class Avx512Faults {
    // LLVM's numbers for kinds of type.
    private static final int FLOAT = 2;
    private static final int DOUBLE = 3;
    private static final int INTEGER = 8;
    private static final int VECTOR = 13;

    // And for operations.
    private static final int TRUNC = 30;
    private static final int SELECT = 46;

    private static final String FENCE = "llvm.arithmetic.fence";

    private final Llvm llvm;
    private final long context;
    private final long module;
    private final Arena arena;

    Avx512Faults(Llvm llvm, long context, long module, Arena arena) {
        this.llvm = llvm;
        this.context = context;
        this.module = module;
        this.arena = arena;
    }

    /** Whether an object has the bytes of a {@code vpternlog} that merges under a mask. */
    static boolean hasMaskedLogic(byte[] object) {
        for (int i = 0; i + 4 < object.length; i++) {
            boolean isTernary =
                    object[i] == 0x62 // EVEX, then the opcode's map, its prefix and the opcode
                            && (object[i + 1] & 0x0F) == 3
                            && (object[i + 2] & 0x07) == 5
                            && object[i + 4] == 0x25;
            if (isTernary && (object[i + 3] & 0x07) != 0 && (object[i + 3] & 0x80) == 0)
                return true;
        }
        return false;
    }

    /**
     * Hides from each vector select how its values were computed. A fence makes no machine code.
     */
    void fenceSelects() {
        long builder = llvm.call(Fn1.LLVMCreateBuilderInContext, context);
        for (long select : instructions(SELECT)) {
            long real = realTypeLike(llvm.call(Fn1.LLVMTypeOf, select));
            if (real == 0) continue;
            llvm.call(Fn2.LLVMPositionBuilderBefore, builder, select);
            fence(builder, select, 1, real);
            fence(builder, select, 2, real);
        }
        llvm.call(Fn1.LLVMDisposeBuilder, builder);
    }

    /** Drops {@code nsw} and {@code nuw}. AVX-512 has an instruction for each truncation anyway. */
    void unmarkTruncations() {
        for (long truncation : instructions(TRUNC)) {
            llvm.call(Fn2.LLVMSetNSW, truncation, 0);
            llvm.call(Fn2.LLVMSetNUW, truncation, 0);
        }
    }

    private List<Long> instructions(int opcode) {
        var functions =
                children(List.of(module), Fn1.LLVMGetFirstFunction, Fn1.LLVMGetNextFunction);
        var blocks = children(functions, Fn1.LLVMGetFirstBasicBlock, Fn1.LLVMGetNextBasicBlock);
        var found = children(blocks, Fn1.LLVMGetFirstInstruction, Fn1.LLVMGetNextInstruction);
        found.removeIf(inst -> (int) llvm.call(Fn1.LLVMGetInstructionOpcode, inst) != opcode);
        return found;
    }

    private List<Long> children(List<Long> parents, Fn1 first, Fn1 next) {
        var children = new ArrayList<Long>();
        for (long parent : parents) {
            for (long child = llvm.call(first, parent); child != 0; child = llvm.call(next, child))
                children.add(child);
        }
        return children;
    }

    /** The vector of floats or doubles with the same shape, which a fence needs; 0 if none. */
    private long realTypeLike(long type) {
        if ((int) llvm.call(Fn1.LLVMGetTypeKind, type) != VECTOR) return 0;
        long element = llvm.call(Fn1.LLVMGetElementType, type);
        int kind = (int) llvm.call(Fn1.LLVMGetTypeKind, element);
        if (kind == FLOAT || kind == DOUBLE) return type;
        int bits = kind == INTEGER ? (int) llvm.call(Fn1.LLVMGetIntTypeWidth, element) : 0;
        if (bits != Float.SIZE && bits != Double.SIZE) return 0;
        Fn1 realType =
                bits == Float.SIZE ? Fn1.LLVMFloatTypeInContext : Fn1.LLVMDoubleTypeInContext;
        long real = llvm.call(realType, context);
        return llvm.call(Fn2.LLVMVectorType, real, llvm.call(Fn1.LLVMGetVectorSize, type));
    }

    private void fence(long builder, long select, int operand, long real) {
        long value = llvm.call(Fn2.LLVMGetOperand, select, operand);
        if (llvm.call(Fn1.LLVMIsAInstruction, value) == 0) return;
        long name = arena.allocateFrom(FENCE).address();
        long id = llvm.call(Fn2.LLVMLookupIntrinsicID, name, FENCE.length());
        long fence = llvm.call(Fn4.LLVMGetIntrinsicDeclaration, module, id, listOf(real), 1);
        long unnamed = arena.allocateFrom("").address();
        long before = llvm.call(Fn4.LLVMBuildBitCast, builder, value, real, unnamed);
        long signature = llvm.call(Fn1.LLVMGlobalGetValueType, fence);
        long after =
                llvm.call(
                        Fn6.LLVMBuildCall2, builder, signature, fence, listOf(before), 1, unnamed);
        long type = llvm.call(Fn1.LLVMTypeOf, value);
        long fenced = llvm.call(Fn4.LLVMBuildBitCast, builder, after, type, unnamed);
        llvm.call(Fn3.LLVMSetOperand, select, operand, fenced);
    }

    private long listOf(long item) {
        return arena.allocateFrom(ValueLayout.JAVA_LONG, item).address();
    }
}
