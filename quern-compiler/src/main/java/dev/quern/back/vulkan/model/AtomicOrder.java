package dev.quern.back.vulkan.model;

import dev.quern.builtin.Mangler;
import dev.quern.ir.Constant;
import dev.quern.ir.Fences;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

/**
 * The memory order that all atomics of a module get, weakest first. A weaker order is much faster.
 */
public enum AtomicOrder {
    /** As in OpenCL C 1.x, an atomic orders nothing. */
    RELAXED,
    ACQUIRE_RELEASE,
    /**
     * Vulkan has no such order, so every atomic access is a read-modify-write that acquires and
     * releases. Each then synchronizes with the one before it on its object, which leaves no cycle
     * among them.
     */
    SEQUENTIAL;

    private static final int SEQ_CST = 5;

    /** The strongest order that a module asks for. Its builtins must still be calls. */
    public static AtomicOrder of(Module module) {
        AtomicOrder strongest = RELAXED;
        for (Function fn : module.functions()) {
            for (Inst inst : fn.instructions()) {
                AtomicOrder order = of(inst);
                if (order.compareTo(strongest) > 0) strongest = order;
            }
        }
        return strongest;
    }

    private static AtomicOrder of(Inst inst) {
        if (inst.op() == Op.ATOMIC_RMW || inst.op() == Op.CMPXCHG || inst.has(Flags.ATOMIC))
            return SEQUENTIAL;
        if (inst.op() != Op.CALL || !inst.callee().isDeclaration()) return RELAXED;
        String symbol = inst.callee().name();
        String name = Mangler.baseName(symbol);
        if (name.equals("atomic_work_item_fence")) return orderAt(inst, 1);
        // A fence on local memory is no instruction, and leaves the ordering to the atomics.
        if (name.endsWith("mem_fence")) {
            boolean isKept =
                    inst.operand(0) instanceof Constant.Scalar flags
                            && flags.bits() != Fences.LOCAL;
            return isKept ? RELAXED : ACQUIRE_RELEASE;
        }
        if (name.equals("atomic_init")
                || !(symbol.contains("_Atomic") || name.startsWith("atomic_flag"))) return RELAXED;
        if (!name.endsWith("_explicit")) return SEQUENTIAL;
        if (name.startsWith("atomic_compare_exchange")) {
            return orderAt(inst, 3) == SEQUENTIAL ? SEQUENTIAL : orderAt(inst, 4);
        }
        return orderAt(
                inst, name.startsWith("atomic_load") || name.startsWith("atomic_flag") ? 1 : 2);
    }

    private static AtomicOrder orderAt(Inst call, int position) {
        Value order = call.operand(position);
        return order instanceof Constant.Scalar known && known.bits() != SEQ_CST
                ? ACQUIRE_RELEASE
                : SEQUENTIAL;
    }
}
