package dev.quern.back.simd.prepare;

import dev.quern.analysis.Address;
import dev.quern.analysis.CallGraph;
import dev.quern.back.simd.plan.WorkerBlock;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Value;
import dev.quern.transform.Pass;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Drops the checks of a function's accesses at a constant offset from a parameter, where every call
 * passes a private variable that has room for them. A hash function that is too large to inline has
 * hundreds, and each would otherwise need code for a bad access.
 */
final class ProveParameters implements Pass {
    /** The bytes that each parameter is sure to point to. */
    private final Map<Value, Long> rooms = new HashMap<>();

    @Override
    public boolean run(Module module) {
        rooms.clear();
        var calls = new HashMap<Function, List<Inst>>();
        for (Function fn : module.functions()) {
            for (Inst call : CallGraph.calls(fn))
                calls.computeIfAbsent(call.callee(), _ -> new ArrayList<>()).add(call);
        }
        boolean changed = false;
        for (Function fn : CallGraph.calleesFirst(module.kernels()).reversed()) {
            List<Inst> callers = calls.get(fn);
            if (callers == null || fn.isKernel()) continue;
            for (Param param : fn.params()) {
                long room = Long.MAX_VALUE;
                for (Inst call : callers)
                    room = Math.min(room, roomAt(call.operand(param.index())));
                rooms.put(param, room);
            }
            for (Inst inst : fn.instructions()) changed |= prove(inst);
        }
        return changed;
    }

    /** The check is also what finds a pointer that is misaligned, so such a one has no room. */
    private long roomAt(Value pointer) {
        Address address = Address.of(pointer);
        return address.offset() % WorkerBlock.COMMON_GRANULE == 0 ? room(address) : 0;
    }

    private long room(Address address) {
        Value base = address.base();
        long size = base.is(Op.ALLOCA) ? ((Inst) base).size() : rooms.getOrDefault(base, 0L);
        return address.offset() < 0 ? 0 : Math.max(0, size - address.offset());
    }

    private boolean prove(Inst inst) {
        if (!Aliases.isPlain(inst)) return false;
        Address address = Address.of(inst.operand(0));
        if (!(address.base() instanceof Param) || room(address) < inst.accessType().storeSize(64))
            return false;
        inst.setFlags(inst.flags() | Flags.PROVEN);
        return true;
    }
}
