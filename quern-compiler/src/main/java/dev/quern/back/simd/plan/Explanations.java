package dev.quern.back.simd.plan;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Loop;
import dev.quern.ir.Block;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.Op;
import dev.quern.transform.Remarks;

import org.jspecify.annotations.Nullable;

import java.util.HashSet;
import java.util.Set;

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
        for (Location place : checksInLoops(analysis))
            remarks.add(place, "this access keeps its bounds check in every iteration");
        for (Loop loop : analysis.order().loops().innerFirst()) {
            if (!analysis.shapes().diverges(loop)) continue;
            remarks.add(
                    placeOf(loop),
                    "this loop diverges: work-items leave it at different times, and each vector waits for its last");
        }
    }

    /** A loop whose checks were taken out has a copy that keeps them, which seldom runs. */
    private static Set<Location> checksInLoops(LaneAnalysis analysis) {
        var checked = new HashSet<Location>();
        var unchecked = new HashSet<Location>();
        for (Inst inst : analysis.fn().instructions()) {
            Location place = inst.location();
            if (place == null || !Pointee.isAccess(inst)) continue;
            Loop loop = analysis.order().loops().of(inst.parent());
            if (Pointee.isProbe(inst) || !analysis.target().checks(inst)) unchecked.add(place);
            else if (loop != null && loop.children().isEmpty()) checked.add(place);
        }
        checked.removeAll(unchecked);
        return checked;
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
