package dev.quern.back.opencl;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.back.spirv.Section;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.spirv.Opcodes;

/** One atomic access to a value of some type. Its methods take and give ids. */
record Atomic(Code code, Value pointer, Type type, Ordering ordering) {
    int load() {
        return emit(SpvOpAtomicLoad, type);
    }

    int store(int value) {
        return emit(SpvOpAtomicStore, Type.VOID, value);
    }

    /** Returns the old value. */
    int update(AtomicOp op, int value) {
        if (op == AtomicOp.FSUB) return update(AtomicOp.FADD, code.emit(SpvOpFNegate, type, value));
        boolean wide = type.bits() == 64;
        if (op == AtomicOp.FADD) {
            code.require(
                    wide ? SpvCapabilityAtomicFloat64AddEXT : SpvCapabilityAtomicFloat32AddEXT,
                    "SPV_EXT_shader_atomic_float_add");
        } else if (op == AtomicOp.FMIN || op == AtomicOp.FMAX) {
            code.require(
                    wide
                            ? SpvCapabilityAtomicFloat64MinMaxEXT
                            : SpvCapabilityAtomicFloat32MinMaxEXT,
                    "SPV_EXT_shader_atomic_float_min_max");
        }
        return emit(Opcodes.of(op), type, value);
    }

    /** Returns the old value, which must be an integer. */
    int compareExchange(int expected, int desired, Ordering onFailure) {
        return emit(SpvOpAtomicCompareExchange, type, semantics(onFailure), desired, expected);
    }

    int emit(int opcode, Type result, int... operands) {
        if (type.bits() == 64) code.out.capability(SpvCapabilityInt64Atomics);
        int[] head = {
            code.pointerTo(code.types.of(type), pointer),
            code.uint(ordering.scope()),
            semantics(ordering)
        };
        return code.emit(opcode, result, Section.concat(head, operands));
    }

    private int semantics(Ordering wanted) {
        return code.uint(wanted.order() == 0 ? 0 : wanted.order() | Ordering.ALL_MEMORY);
    }
}
