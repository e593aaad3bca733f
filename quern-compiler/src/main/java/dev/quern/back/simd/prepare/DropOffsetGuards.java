package dev.quern.back.simd.prepare;

import dev.quern.analysis.Ranges;
import dev.quern.back.simd.plan.Variant;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.legalize.GuardOffsets;

import java.util.ArrayList;
import java.util.Collections;

/** Makes a plain product of each guarded offset that the variant's facts keep within reach. */
final class DropOffsetGuards implements FunctionPass {
    private final Ranges.Launch launch;

    DropOffsetGuards(Variant variant) {
        var groupSize = new ArrayList<>(variant.groupSize());
        if (!groupSize.isEmpty()) Collections.swap(groupSize, 0, variant.laneDimension());
        launch =
                new Ranges.Launch(
                        variant.hasOffset() ? -1 : Variant.LARGEST_PLAIN_RANGE, groupSize);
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
