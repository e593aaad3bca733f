package dev.quern.transform.loop;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.flow.Cfg;

import java.util.Arrays;
import java.util.List;

/** Gives each loop one preheader and one latch, both of which only jump to the header. */
public final class NormalizeLoops implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        var dominators = new Dominators(fn);
        fn.removeBlocks(block -> !dominators.isReachable(block));
        List<Loop> loops = new Loops(fn, dominators).innerFirst();
        for (Loop loop : loops) {
            List<Block> entries = loop.entries();
            funnel(loop.latches(), loop.header());
            funnel(entries, loop.header());
        }
        return !loops.isEmpty();
    }

    /** Leads the edges from {@code sources} to {@code target} through one new block. */
    private static void funnel(List<Block> sources, Block target) {
        for (Inst phi : Cfg.splitPredecessors(target, sources).phis()) {
            // A phi of equal inputs would hide an induction variable's step.
            if (Arrays.stream(phi.operands()).allMatch(phi.operand(0)::equals))
                phi.replaceWith(phi.operand(0));
        }
    }
}
