package dev.quern.analysis;

import dev.quern.ir.Block;
import dev.quern.ir.Function;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The natural loops of a function. A cycle with several entries is not one. */
public final class Loops {
    private final List<Loop> loops = new ArrayList<>();
    private final @Nullable Loop[] innermost;

    public Loops(Function fn, Dominators dominators) {
        innermost = new Loop[fn.blockLimit()];
        for (Block header : dominators.order().reversed()) {
            var pending = new ArrayDeque<Block>();
            for (Block source : header.predecessors()) {
                if (dominators.dominates(header, source)) pending.push(source);
            }
            if (!pending.isEmpty()) loops.add(discover(header, pending, dominators));
        }
        for (Block block : dominators.order()) {
            for (Loop loop = of(block); loop != null; loop = loop.parent) {
                loop.blocks.add(block);
                loop.members.set(block.id());
            }
        }
    }

    /** Walks back from the latches, stepping over the inner loops, which are already known. */
    private Loop discover(Block header, ArrayDeque<Block> pending, Dominators dominators) {
        var loop = new Loop(header);
        innermost[header.id()] = loop;
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            if (!dominators.isReachable(block)) continue;
            Loop outermost = of(block);
            if (outermost == null) {
                innermost[block.id()] = loop;
                pending.addAll(block.predecessors());
                continue;
            }
            while (outermost.parent != null) outermost = outermost.parent;
            if (outermost == loop) continue;
            outermost.parent = loop;
            loop.children.add(outermost);
            pending.addAll(outermost.header().predecessors());
        }
        return loop;
    }

    /** Every loop, each ahead of those that contain it. */
    public List<Loop> innerFirst() {
        return Collections.unmodifiableList(loops);
    }

    /** The innermost loop that holds {@code block}, or null. */
    public @Nullable Loop of(Block block) {
        return block.id() < innermost.length ? innermost[block.id()] : null;
    }
}
