package dev.quern.analysis;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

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

    /** The variables that a function and its callees name. */
    public static Set<Global> globals(Function root) {
        var globals = new HashSet<Global>();
        for (Function fn : calleesFirst(List.of(root))) {
            for (Inst inst : fn.instructions()) {
                for (int i = 0; i < inst.operandCount(); i++) {
                    if (inst.operand(i) instanceof Global global) globals.add(global);
                }
            }
        }
        return globals;
    }

    /** The bytes of the local variables that a function reaches, if each takes whole granules. */
    public static long localMemory(Function root, int granule) {
        long bytes = 0;
        for (Global global : globals(root)) {
            if (global.space() == AddressSpace.LOCAL)
                bytes += Math.ceilDiv(global.size(), granule) * granule;
        }
        return bytes;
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

    /** The bytes of private variables along the deepest chain of calls from a function. */
    public static long privateMemory(Function root) {
        var sizes = new HashMap<Function, Long>();
        for (Function fn : calleesFirst(List.of(root))) {
            long own = 0;
            long callees = 0;
            for (Inst inst : fn.instructions()) {
                if (inst.op() == Op.ALLOCA) own += inst.size();
                if (inst.op() == Op.CALL)
                    callees = Math.max(callees, sizes.getOrDefault(inst.callee(), 0L));
            }
            sizes.put(fn, own + callees);
        }
        return sizes.getOrDefault(root, 0L);
    }
}
