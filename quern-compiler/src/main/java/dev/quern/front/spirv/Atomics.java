package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.ir.AtomicOp;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Operand;
import dev.quern.spirv.Opcodes;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** Atomic instructions. The IR's are sequentially consistent, which serves any order and scope. */
final class Atomics {
    private static final List<String> ATOMIC = List.of("atomic");

    private Atomics() {}

    static @Nullable Operand translate(Code code) {
        int opcode = code.in.opcode();
        for (AtomicOp op : AtomicOp.values()) {
            if (Opcodes.of(op) == opcode) return update(code, op, code.number(6));
        }
        return switch (opcode) {
            case SpvOpAtomicLoad -> access(code, "load", ATOMIC, code.numberType(), code.value(3));
            case SpvOpAtomicStore -> store(code, code.number(4));
            case SpvOpAtomicIIncrement ->
                    update(code, AtomicOp.ADD, code.constant(code.numberType(), 1));
            case SpvOpAtomicIDecrement ->
                    update(code, AtomicOp.SUB, code.constant(code.numberType(), 1));
            case SpvOpAtomicFlagTestAndSet ->
                    code.isNonZero(update(code, AtomicOp.XCHG, code.i32(1)));
            case SpvOpAtomicFlagClear -> store(code, code.i32(0));
            case SpvOpAtomicCompareExchange, SpvOpAtomicCompareExchangeWeak ->
                    compareExchange(code);
            default -> null;
        };
    }

    private static Operand access(
            Code code, String opcode, List<String> words, LlvmType type, Operand... operands) {
        return code.access(opcode, words, type, type.alignment(), operands);
    }

    private static Operand update(Code code, AtomicOp op, Operand value) {
        return access(code, "atomicrmw", List.of(op.keyword()), value.type(), code.value(3), value);
    }

    private static Operand store(Code code, Operand value) {
        return code.access(
                "store", ATOMIC, Types.VOID, value.type().alignment(), value, code.value(1));
    }

    /** Floats are compared by their bits. */
    private static Operand compareExchange(Code code) {
        LlvmType type = code.numberType();
        var bits = new LlvmType.Int(Types.bits(type));
        Operand desired = code.cast("bitcast", code.number(7), bits);
        Operand expected = code.cast("bitcast", code.number(8), bits);
        var outcome = new LlvmType.Struct("", List.of(bits, Types.I1), false);
        Operand found =
                access(code, "cmpxchg", List.of(), outcome, code.value(3), expected, desired);
        return code.cast("bitcast", code.extract(found, 0), type);
    }
}
