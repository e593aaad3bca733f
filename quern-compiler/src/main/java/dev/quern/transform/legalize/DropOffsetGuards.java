package dev.quern.transform.legalize;

import dev.quern.analysis.Affine;
import dev.quern.analysis.Ranges;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.transform.FunctionPass;

/** Turns each {@code SCALE} into a plain product where its index is proven not to overflow. */
public record DropOffsetGuards(Ranges.Launch launch) implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        boolean changed = false;
        Ranges ranges = null;
        for (Inst inst : fn.instructions()) {
            if (inst.op() != Op.SCALE) continue;
            if (ranges == null) ranges = new Ranges(fn, launch);
            long size = Affine.factorOf(inst);
            if (!GuardOffsets.isInReach(ranges.at(inst.operand(0), inst.parent()), size)) continue;
            inst.replaceWith(Builder.before(inst).op(Op.MUL, inst.operand(0), size));
            changed = true;
        }
        return changed;
    }
}
