package dev.quern.back.vulkan.lower;

import dev.quern.eval.Pointers;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

/** Spells out the guarded offsets that remain, so that a huge index fails its bounds check. */
public final class ExpandOffsetGuards implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        boolean changed = false;
        for (Inst inst : fn.instructions()) {
            if (inst.op() != Op.SCALE) continue;
            Builder b = Builder.before(inst);
            Value index = inst.operand(0);
            long size = ((Constant.Scalar) inst.operand(1)).bits();
            long limit = Pointers.indexLimit(size);
            Value isInReach = b.compare(Comparison.ULT, b.op(Op.ADD, index, limit), 2 * limit);
            Value far = Constant.of(inst.type(), Pointers.FAR);
            inst.replaceWith(b.select(isInReach, b.op(Op.MUL, index, size), far));
            changed = true;
        }
        return changed;
    }
}
