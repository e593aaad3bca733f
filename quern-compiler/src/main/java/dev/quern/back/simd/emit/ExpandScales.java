package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.PointerCode;
import dev.quern.eval.Pointers;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.legalize.InstructionPass;

import java.util.List;

/** Lowers each {@code SCALE} in vectorized code to a product and a test for overflow. */
final class ExpandScales implements InstructionPass {
    @Override
    public Value rewrite(Builder b, Inst inst) {
        if (inst.op() != Op.SCALE) return inst;
        Value index = inst.operand(0);
        long size = Constant.bitsOf((Constant) inst.operand(1), 0);
        Value product = b.op(Op.MUL, index, size);
        // Addresses are formed only after the bounds check has passed, so they need no guard.
        for (Inst user : List.copyOf(inst.users())) {
            if (user.op() == Op.PTRADD) user.replaceOperand(inst, product);
        }
        Value far = Constant.of(inst.type(), Pointers.FAR);
        return b.select(PointerCode.isInReach(b, index, size), product, far);
    }
}
