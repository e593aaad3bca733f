package dev.quern.analysis;

import dev.quern.ir.Block;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** Strongly connected components of a part of a function, by Kosaraju's two searches. */
public final class Cycles {
    private record Visit(Block block, Iterator<Block> successors) {}

    private Cycles() {}

    /** The components with more than one block, following only edges within the region. */
    public static List<List<Block>> within(List<Block> region) {
        var cycles = new ArrayList<List<Block>>();
        Set<Block> unassigned = new HashSet<>(region);
        for (Block start : postorder(region).reversed()) {
            if (!unassigned.remove(start)) continue;
            var component = new ArrayList<>(List.of(start));
            for (int i = 0; i < component.size(); i++) {
                for (Block source : component.get(i).predecessors()) {
                    if (unassigned.remove(source)) component.add(source);
                }
            }
            if (component.size() > 1) cycles.add(component);
        }
        return cycles;
    }

    private static List<Block> postorder(List<Block> region) {
        var order = new ArrayList<Block>();
        Set<Block> unseen = new HashSet<>(region);
        var path = new ArrayDeque<Visit>();
        for (Block root : region) {
            if (unseen.remove(root)) path.push(new Visit(root, root.successors().iterator()));
            while (!path.isEmpty()) {
                Iterator<Block> successors = path.element().successors();
                if (!successors.hasNext()) {
                    order.add(path.pop().block());
                    continue;
                }
                Block next = successors.next();
                if (unseen.remove(next)) path.push(new Visit(next, next.successors().iterator()));
            }
        }
        return order;
    }
}
