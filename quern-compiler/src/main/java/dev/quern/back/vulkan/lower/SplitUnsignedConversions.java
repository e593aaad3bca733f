package dev.quern.back.vulkan.lower;

import dev.quern.analysis.Ranges;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.legalize.InstructionPass;

/**
 * Converts a {@code uint} to a float as the sum of its two halves, which rounds once. SwiftShader
 * rounds the lower 31 bits, and again when it adds the top one.
 */
public final class SplitUnsignedConversions implements InstructionPass {
    private static final int HALF = Short.SIZE;

    @Override
    public Value rewrite(Builder b, Inst inst) {
        if (!inst.is(Op.UITOFP)) return inst;
        Value x = inst.operand(0);
        Type type = inst.type();
        if (x.type().bits() != 32 || type.bits() != 32 || Ranges.of(x).min() >= 0) return inst;
        Value high = b.cast(Op.SITOFP, b.op(Op.LSHR, x, HALF), type);
        Value low = b.cast(Op.SITOFP, b.op(Op.AND, x, (1L << HALF) - 1), type);
        return b.op(Op.FADD, b.op(Op.FMUL, high, Constant.real(type, 1 << HALF)), low);
    }
}
