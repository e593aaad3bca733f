package dev.quern.back.opencl;

import static org.lwjgl.util.spvc.Spv.SpvMemoryAccessAlignedMask;
import static org.lwjgl.util.spvc.Spv.SpvMemoryAccessVolatileMask;
import static org.lwjgl.util.spvc.Spv.SpvOpCopyMemorySized;
import static org.lwjgl.util.spvc.Spv.SpvOpLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpMemoryBarrier;
import static org.lwjgl.util.spvc.Spv.SpvOpStore;
import static org.lwjgl.util.spvc.Spv.SpvScopeDevice;

import dev.quern.back.spirv.Section;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Type;

/** Translates loads, stores, copies, and the atomics and fences that are not calls. */
final class MemoryOperations {
    private final Code code;

    MemoryOperations(Code code) {
        this.code = code;
    }

    int write(Inst inst) {
        return switch (inst.op()) {
            case LOAD -> load(inst);
            case STORE -> store(inst);
            case MEMCPY -> access(SpvOpCopyMemorySized, inst, code.ids(inst.operands()));
            case ATOMIC_RMW -> atomic(inst).update(inst.atomicOp(), code.id(inst.operand(1)));
            case CMPXCHG -> {
                int[] values = code.ids(inst.operand(1), inst.operand(2));
                yield atomic(inst).compareExchange(values[0], values[1], Ordering.STRICT);
            }
            case FENCE -> {
                int scope = code.uint(SpvScopeDevice);
                int semantics = code.uint(Ordering.STRICT.order() | Ordering.ALL_MEMORY);
                yield code.emit(SpvOpMemoryBarrier, Type.VOID, scope, semantics);
            }
            default -> throw Operations.unsupported(inst);
        };
    }

    private Atomic atomic(Inst inst) {
        return new Atomic(code, inst.operand(0), inst.accessType(), Ordering.STRICT);
    }

    private int load(Inst inst) {
        if (inst.has(Flags.ATOMIC)) return atomic(inst).load();
        if (isTriple(inst.type(), inst))
            return code.std("vloadn", inst.type(), zero(inst), elements(inst, inst.type()), 3);
        return access(SpvOpLoad, inst, code.pointerTo(code.types.of(inst.type()), inst.operand(0)));
    }

    private int store(Inst inst) {
        if (inst.has(Flags.ATOMIC)) return atomic(inst).store(code.id(inst.operand(1)));
        Type type = inst.operand(1).type();
        int value = code.id(inst.operand(1));
        if (isTriple(type, inst))
            return code.std("vstoren", Type.VOID, value, zero(inst), elements(inst, type));
        return access(
                SpvOpStore, inst, code.pointerTo(code.types.of(type), inst.operand(0)), value);
    }

    /**
     * A driver may access a vector of three as one of four, but the IR's leaves the fourth alone.
     */
    private static boolean isTriple(Type type, Inst access) {
        return type.lanes() == 3
                && !access.has(Flags.VOLATILE)
                && access.alignment() * Byte.SIZE >= type.bits();
    }

    private int zero(Inst inst) {
        return code.types.constant(inst.parent().function().module().sizeType(), 0);
    }

    private int elements(Inst inst, Type vector) {
        return code.pointerTo(code.types.of(vector.element()), inst.operand(0));
    }

    private int access(int opcode, Inst inst, int... operands) {
        int mask = SpvMemoryAccessAlignedMask;
        if (inst.has(Flags.VOLATILE)) mask |= SpvMemoryAccessVolatileMask;
        return code.emit(opcode, inst.type(), Section.concat(operands, mask, inst.alignment()));
    }
}
