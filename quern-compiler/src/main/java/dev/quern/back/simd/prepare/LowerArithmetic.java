package dev.quern.back.simd.prepare;

import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

/** Rewrites the scalar operations that a CPU would round differently or call a library for. */
final class LowerArithmetic implements FunctionPass {
    private final boolean fusedFma;

    LowerArithmetic(boolean fusedFma) {
        this.fusedFma = fusedFma;
    }

    @Override
    public boolean run(Function fn) {
        boolean changed = false;
        for (Inst inst : fn.instructions()) {
            Builder b = Builder.before(inst);
            Value lowered =
                    switch (inst.op()) {
                        case FMULADD ->
                                fusedFma
                                        ? fuse(b, inst)
                                        : b.op(
                                                Op.FADD,
                                                b.op(Op.FMUL, inst.operand(0), inst.operand(1)),
                                                inst.operand(2));
                        case FMA -> inst.type().bits() == 16 ? fuse(b, inst) : inst;
                        case FPTRUNC ->
                                inst.type().bits() == 16 && inst.operand(0).type().bits() == 64
                                        ? toHalf(b, inst.operand(0))
                                        : inst;
                        default -> inst;
                    };
            if (lowered == inst) continue;
            inst.replaceWith(lowered);
            changed = true;
        }
        return changed;
    }

    private static Value fuse(Builder b, Inst inst) {
        Value[] operands = inst.operands();
        if (inst.type().bits() != 16) return b.op(Op.FMA, operands);
        for (int i = 0; i < operands.length; i++)
            operands[i] = b.cast(Op.FPEXT, operands[i], Type.F64);
        return toHalf(b, b.op(Op.FADD, b.op(Op.FMUL, operands[0], operands[1]), operands[2]));
    }

    /** Goes through float, rounding to odd so that the second rounding gives the nearest half. */
    private static Value toHalf(Builder b, Value wide) {
        Value narrow = b.cast(Op.FPTRUNC, wide, Type.F32);
        Value back = b.cast(Op.FPEXT, narrow, Type.F64);
        Value grew = b.compare(Comparison.FOGT, b.op(Op.FABS, back), b.op(Op.FABS, wide));
        Value truncated =
                b.sub(b.cast(Op.BITCAST, narrow, Type.I32), b.cast(Op.ZEXT, grew, Type.I32));
        Value inexact = b.cast(Op.ZEXT, b.compare(Comparison.FONE, back, wide), Type.I32);
        return b.cast(Op.FPTRUNC, b.cast(Op.BITCAST, b.or(truncated, inexact), Type.F32), Type.F16);
    }
}
