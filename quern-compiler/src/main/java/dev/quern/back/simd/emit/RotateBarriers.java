package dev.quern.back.simd.emit;

import dev.quern.analysis.Loop;
import dev.quern.back.simd.plan.Divergence;
import dev.quern.back.simd.plan.LinearOrder;
import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;

import org.jspecify.annotations.Nullable;

/**
 * Moves a barrier that ends a loop's body to the top of its header, in a chunk's code. The loop's
 * start is then in one region and not two, as is the code after the loop. What the loop carries
 * stays in one place too, where it would have been copied from one barrier's slot to the next's.
 */
final class RotateBarriers {
    private RotateBarriers() {}

    /** Rotates the barriers of a function whose loops are normalized. */
    static void run(Function chunk, Divergence.Rules betweenChunks) {
        var order = new LinearOrder(chunk);
        Divergence shapes = null;
        for (Loop loop : order.loops().innerFirst()) {
            Inst barrier = lastBarrier(loop);
            if (barrier == null) continue;
            if (shapes == null) shapes = new Divergence(chunk, order, betweenChunks);
            // Entering the loop now waits too, so all chunks must come there.
            if (!shapes.waitingAt(loop.header()).isEmpty()) continue;
            barrier.detach();
            loop.header().insert(barrier, loop.header().afterPhis());
        }
    }

    /** The barrier after which an iteration only computes and goes round again, or null. */
    private static @Nullable Inst lastBarrier(Loop loop) {
        Block block = loop.latches().getFirst();
        while (block.terminator().is(Op.JUMP)) {
            for (Inst inst = block.terminator().previous(); inst != null; inst = inst.previous()) {
                if (inst.is(Op.BARRIER)) return inst;
                if (!inst.op().isPure()) return null;
            }
            if (!block.hasOnePredecessor()) break;
            block = block.predecessors().getFirst();
        }
        return null;
    }
}
