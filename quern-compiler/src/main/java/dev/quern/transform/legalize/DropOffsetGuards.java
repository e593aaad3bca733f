package dev.quern.transform.legalize;

import dev.quern.analysis.Ranges;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.transform.FunctionPass;

/** Makes a plain product of each guarded offset that the facts of a launch keep within reach. */
public final class DropOffsetGuards implements FunctionPass {
    private final Ranges.Launch launch;

    public DropOffsetGuards(Ranges.Launch launch) {
        this.launch = launch;
    }

    @Override
    public boolean run(Function fn) {
        boolean changed = false;
        Ranges ranges = null;
        for (Inst inst : fn.instructions()) {
            if (inst.op() != Op.SCALE) continue;
            if (ranges == null) ranges = new Ranges(fn, launch);
            long size = ((Constant.Scalar) inst.operand(1)).bits();
            if (!GuardOffsets.isInReach(ranges.at(inst.operand(0), inst.parent()), size)) continue;
            inst.replaceWith(Builder.before(inst).op(Op.MUL, inst.operand(0), size));
            changed = true;
        }
        return changed;
    }
}
