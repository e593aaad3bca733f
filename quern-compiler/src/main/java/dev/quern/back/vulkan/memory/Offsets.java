package dev.quern.back.vulkan.memory;

import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

/** Facts about i32 byte offsets and indices, from the few instructions that lead to them. */
final class Offsets {
    private static final int DEPTH = 8;
    private static final long ANY = 0xFFFFFFFFL;

    private Offsets() {}

    /** How many of the lowest bits are sure to be clear. */
    static int trailingZeros(Value value) {
        return trailingZeros(value, DEPTH);
    }

    private static int trailingZeros(Value value, int depth) {
        if (value instanceof Constant.Scalar c) return Long.numberOfTrailingZeros(c.bits());
        if (depth == 0 || !(value instanceof Inst inst)) return 0;
        return switch (inst.op()) {
            case ADD, SUB, OR, XOR -> Math.min(zeros(inst, 0, depth), zeros(inst, 1, depth));
            case SELECT -> Math.min(zeros(inst, 1, depth), zeros(inst, 2, depth));
            case AND -> Math.max(zeros(inst, 0, depth), zeros(inst, 1, depth));
            case MUL -> zeros(inst, 0, depth) + zeros(inst, 1, depth);
            case SHL -> zeros(inst, 0, depth) + (int) constant(inst, 0);
            default -> 0;
        };
    }

    private static int zeros(Inst inst, int operand, int depth) {
        return trailingZeros(inst.operand(operand), depth - 1);
    }

    private static long constant(Inst inst, long otherwise) {
        return inst.operand(1) instanceof Constant.Scalar c ? c.bits() : otherwise;
    }

    /** An offset in units of {@code size} bytes, rounded down. It undoes a scaling where it can. */
    static Value index(Builder b, Value offset, int size) {
        int shift = Integer.numberOfTrailingZeros(size);
        if (shift == 0) return offset;
        return isScaled(offset, shift, DEPTH)
                ? unscale(b, offset, shift)
                : b.op(Op.LSHR, offset, shift);
    }

    private static boolean isScaled(Value value, int shift, int depth) {
        if (value instanceof Constant.Scalar c)
            return Long.numberOfTrailingZeros(c.bits()) >= shift;
        if (depth == 0 || !(value instanceof Inst inst)) return false;
        return switch (inst.op()) {
            case ADD, SUB ->
                    isScaled(inst.operand(0), shift, depth - 1)
                            && isScaled(inst.operand(1), shift, depth - 1);
            case MUL -> Long.numberOfTrailingZeros(constant(inst, 1)) >= shift;
            case SHL -> constant(inst, 0) >= shift;
            default -> false;
        };
    }

    private static Value unscale(Builder b, Value value, int shift) {
        if (value instanceof Constant.Scalar c) return Constant.i32((int) c.bits() >> shift);
        var inst = (Inst) value;
        return switch (inst.op()) {
            case MUL -> b.mul(inst.operand(0), unscale(b, inst.operand(1), shift));
            case SHL -> b.op(Op.SHL, inst.operand(0), constant(inst, 0) - shift);
            default ->
                    b.op(
                            inst.op(),
                            unscale(b, inst.operand(0), shift),
                            unscale(b, inst.operand(1), shift));
        };
    }

    /** The most that a value of up to 32 bits can be, without a sign. */
    static long atMost(Value value) {
        return atMost(value, DEPTH);
    }

    private static long atMost(Value value, int depth) {
        if (value instanceof Constant.Scalar c) return c.bits();
        long any = ANY >>> (Integer.SIZE - value.type().bits());
        if (depth == 0 || !(value instanceof Inst inst)) return any;
        long bound =
                switch (inst.op()) {
                    case ZEXT -> most(inst, 0, depth);
                    case AND, UMIN -> Math.min(most(inst, 0, depth), most(inst, 1, depth));
                    case ADD, OR, XOR -> most(inst, 0, depth) + most(inst, 1, depth);
                    case MUL -> most(inst, 0, depth) * most(inst, 1, depth);
                    case SHL -> most(inst, 0, depth) << Math.min(constant(inst, 32), 32);
                    case LSHR -> most(inst, 0, depth) >>> Math.min(constant(inst, 0), 32);
                    case UREM -> constant(inst, 0) - 1;
                    case SELECT -> Math.max(most(inst, 1, depth), most(inst, 2, depth));
                    default -> any;
                };
        return bound < 0 ? any : Math.min(bound, any);
    }

    private static long most(Inst inst, int operand, int depth) {
        return atMost(inst.operand(operand), depth - 1);
    }
}
