package dev.quern.transform.flow;

import dev.quern.analysis.Cycles;
import dev.quern.analysis.Dominators;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Gives every cycle one header, without duplicating code. All edges to the entries of a cycle go to
 * a new block instead, which branches on the number of the entry that was meant.
 *
 * <pre>
 *     x   y           x   y
 *     |   |            \ /
 *     a = b         dispatch &lt;-+
 *                      / \     |
 *                     a   b ---+
 *                     +--------+
 * </pre>
 *
 * <p>A definition that dominated a use still does: each entry could already be reached from outside
 * the cycle, and reach all of it.
 */
public final class FixIrreducible implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        var dominators = new Dominators(fn);
        boolean pruned = Cfg.retainOnly(fn, dominators.order());
        if (dominators.isReducible()) return pruned;
        var regions = new ArrayDeque<List<Block>>();
        regions.push(dominators.order());
        while (!regions.isEmpty()) {
            for (List<Block> cycle : Cycles.within(regions.pop())) {
                List<Block> entries = entries(cycle);
                if (entries.size() > 1) addDispatch(fn, entries);
                // With the header left out, the cycles that remain are the inner ones.
                cycle.removeAll(new HashSet<>(entries));
                regions.push(cycle);
            }
        }
        return true;
    }

    private static List<Block> entries(List<Block> cycle) {
        Set<Block> members = new HashSet<>(cycle);
        var entries = new ArrayList<Block>();
        for (Block block : cycle) {
            if (!members.containsAll(block.predecessors())) entries.add(block);
        }
        return entries;
    }

    private static void addDispatch(Function fn, List<Block> entries) {
        // Each edge gets a block of its own, since one source may branch to several entries.
        var gates = new ArrayList<Block>();
        Block dispatch = fn.addBlock();
        dispatch.setName("dispatch");
        Inst choice = Builder.phi(dispatch, Type.I32);
        var moved = new ArrayList<Inst>();
        for (int i = 0; i < entries.size(); i++) {
            Block entry = entries.get(i);
            for (Block source : entry.predecessors()) {
                Block gate = Cfg.splitPredecessors(entry, List.of(source));
                gate.terminator().setBlock(0, dispatch);
                choice.add(Constant.i32(i), gate);
                gates.add(gate);
            }
            moved.addAll(entry.phis());
        }
        for (Inst phi : moved) {
            phi.detach();
            dispatch.insert(phi, null);
            Value unused = Constant.undefined(phi.type());
            for (Block gate : gates) {
                if (phi.indexOf(gate) < 0) phi.add(unused, gate);
            }
        }
        branchToEntries(new Builder(dispatch), choice, entries);
    }

    private static void branchToEntries(Builder b, Value choice, List<Block> entries) {
        if (entries.size() == 2) {
            b.branch(b.compare(Comparison.EQ, choice, 0), entries.get(0), entries.get(1));
            return;
        }
        Inst dispatch = b.switchOn(choice, entries.getFirst());
        for (int i = 1; i < entries.size(); i++) dispatch.add(Constant.i32(i), entries.get(i));
    }
}
