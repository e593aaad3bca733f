package dev.quern.analysis;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a kernel and the functions that it calls use. A builtin counts only once it has been linked.
 *
 * @param functions the kernel and all that it calls, callees first
 * @param privateMemory the bytes of private variables along the deepest chain of calls
 * @param totalPrivateMemory the bytes of the private variables of all the functions together
 */
public record KernelSummary(
        List<Function> functions,
        Set<Op> operations,
        Set<Global> globals,
        long privateMemory,
        long totalPrivateMemory) {
    public static KernelSummary of(Function kernel) {
        List<Function> functions = CallGraph.calleesFirst(List.of(kernel));
        var operations = EnumSet.noneOf(Op.class);
        var globals = new HashSet<Global>();
        var stackBytes = new HashMap<Function, Long>();
        long total = 0;
        for (Function fn : functions) {
            long own = 0;
            long callees = 0;
            for (Inst inst : fn.instructions()) {
                operations.add(inst.op());
                if (inst.is(Op.ALLOCA)) own += inst.size();
                if (inst.is(Op.CALL))
                    callees = Math.max(callees, stackBytes.getOrDefault(inst.callee(), 0L));
                for (int i = 0; i < inst.operandCount(); i++) {
                    if (inst.operand(i) instanceof Global global) globals.add(global);
                }
            }
            stackBytes.put(fn, own + callees);
            total += own;
        }
        return new KernelSummary(
                functions, operations, globals, stackBytes.getOrDefault(kernel, 0L), total);
    }

    public boolean usesAny(Op... candidates) {
        for (Op op : candidates) {
            if (operations.contains(op)) return true;
        }
        return false;
    }

    /** The bytes of the local variables, each rounded up to a multiple of {@code granule}. */
    public long localMemory(int granule) {
        long bytes = 0;
        for (Global global : globals) {
            if (global.space() == AddressSpace.LOCAL)
                bytes += Math.ceilDiv(global.size(), granule) * granule;
        }
        return bytes;
    }

    /** Whether the kernel can tell which work-items share a sub-group. */
    public boolean seesSubGroups() {
        return usesAny(
                Op.SUB_GROUP_ID,
                Op.SUB_GROUP_LOCAL_ID,
                Op.SUB_GROUP_BARRIER,
                Op.SUB_GROUP_SHUFFLE,
                Op.SUB_GROUP_BALLOT);
    }

    /** Whether the kernel can tell how its range is divided into work-groups. */
    public boolean seesGroups() {
        for (Global global : globals) {
            if (global.space() == AddressSpace.LOCAL) return true;
        }
        return functions.getLast().parameterTypes().contains(Type.pointer(AddressSpace.LOCAL))
                || usesAny(Op.LOCAL_ID, Op.GROUP_ID, Op.NUM_GROUPS, Op.BARRIER)
                || usesAny(Op.LOCAL_SIZE, Op.ENQUEUED_LOCAL_SIZE)
                || seesSubGroups();
    }
}
