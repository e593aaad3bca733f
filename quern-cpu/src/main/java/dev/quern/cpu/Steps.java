package dev.quern.cpu;

import dev.quern.analysis.BlockOrder;
import dev.quern.analysis.CallGraph;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Bounds a work-item's time, in steps of about one arithmetic instruction. */
final class Steps {
    /** Stands for any time, as that of a loop. */
    private static final long UNBOUNDED = Integer.MAX_VALUE;

    private static final long ACCESS = 4;

    /** The lanes of an atomic update go one by one. */
    private static final long ATOMIC = 64;

    private Steps() {}

    /** At least 1. */
    static long mostOf(Function kernel) {
        var known = new HashMap<Function, Long>();
        for (Function fn : CallGraph.calleesFirst(List.of(kernel))) known.put(fn, of(fn, known));
        return known.getOrDefault(kernel, UNBOUNDED);
    }

    /** Lanes that part run both sides of a branch, so every block counts. */
    private static long of(Function fn, Map<Function, Long> callees) {
        if (fn.isDeclaration()) return ACCESS;
        var passed = new BitSet();
        long steps = 0;
        for (Block block : BlockOrder.reversePostorder(fn)) {
            passed.set(block.id());
            for (Block successor : block.successors()) {
                if (passed.get(successor.id())) return UNBOUNDED;
            }
            for (Inst inst : block) steps = Math.min(steps + of(inst, callees), UNBOUNDED);
        }
        return steps;
    }

    private static long of(Inst inst, Map<Function, Long> callees) {
        return switch (inst.op()) {
            case LOAD, STORE -> ACCESS;
            case ATOMIC_RMW, CMPXCHG -> ATOMIC;
            case MEMCPY, MEMSET -> ((Constant.Scalar) inst.operand(2)).bits();
            case CALL -> callees.getOrDefault(inst.callee(), UNBOUNDED);
            default -> 1;
        };
    }
}
