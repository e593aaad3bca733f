package dev.quern.transform.loop;

import dev.quern.analysis.Loop;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.transform.FunctionPass;

/**
 * Unrolls the loops in which a group works through the levels of a tree, as in a reduction or a
 * scan. Each level then has constant strides and bounds, so its accesses are often runs that need
 * no check.
 */
public record UnrollTrees(FunctionPass cleanUp) implements FunctionPass {
    private static final int LARGEST_TREE = 700;

    @Override
    public boolean run(Function fn) {
        return fn.instructions().stream().anyMatch(inst -> inst.is(Op.BARRIER))
                && new UnrollLoops(cleanUp, loop -> isTree(loop) ? LARGEST_TREE : 0).run(fn);
    }

    /** Whether a loop has a barrier, and a counter that it multiplies or divides by a constant. */
    private static boolean isTree(Loop loop) {
        boolean waits = false;
        boolean scales = false;
        for (Block block : loop.blocks()) {
            for (Inst inst : block) {
                waits |= inst.is(Op.BARRIER);
                scales |=
                        switch (inst.op()) {
                            case MUL, SHL, SDIV, UDIV, LSHR, ASHR ->
                                    inst.operand(1) instanceof Constant && feedsItself(inst, loop);
                            default -> false;
                        };
            }
        }
        return waits && scales;
    }

    private static boolean feedsItself(Inst step, Loop loop) {
        return step.operand(0) instanceof Inst phi
                && phi.is(Op.PHI)
                && phi.parent() == loop.header()
                && step.users().contains(phi);
    }
}
