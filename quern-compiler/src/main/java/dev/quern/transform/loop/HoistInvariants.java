package dev.quern.transform.loop;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.ir.Block;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.flow.Cfg;

import java.util.BitSet;
import java.util.List;

/**
 * Moves pure computations that are the same in every iteration to just ahead of their loop. They
 * cannot trap, so it does no harm if the loop would not have reached them. Loads stay.
 */
public final class HoistInvariants implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        if (fn.blocks().size() == 1) return false;
        var dominators = new Dominators(fn);
        boolean changed = Cfg.retainOnly(fn, dominators.order());
        var loops = new Loops(fn, dominators);
        if (addPreheaders(loops)) {
            changed = true;
            dominators = new Dominators(fn);
            loops = new Loops(fn, dominators);
        }
        BitSet rare = rareBlocks(dominators);
        for (Loop loop : loops.innerFirst()) {
            if (hasPreheader(loop)) changed |= hoist(loop, loops, rare);
        }
        return changed;
    }

    static boolean hasPreheader(Loop loop) {
        List<Block> entries = loop.entries();
        return entries.size() == 1 && entries.getFirst().terminator().op() == Op.JUMP;
    }

    private static boolean addPreheaders(Loops loops) {
        boolean added = false;
        for (Loop loop : loops.innerFirst()) {
            if (hasPreheader(loop) || !hasInvariant(loop)) continue;
            Cfg.splitPredecessors(loop.header(), loop.entries());
            added = true;
        }
        return added;
    }

    private static boolean hasInvariant(Loop loop) {
        for (Block block : loop.blocks()) {
            for (Inst inst : block) {
                if (isInvariant(inst, loop)) return true;
            }
        }
        return false;
    }

    /** The blocks behind the unlikely side of a branch. Their values would only fill registers. */
    private static BitSet rareBlocks(Dominators dominators) {
        var rare = new BitSet();
        for (Block block : dominators.order()) {
            Block parent = dominators.parent(block);
            if (parent == null) continue;
            Inst branch = parent.terminator();
            boolean unlikely =
                    branch.has(Flags.LIKELY)
                            && branch.block(1) == block
                            && block.predecessors().size() == 1;
            rare.set(block.id(), unlikely || rare.get(parent.id()));
        }
        return rare;
    }

    private static boolean hoist(Loop loop, Loops loops, BitSet rare) {
        Block preheader = loop.entries().getFirst();
        boolean changed = false;
        for (Block block : loop.blocks()) {
            // What an inner loop could not give up is not invariant here either.
            if (loops.of(block) != loop) continue;
            if (rare.get(block.id()) && !rare.get(loop.header().id())) continue;
            for (Inst inst : block) {
                if (!isInvariant(inst, loop)) continue;
                inst.detach();
                preheader.insert(inst, preheader.terminator());
                changed = true;
            }
        }
        return changed;
    }

    private static boolean isInvariant(Inst inst, Loop loop) {
        if (!inst.op().isPure() && (inst.op() != Op.CALL || inst.hasEffects())) return false;
        for (int i = 0; i < inst.operandCount(); i++) {
            if (loop.defines(inst.operand(i))) return false;
        }
        return true;
    }
}
