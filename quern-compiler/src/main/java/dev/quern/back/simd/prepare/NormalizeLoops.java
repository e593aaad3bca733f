package dev.quern.back.simd.prepare;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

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
        Block funnel = target.function().addBlock();
        for (Inst phi : target.phis()) {
            Value merged = phi.incoming(sources.getFirst());
            for (Block source : sources) {
                if (phi.incoming(source).equals(merged)) continue;
                Inst choice = Builder.phi(funnel, phi.type());
                for (Block each : sources) choice.add(phi.incoming(each), each);
                merged = choice;
                break;
            }
            for (Block source : sources) phi.remove(phi.indexOf(source));
            phi.add(merged, funnel);
        }
        for (Block source : sources) source.terminator().replaceBlock(target, funnel);
        new Builder(funnel).jump(target);
    }
}
