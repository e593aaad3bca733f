package dev.quern.transform.scalar.rules;

import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/** Small patterns that rules share. A constant here is a scalar, or a vector of equal lanes. */
final class Match {
    private Match() {}

    /** The value as an instruction, if it has this operation. */
    static @Nullable Inst as(Value value, Op op) {
        return value instanceof Inst inst && inst.op() == op ? inst : null;
    }

    /** The constant on the right of a value, if it has this operation and such a constant. */
    static Constant.@Nullable Scalar constantOf(Value value, Op op) {
        return value instanceof Inst inst && inst.op() == op
                ? Constant.splatOf(inst.operand(1))
                : null;
    }

    /** The first operand of a value that is known to be an instruction. */
    static Value left(Value inst) {
        return ((Inst) inst).operand(0);
    }

    static Value right(Value inst) {
        return ((Inst) inst).operand(1);
    }

    /** Whether the value is {@code 0 - x}. */
    static boolean isNegation(Value value) {
        return value.is(Op.SUB) && Constant.matches(left(value), 0);
    }

    /** Whether the value is {@code ~x}. */
    static boolean isComplement(Value value) {
        return value.is(Op.XOR) && Constant.matches(right(value), -1);
    }

    /** Whether the value is an i1, widened with or without its sign. */
    static boolean isWidenedBool(Value value) {
        return (value.is(Op.ZEXT) || value.is(Op.SEXT)) && left(value).type().bits() == 1;
    }

    /** Makes an operation with the type, flags and location of the one that it replaces. */
    static Inst like(Inst old, Builder b, Op op, Value... operands) {
        Inst inst = b.emit(op, old.type(), operands);
        inst.setFlags(old.flags());
        return inst;
    }
}
