package dev.quern.analysis;

import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;

/** Who calls whom. */
public final class CallGraph {
    private record Visit(Function fn, Iterator<Inst> calls) {}

    private CallGraph() {}

    /** The call instructions of a function, block by block. */
    public static List<Inst> calls(Function fn) {
        var calls = new ArrayList<Inst>();
        for (Block block : fn.blocks()) {
            for (Inst inst : block) {
                if (inst.op() == Op.CALL) calls.add(inst);
            }
        }
        return calls;
    }

    /**
     * The roots and all that they reach, each after its callees except where calls form a cycle.
     */
    public static List<Function> calleesFirst(List<Function> roots) {
        var order = new ArrayList<Function>();
        var seen = new HashSet<Function>();
        var path = new ArrayDeque<Visit>();
        for (Function root : roots) {
            if (seen.add(root)) path.push(new Visit(root, calls(root).iterator()));
            while (!path.isEmpty()) {
                Iterator<Inst> calls = path.element().calls();
                if (!calls.hasNext()) {
                    order.add(path.pop().fn());
                    continue;
                }
                Function callee = calls.next().callee();
                if (seen.add(callee)) path.push(new Visit(callee, calls(callee).iterator()));
            }
        }
        return order;
    }
}
