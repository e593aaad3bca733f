package dev.quern.back.simd.plan;

import dev.quern.analysis.Loop;
import dev.quern.ir.Block;
import dev.quern.ir.Cloner;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.transform.PassDriver;
import dev.quern.transform.flow.FixIrreducible;
import dev.quern.transform.loop.NormalizeLoops;

import java.util.List;

/**
 * Whether a kernel's work-items may wait for others. They may in any loop whose exit depends on an
 * atomic or volatile read within it, unless the loop is sure to end by itself.
 */
public enum Waiting {
    NEVER,
    /** Only whole groups or sub-groups wait, so lanes may run in step. */
    TOGETHER,
    /** One may wait for another of its vector, which would never come if they ran in step. */
    ALONE;

    /** What a linked kernel does. */
    public static Waiting in(Function kernel) {
        if (!MemoryEffects.listens(kernel)) return NEVER;
        Module module = Cloner.extractKernel(kernel).module();
        new PassDriver().run(List.of(new FixIrreducible(), new NormalizeLoops()), module);
        var footprints = new MemoryEffects();
        Waiting most = NEVER;
        for (Function fn : module.functions()) {
            if (fn.isDeclaration()) continue;
            var order = new LinearOrder(fn);
            for (Loop loop : order.loops().innerFirst()) {
                Waiting found = in(loop, order, footprints);
                if (found.compareTo(most) > 0) most = found;
            }
        }
        return most;
    }

    private static Waiting in(Loop loop, LinearOrder order, MemoryEffects footprints) {
        if (!new ExitDependence(loop, order, footprints, _ -> false).exists()
                || new LockFreeLoop(loop, order.dominators(), footprints).endsByItself())
            return NEVER;
        Block latch = loop.latches().getFirst();
        for (Block block : loop.blocks()) {
            for (Inst inst : block) {
                if (inst.op() == Op.BARRIER && order.dominators().dominates(block, latch))
                    return TOGETHER;
            }
        }
        return new ExitDependence(loop, order, footprints, Waiting::isSameInAllLanes).exists()
                ? ALONE
                : TOGETHER;
    }

    private static boolean isSameInAllLanes(Inst inst) {
        return inst.op() == Op.SUB_GROUP_BALLOT
                || (inst.op() == Op.SUB_GROUP_SHUFFLE && inst.operand(1) instanceof Constant);
    }
}
