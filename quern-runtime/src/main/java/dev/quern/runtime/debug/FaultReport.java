package dev.quern.runtime.debug;

import dev.quern.abi.KernelInfo;
import dev.quern.eval.Allocation;
import dev.quern.eval.MemoryFault;
import dev.quern.eval.Pointers;
import dev.quern.eval.RegionTable;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Value;
import dev.quern.runtime.spi.AccessFault;
import dev.quern.runtime.spi.AccessFault.Target;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.KernelFault;

import org.jspecify.annotations.Nullable;

import java.util.HashSet;
import java.util.List;

/** Describes a bad access in the user's terms. */
final class FaultReport {
    private FaultReport() {}

    static KernelFault of(KernelInfo kernel, Item item, MemoryFault fault) {
        return Faults.badAccess(
                kernel.name(), item.interpreter().locationWithCalls(), access(kernel, item, fault));
    }

    static AccessFault access(KernelInfo kernel, Item item, MemoryFault fault) {
        Allocation allocation = fault.allocation();
        boolean isNull = Pointers.number(fault.pointer()) == 0;
        Target target = isNull ? Target.NULL : Target.UNKNOWN;
        String name = "";
        if (allocation != null) {
            target = allocation.isArgument() ? Target.ARGUMENT : Target.VARIABLE;
            name = allocation.name();
            if (allocation.isArgument()
                    && Pointers.number(fault.pointer()) > RegionTable.FIRST_NUMBER)
                target = Target.SHARED;
        }
        // A null pointer has no allocation, and a buffer passed twice has two names.
        if (isNull || target == Target.ARGUMENT) {
            Param origin = origin(item.interpreter().trace(), fault.isWrite());
            if (origin != null) name = kernel.parameters().get(origin.index()).name();
        }
        return new AccessFault(
                target,
                name,
                allocation == null ? 0 : allocation.size(),
                Pointers.reported(Pointers.offset(fault.pointer())),
                fault.size(),
                fault.isWrite(),
                item.id());
    }

    /** The kernel parameter that the access's address plainly comes from, if there is one. */
    private static @Nullable Param origin(List<Inst> trace, boolean isWrite) {
        Inst access = trace.getFirst();
        if (access.op() == Op.CALL || access.operandCount() == 0) return null;
        Param param = origin(access.operand(access.op() == Op.MEMCPY && !isWrite ? 1 : 0));
        for (Inst call : trace.subList(1, trace.size())) {
            if (param != null) param = origin(call.operand(param.index()));
        }
        return param;
    }

    private static @Nullable Param origin(Value pointer) {
        var seen = new HashSet<Inst>();
        Value value = pointer;
        while (value instanceof Inst inst && seen.add(inst)) {
            value =
                    switch (inst.op()) {
                        case PTRADD, ADDRSPACECAST -> inst.operand(0);
                        case LOAD -> onlyValueIn(inst.operand(0));
                        default -> null;
                    };
        }
        return value instanceof Param param ? param : null;
    }

    /** What a variable is set to, if it is set once and otherwise only read. */
    private static @Nullable Value onlyValueIn(Value variable) {
        if (!(variable instanceof Inst alloca) || alloca.op() != Op.ALLOCA) return null;
        Value stored = null;
        for (Inst user : alloca.users()) {
            if (user.op() == Op.LOAD) continue;
            if (user.op() != Op.STORE || user.operand(1) == alloca || stored != null) return null;
            stored = user.operand(1);
        }
        return stored;
    }
}
