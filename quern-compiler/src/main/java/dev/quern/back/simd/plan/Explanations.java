package dev.quern.back.simd.plan;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Loop;
import dev.quern.ir.Block;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.Op;
import dev.quern.transform.Remarks;

import org.jspecify.annotations.Nullable;

/** Tells the user what makes a kernel's vector code slower than it could be. */
public final class Explanations {
    private Explanations() {}

    public static void add(LaneAnalysis analysis, AccessPlan plan, Remarks remarks) {
        for (Inst inst : analysis.fn().instructions()) {
            if (!plan.isByLane(inst) || (inst.op() != Op.LOAD && inst.op() != Op.STORE)) continue;
            String what =
                    inst.op() == Op.LOAD ? "this load is a gather" : "this store is a scatter";
            remarks.add(inst.location(), what + ": " + reason(inst, analysis));
        }
        for (Inst inst : analysis.fn().instructions()) {
            if (isCheckedInLoop(inst, analysis))
                remarks.add(
                        inst.location(), "this access keeps its bounds check in every iteration");
        }
        for (Loop loop : analysis.order().loops().innerFirst()) {
            if (!analysis.shapes().diverges(loop)) continue;
            remarks.add(
                    placeOf(loop),
                    "this loop diverges: work-items leave it at different times, and each vector waits for its last");
        }
    }

    /** A probe stands ahead of an inner loop, for the checks that were taken out of it. */
    private static boolean isCheckedInLoop(Inst inst, LaneAnalysis analysis) {
        if (!Pointee.isAccess(inst) || Pointee.isProbe(inst) || !analysis.target().checks(inst))
            return false;
        Loop loop = analysis.order().loops().of(inst.parent());
        return loop != null && loop.children().isEmpty();
    }

    private static String reason(Inst access, LaneAnalysis analysis) {
        if (analysis.rules().spaceOf(access.operand(0)) == AddressSpace.PRIVATE)
            return "work-items index the private array differently";
        Shape shape = AccessPatterns.shapeOf(access, analysis);
        return shape.stride() == 0
                ? "neighbouring work-items are not known to touch neighbouring memory"
                : "neighbouring work-items are " + Math.abs(shape.stride()) + " bytes apart";
    }

    private static @Nullable Location placeOf(Loop loop) {
        for (Block block : loop.blocks()) {
            Inst end = block.terminator();
            if (end.location() != null && !block.successors().stream().allMatch(loop::contains))
                return end.location();
        }
        return null;
    }
}
