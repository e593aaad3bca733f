package dev.quern.analysis;

import dev.quern.ir.Block;
import dev.quern.ir.Function;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The dominator tree, by Cooper, Harvey and Kennedy's "A Simple, Fast Dominance Algorithm". */
public final class Dominators {
    private final List<Block> order;

    /** By block id: the position in {@link #order}, or -1. The other tables go by position. */
    private final int[] positions;

    private final int[] parents;
    private final List<List<Block>> children = new ArrayList<>();
    private final int[] preorder;
    private final int[] treeSizes;

    public Dominators(Function fn) {
        order = BlockOrder.reversePostorder(fn);
        int count = order.size();
        positions = new int[fn.blockLimit()];
        Arrays.fill(positions, -1);
        for (int i = 0; i < count; i++) positions[order.get(i).id()] = i;
        parents = new int[count];
        preorder = new int[count];
        treeSizes = new int[count];
        findParents();
        numberTree();
    }

    private void findParents() {
        Arrays.fill(parents, 1, parents.length, -1);
        var climbedFor = new int[parents.length];
        int visit = 0;
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int i = 1; i < parents.length; i++) {
                int parent = -1;
                visit++;
                for (Block predecessor : order.get(i).predecessors()) {
                    int at = positions[predecessor.id()];
                    if (at < 0 || parents[at] < 0) continue;
                    if (parent < 0) parent = at;
                    // A block passed on an earlier climb is already under the parent. Stopping
                    // there keeps a long else-if chain linear.
                    while (at != parent && climbedFor[at] != visit) {
                        if (parent > at) {
                            parent = parents[parent];
                        } else {
                            climbedFor[at] = visit;
                            at = parents[at];
                        }
                    }
                }
                changed |= parents[i] != parent;
                parents[i] = parent;
            }
        }
    }

    private int meet(int a, int b) {
        while (a != b) {
            if (a > b) a = parents[a];
            else b = parents[b];
        }
        return a;
    }

    private void numberTree() {
        Arrays.fill(treeSizes, 1);
        for (int i = parents.length - 1; i > 0; i--) treeSizes[parents[i]] += treeSizes[i];
        var nextFree = new int[parents.length];
        for (int i = 0; i < parents.length; i++) {
            children.add(new ArrayList<>(2));
            if (i > 0) {
                children.get(parents[i]).add(order.get(i));
                preorder[i] = nextFree[parents[i]];
                nextFree[parents[i]] += treeSizes[i];
            }
            nextFree[i] = preorder[i] + 1;
        }
    }

    /** The reachable blocks in reverse postorder, so each comes after its dominators. */
    public List<Block> order() {
        return Collections.unmodifiableList(order);
    }

    /** A reachable block's place in {@link #order()}. */
    public int position(Block block) {
        return positions[block.id()];
    }

    public boolean isReachable(Block block) {
        return block.id() < positions.length && position(block) >= 0;
    }

    /** The immediate dominator of a reachable block; null for the entry. */
    public @Nullable Block parent(Block block) {
        return position(block) == 0 ? null : order.get(parents[position(block)]);
    }

    /** The blocks that a reachable block immediately dominates, in reverse postorder. */
    public List<Block> children(Block block) {
        return children.get(position(block));
    }

    /** Whether every edge that leads back in {@link #order()} goes to a dominator of its source. */
    public boolean isReducible() {
        for (Block from : order) {
            for (Block to : from.successors()) {
                if (position(to) <= position(from) && !dominates(to, from)) return false;
            }
        }
        return true;
    }

    /** The nearest block that dominates both of two reachable blocks. */
    public Block common(Block a, Block b) {
        return order.get(meet(position(a), position(b)));
    }

    /** Whether both are reachable and every path to {@code b} passes {@code a}, which may be b. */
    public boolean dominates(Block a, Block b) {
        if (!isReachable(a) || !isReachable(b)) return false;
        int distance = preorder[position(b)] - preorder[position(a)];
        return distance >= 0 && distance < treeSizes[position(a)];
    }
}
