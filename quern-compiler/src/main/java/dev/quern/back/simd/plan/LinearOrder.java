package dev.quern.back.simd.plan;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.ir.Block;
import dev.quern.ir.Function;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The order in which a chunk visits blocks. It is topological apart from back edges, and keeps
 * together both each loop and the blocks that a block dominates. Under that condition, running the
 * earliest block that any lane waits at preserves dominance (Moll and Hack, "Partial Control-Flow
 * Linearization"). The function must be reducible, with one preheader and one latch to a loop.
 */
public final class LinearOrder {
    private final Dominators dominators;
    private final Loops loops;
    private final List<Block> blocks = new ArrayList<>();
    private final int[] positions;

    /** By position: the position of the block's latest successor. */
    private final int[] reach;

    public LinearOrder(Function fn) {
        dominators = new Dominators(fn);
        loops = new Loops(fn, dominators);
        positions = new int[fn.blockLimit()];
        Map<Block, List<Block>> children = nest();
        var pending = new ArrayDeque<>(List.of(fn.entry()));
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            positions[block.id()] = blocks.size();
            blocks.add(block);
            for (Block child : children.getOrDefault(block, List.of()).reversed())
                pending.push(child);
        }
        reach = new int[blocks.size()];
        for (int i = 0; i < reach.length; i++) {
            for (Block successor : blocks.get(i).successors())
                reach[i] = Math.max(reach[i], position(successor));
        }
    }

    /**
     * The dominator tree, with the blocks after a loop moved to be the last children of its header.
     */
    private Map<Block, List<Block>> nest() {
        var children = new HashMap<Block, List<Block>>();
        var followers = new LinkedHashMap<Block, Block>();
        for (Block block : dominators.order()) {
            Block parent = dominators.parent(block);
            if (parent == null) continue;
            Loop left = outermostLeft(parent, block);
            if (left == null) children.computeIfAbsent(parent, _ -> new ArrayList<>()).add(block);
            else followers.put(block, left.header());
        }
        followers.forEach((block, header) ->
                children.computeIfAbsent(header, _ -> new ArrayList<>()).add(block));
        return children;
    }

    /** The outermost loop that holds {@code from} but not {@code to}, or null. */
    public @Nullable Loop outermostLeft(Block from, Block to) {
        Loop left = null;
        for (Loop loop = loops.of(from); loop != null && !loop.contains(to); loop = loop.parent())
            left = loop;
        return left;
    }

    public List<Block> blocks() {
        return blocks;
    }

    public int position(Block block) {
        return positions[block.id()];
    }

    public Dominators dominators() {
        return dominators;
    }

    public Loops loops() {
        return loops;
    }

    /** An earlier block that has exactly the same active lanes, or null. */
    public @Nullable Block twin(Block block) {
        Block twin = dominators.parent(block);
        Loop left = twin == null ? null : outermostLeft(twin, block);
        if (left != null) twin = dominators.parent(left.header());
        if (twin == null || loops.of(twin) != loops.of(block)) return null;
        for (int i = position(twin); i < position(block); i++) {
            if (reach[i] > position(block)) return null;
        }
        return twin;
    }
}
