package dev.quern.analysis;

import dev.quern.ir.Block;
import dev.quern.ir.Function;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** Orders of a function's blocks. */
public final class BlockOrder {
    private BlockOrder() {}

    /** The reachable blocks, each ahead of its successors except along edges that close a cycle. */
    public static List<Block> reversePostorder(Function fn) {
        var order = new ArrayList<Block>();
        var visitedTargets = new int[fn.blockLimit()];
        var seen = new BitSet();
        var path = new ArrayDeque<Block>();
        path.push(fn.entry());
        seen.set(fn.entry().id());
        while (!path.isEmpty()) {
            Block block = path.element();
            // Visiting the last target first puts the first one first in the result.
            int index = block.terminator().blockCount() - ++visitedTargets[block.id()];
            if (index < 0) {
                order.add(path.pop());
                continue;
            }
            Block target = block.terminator().block(index);
            if (!seen.get(target.id())) {
                seen.set(target.id());
                path.push(target);
            }
        }
        Collections.reverse(order);
        return order;
    }
}
