package dev.quern.transform.legalize;

import dev.quern.eval.Pointers;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import java.util.List;

/**
 * Lowers each {@code SCALE} to a product and a test for overflow, so that a huge index fails its
 * bounds check.
 *
 * @param isAfterChecks whether addresses are formed only once their check has passed, and so need
 *     no guard
 */
public record ExpandScales(boolean isAfterChecks) implements InstructionPass {
    /** Emits whether {@code SCALE} gives the product of these unchanged. */
    public static Value isInReach(Builder b, Value index, long size) {
        long limit = Pointers.indexLimit(size);
        return b.compare(Comparison.ULT, b.op(Op.ADD, index, limit), 2 * limit);
    }

    @Override
    public Value rewrite(Builder b, Inst inst) {
        if (inst.op() != Op.SCALE) return inst;
        Value index = inst.operand(0);
        long size = Constant.bitsOf((Constant) inst.operand(1), 0);
        Value product = b.op(Op.MUL, index, size);
        for (Inst user : List.copyOf(inst.users())) {
            if (isAfterChecks && user.op() == Op.PTRADD) user.replaceOperand(inst, product);
        }
        Value far = Constant.of(inst.type(), Pointers.FAR);
        return b.select(isInReach(b, index, size), product, far);
    }
}
