package dev.quern.back.opencl;

import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Inst;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/** A call of a builtin that is being written. */
record Call(Code code, Inst inst, Overload overload) {
    String name() {
        return overload.name();
    }

    Type type() {
        return inst.type();
    }

    int count() {
        return inst.operandCount();
    }

    Value value(int argument) {
        return inst.operand(argument);
    }

    /** An argument's id. A pointer has the type that the builtin declares. */
    int id(int argument) {
        if (argument < overload.parameters().size()
                && overload.parameters().get(argument) instanceof PointerType pointer
                && !pointer.target().isVoid()) {
            int pointee = code.types.pointee(IrTypes.of(pointer.target()));
            return code.pointerTo(pointee, value(argument));
        }
        return code.id(value(argument));
    }

    int[] ids() {
        var ids = new int[count()];
        for (int i = 0; i < ids.length; i++) ids[i] = id(i);
        return ids;
    }

    /** Appends an instruction that has the call's type. */
    int emit(int opcode, int... operands) {
        return code.emit(opcode, type(), operands);
    }

    /** Appends an instruction that gives a bool, and makes that the call's integer 1 or 0. */
    int emitTest(int opcode, int... operands) {
        int truth = code.emit(opcode, Type.I1, operands);
        return type().bits() == 1 ? truth : code.fromBool(truth, type(), 1);
    }

    /** An integer argument as a bool. */
    int predicate(int argument) {
        return code.toBool(id(argument), value(argument).type());
    }

    /** The scalar type that the overload is for. */
    ScalarType scalar() {
        return overload.scalar();
    }

    /** One of three things, for floats, signed integers and unsigned ones. */
    <T> T byType(T floating, T signed, T unsigned) {
        return scalar().isFloating() ? floating : scalar().isSigned() ? signed : unsigned;
    }
}
