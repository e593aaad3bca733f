package dev.quern.back.simd.plan;

import dev.quern.analysis.Loop;
import dev.quern.ir.Block;
import dev.quern.ir.Flags;

import org.jspecify.annotations.Nullable;

import java.util.BitSet;

/** Where each block's mask comes from, and so which blocks run with every lane active. */
public final class Masks {
    private final LinearOrder order;
    private final Divergence shapes;
    private final BitSet full = new BitSet();

    /** With {@code entersFull}, every lane is active as the function starts. */
    Masks(LinearOrder order, Divergence shapes, boolean entersFull) {
        this.order = order;
        this.shapes = shapes;
        var followsWhole = new BitSet();
        for (Block block : order.blocks()) {
            Block above = order.dominators().parent(block);
            boolean startsWhole = startsWhole(block);
            boolean follows = startsWhole || (above != null && followsWhole.get(above.id()));
            followsWhole.set(block.id(), follows);
            Block twin = twin(block);
            boolean inherits =
                    twin != null ? isFull(twin) : !collects(block) && (follows || entersFull);
            full.set(block.id(), startsWhole || inherits);
        }
    }

    public boolean isFull(Block block) {
        return full.get(block.id());
    }

    /** The earlier block that has the same lanes, if lanes may have parted on the way. */
    public @Nullable Block twin(Block block) {
        if (shapes.waitingAt(block).isEmpty()) return null;
        Loop loop = order.loops().of(block);
        return loop != null && loop.header() == block && !shapes.diverges(loop)
                ? loop.entries().getFirst()
                : order.twin(block);
    }

    /** Whether a block has a mask of its own, of the lanes that have arrived. */
    public boolean collects(Block block) {
        return !shapes.waitingAt(block).isEmpty() && twin(block) == null;
    }

    /** Whether a {@linkplain Flags#WHOLE whole} branch has just found all lanes active. */
    private boolean startsWhole(Block block) {
        Block above = order.dominators().parent(block);
        return above != null
                && above.terminator().has(Flags.WHOLE)
                && above.terminator().block(0) == block
                && block.hasOnePredecessor()
                && !shapes.splits(above);
    }
}
