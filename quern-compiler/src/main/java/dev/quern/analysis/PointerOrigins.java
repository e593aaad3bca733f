package dev.quern.analysis;

import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Traces each pointer back through offsets, casts, phis and selects to the one value that it is
 * derived from. An origin is usually a variable or an argument. Where the trace cannot go on (a
 * loaded pointer, a choice between two buffers) the origin is that value, which dominates all
 * pointers derived from it.
 */
public final class PointerOrigins {
    private final Map<Inst, Value> origins = new HashMap<>();
    private final Set<Inst> mixed = new HashSet<>();

    public PointerOrigins(Function fn) {
        var derived = new ArrayList<Inst>();
        for (Block block : BlockOrder.reversePostorder(fn)) {
            for (Inst inst : block) {
                if (derives(inst)) derived.add(inst);
            }
        }
        // The first sweep is optimistic about back edges, and the second checks them.
        do {
            origins.clear();
            for (Inst inst : derived) trace(inst);
        } while (!confirmed(derived));
    }

    private static boolean derives(Inst inst) {
        return switch (inst.op()) {
            case PTRADD, ADDRSPACECAST, PHI, SELECT -> inst.type() instanceof Type.Pointer;
            default -> false;
        };
    }

    private boolean confirmed(List<Inst> derived) {
        for (Inst inst : derived) {
            if (!trace(inst)) return false;
        }
        return true;
    }

    /** Sets an instruction's origin, and tells whether that agrees with what was known. */
    private boolean trace(Inst inst) {
        Value origin = null;
        int end = inst.op() == Op.PTRADD ? 1 : inst.operandCount();
        for (int i = inst.op() == Op.SELECT ? 1 : 0; i < end; i++) {
            Value input =
                    inst.operand(i) instanceof Inst source && derives(source)
                            ? origins.get(source)
                            : inst.operand(i);
            if (origin == null) origin = input;
            else if (input != null && !input.equals(origin)) mixed.add(inst);
        }
        if (origin == null || mixed.contains(inst)) origin = inst;
        return origin.equals(origins.put(inst, origin));
    }

    /** The value that {@code pointer} is derived from, which may be itself. */
    public Value of(Value pointer) {
        return pointer instanceof Inst inst ? origins.getOrDefault(inst, pointer) : pointer;
    }
}
