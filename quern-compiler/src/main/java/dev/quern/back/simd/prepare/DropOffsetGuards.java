package dev.quern.back.simd.prepare;

import dev.quern.analysis.Interval;
import dev.quern.back.simd.plan.Variant;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.legalize.GuardOffsets;

/** Makes a plain product of each guarded offset that the variant's facts keep within reach. */
final class DropOffsetGuards implements FunctionPass {
    private final long largestId;

    DropOffsetGuards(Variant variant) {
        largestId = variant.hasOffset() ? Long.MAX_VALUE : Variant.LARGEST_PLAIN_RANGE;
    }

    @Override
    public boolean run(Function fn) {
        boolean changed = false;
        for (Inst inst : fn.instructions()) {
            if (inst.op() != Op.SCALE) continue;
            long size = ((Constant.Scalar) inst.operand(1)).bits();
            if (!GuardOffsets.isInReach(Interval.of(inst.operand(0), largestId), size)) continue;
            inst.replaceWith(Builder.before(inst).op(Op.MUL, inst.operand(0), size));
            changed = true;
        }
        return changed;
    }
}
