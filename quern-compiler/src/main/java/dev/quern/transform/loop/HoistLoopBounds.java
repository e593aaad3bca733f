package dev.quern.transform.loop;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.transform.FunctionPass;

/**
 * Reads ahead of a loop what its header reads from a fixed place, as in {@code i < starts[row +
 * 1]}, if the loop writes nothing. The header runs at least once, so no read is added.
 */
public final class HoistLoopBounds implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        if (fn.blocks().size() == 1) return false;
        boolean changed = false;
        for (Loop loop : new Loops(fn, new Dominators(fn)).innerFirst()) {
            if (HoistInvariants.hasPreheader(loop) && !hasEffects(loop)) changed |= hoist(loop);
        }
        return changed;
    }

    private static boolean hasEffects(Loop loop) {
        for (Block block : loop.blocks()) {
            for (Inst inst : block) {
                if (inst.hasEffects() && !inst.op().isTerminator()) return true;
            }
        }
        return false;
    }

    private static boolean hoist(Loop loop) {
        Block preheader = loop.entries().getFirst();
        boolean changed = false;
        for (Inst inst : loop.header()) {
            if (!inst.is(Op.LOAD)) continue;
            // Reads keep their order, so that the same bad one is the first.
            if (loop.defines(inst.operand(0))) break;
            inst.detach();
            preheader.insert(inst, preheader.terminator());
            changed = true;
        }
        return changed;
    }
}
