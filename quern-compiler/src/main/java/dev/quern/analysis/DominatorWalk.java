package dev.quern.analysis;

import dev.quern.ir.Block;

import java.util.ArrayDeque;
import java.util.Iterator;

/** A depth-first walk of the dominator tree, for facts that hold in all that a block dominates. */
public abstract class DominatorWalk {
    private record Frame(Iterator<Block> children, int mark) {}

    /** Visits a block. Its dominators have been visited, as have its forward predecessors. */
    protected abstract void visit(Block block);

    /** How many facts are in force. */
    protected abstract int mark();

    /** Forgets the facts learned since {@link #mark} gave this number. */
    protected abstract void forgetSince(int mark);

    public final void walk(Dominators dominators) {
        var path = new ArrayDeque<Frame>();
        enter(dominators.order().getFirst(), dominators, path);
        while (!path.isEmpty()) {
            Iterator<Block> children = path.element().children();
            if (children.hasNext()) enter(children.next(), dominators, path);
            else forgetSince(path.pop().mark());
        }
    }

    private void enter(Block block, Dominators dominators, ArrayDeque<Frame> path) {
        path.push(new Frame(dominators.children(block).iterator(), mark()));
        visit(block);
    }
}
