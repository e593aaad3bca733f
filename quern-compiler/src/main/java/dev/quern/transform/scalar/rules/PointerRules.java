package dev.quern.transform.scalar.rules;

import static dev.quern.transform.scalar.rules.Match.left;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Address;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/** Rules for addresses, and for loads from read-only variables. */
final class PointerRules {
    private PointerRules() {}

    static Value simplify(Inst inst, Builder b) {
        Value pointer = inst.operand(0);
        return switch (inst.op()) {
            case PTRADD -> offset(inst, b);
            case ADDRESS_SPACE ->
                    isMadeGeneric(pointer)
                            ? Constant.i32(Address.spaceOf(left(pointer)).number())
                            : inst;
            default -> load(inst, b);
        };
    }

    /** Has an access through a generic pointer use the pointer that it was cast from. */
    static boolean nameSpaces(Inst inst) {
        int pointers =
                switch (inst.op()) {
                    case LOAD, STORE, MEMSET, ATOMIC_RMW, CMPXCHG -> 1;
                    case MEMCPY -> 2;
                    default -> 0;
                };
        boolean changed = false;
        for (int i = 0; i < pointers; i++) {
            if (!isMadeGeneric(inst.operand(i))) continue;
            inst.setOperand(i, left(inst.operand(i)));
            changed = true;
        }
        return changed;
    }

    private static boolean isMadeGeneric(Value pointer) {
        return pointer.is(Op.ADDRSPACECAST) && Address.spaceOf(pointer) == AddressSpace.GENERIC;
    }

    private static Value offset(Inst add, Builder b) {
        Value pointer = add.operand(0);
        Value distance = add.operand(1);
        if (Constant.matches(distance, 0) && pointer.type().equals(add.type())) return pointer;
        if (isMadeGeneric(pointer)) {
            return b.cast(Op.ADDRSPACECAST, b.ptrAdd(left(pointer), distance), add.type());
        }
        if (distance instanceof Constant.Scalar outer
                && pointer.is(Op.PTRADD)
                && Match.right(pointer) instanceof Constant.Scalar inner) {
            return b.ptrAdd(left(pointer), Constant.of(outer.type(), inner.bits() + outer.bits()));
        }
        return add;
    }

    private static Value load(Inst load, Builder b) {
        if (load.hasEffects()) return load;
        Address address = Address.of(load.operand(0));
        int pointerBits = b.function().module().pointerBits();
        int size = load.type().storeSize(pointerBits);
        if (!address.isReadOnly() || !address.isInBounds(size)) return load;
        var global = (Global) address.root();
        long offset = address.offset();
        for (Global.Address held : global.addresses()) {
            if (held.at() + pointerBits / 8 <= offset || held.at() >= offset + size) continue;
            boolean whole = held.at() == offset && held.target().type().equals(load.type());
            return whole ? b.ptrAdd(held.target(), held.offset()) : load;
        }
        Type element = load.type().element();
        if (element.bits() == 0 || element.bits() % 8 != 0) return load;
        return Constant.read(load.type(), global.data(), offset);
    }
}
