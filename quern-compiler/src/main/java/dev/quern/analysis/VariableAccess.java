package dev.quern.analysis;

import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * A load, store, copy or fill at a known place in a variable.
 *
 * @param writes for a copy, whether the variable is its destination
 */
public record VariableAccess(Inst inst, long offset, long size, boolean writes) {
    private record Derived(Local pointer, long offset) {}

    /** Whether this is a load, store, copy or fill that is neither volatile nor atomic. */
    public static boolean isPlain(Inst inst) {
        return switch (inst.op()) {
            case LOAD, STORE, MEMCPY, MEMSET ->
                    (inst.flags() & (Flags.VOLATILE | Flags.ATOMIC)) == 0;
            default -> false;
        };
    }

    /** The bytes that a load, store, copy or fill touches. */
    public static long sizeOf(Inst inst) {
        if (inst.op() == Op.LOAD || inst.op() == Op.STORE) {
            return inst.accessType().storeSize(inst.parent().function().module().pointerBits());
        }
        return ((Constant.Scalar) inst.operand(2)).bits();
    }

    /**
     * All accesses to a variable of {@code size} bytes. Null unless each is plain, at a constant
     * offset and within bounds, and the address is used for nothing else.
     */
    public static @Nullable List<VariableAccess> all(Local variable, long size) {
        var accesses = new ArrayList<VariableAccess>();
        var pending = new ArrayDeque<Derived>();
        pending.push(new Derived(variable, 0));
        while (!pending.isEmpty()) {
            Derived derived = pending.pop();
            for (Inst user : derived.pointer().users()) {
                if (user.op() == Op.ADDRSPACECAST) {
                    pending.push(new Derived(user, derived.offset()));
                } else if (user.op() == Op.PTRADD
                        && user.operand(1) instanceof Constant.Scalar step) {
                    pending.push(new Derived(user, derived.offset() + step.signed()));
                } else {
                    VariableAccess access = through(derived, user);
                    if (access == null || !access.isWithin(size)) return null;
                    accesses.add(access);
                }
            }
        }
        return accesses;
    }

    private static @Nullable VariableAccess through(Derived derived, Inst user) {
        if (!isPlain(user)) return null;
        Value pointer = derived.pointer();
        boolean isFirst = user.operand(0) == pointer;
        boolean isSecond = user.operandCount() > 1 && user.operand(1) == pointer;
        if (isSecond && (isFirst || user.op() != Op.MEMCPY)) return null;
        return new VariableAccess(
                user, derived.offset(), sizeOf(user), isFirst && user.op() != Op.LOAD);
    }

    private boolean isWithin(long room) {
        return offset >= 0 && size >= 0 && offset <= room - size;
    }

    public long end() {
        return offset + size;
    }

    /** Whether this is a load or a store, as opposed to a copy or a fill. */
    public boolean isTyped() {
        return inst.op() == Op.LOAD || inst.op() == Op.STORE;
    }

    public Type type() {
        return inst.accessType();
    }
}
