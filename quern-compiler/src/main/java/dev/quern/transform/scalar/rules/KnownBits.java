package dev.quern.transform.scalar.rules;

import static dev.quern.transform.scalar.rules.Match.left;
import static dev.quern.transform.scalar.rules.Match.right;

import dev.quern.eval.Arithmetic;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

/** Which bits of an integer can be set, going by the few instructions that lead to it. */
final class KnownBits {
    private static final int DEPTH = 4;

    private KnownBits() {}

    /** A mask that has every bit that the value may have, in any lane. */
    static long possibleOnes(Value value) {
        return possibleOnes(value, DEPTH);
    }

    static boolean isNonNegative(Value value) {
        return possibleOnes(value) >>> (value.type().bits() - 1) == 0;
    }

    /** The value, or a simpler one that it is made from and that agrees with it on these bits. */
    static Value keeping(Value value, long wanted) {
        Value simplest = value;
        for (int i = 0; i < 2 * DEPTH; i++) {
            Value next = skipOne(simplest, wanted);
            if (next == simplest) break;
            simplest = next;
        }
        return simplest;
    }

    private static Value skipOne(Value value, long wanted) {
        if (value.is(Op.OR) || value.is(Op.XOR)) {
            if ((possibleOnes(right(value)) & wanted) == 0) return left(value);
            if ((possibleOnes(left(value)) & wanted) == 0) return right(value);
        }
        Constant.Scalar mask = Match.constantOf(value, Op.AND);
        return mask != null && (mask.bits() & wanted) == wanted ? left(value) : value;
    }

    private static long possibleOnes(Value value, int depth) {
        long all = Arithmetic.mask(value.type().bits());
        Constant.Scalar constant = Constant.splatOf(value);
        if (constant != null) return constant.bits();
        if (depth == 0 || !(value instanceof Inst inst)) return all;
        return all & ofResult(inst, depth - 1);
    }

    private static long ofResult(Inst inst, int depth) {
        return switch (inst.op()) {
            case AND -> operand(inst, 0, depth) & operand(inst, 1, depth);
            case OR, XOR -> operand(inst, 0, depth) | operand(inst, 1, depth);
            case SELECT -> operand(inst, 1, depth) | operand(inst, 2, depth);
            case ZEXT, TRUNC -> operand(inst, 0, depth);
            case SHL, LSHR -> ofShift(inst, depth);
            case UMIN -> upTo(operand(inst, 0, depth)) & upTo(operand(inst, 1, depth));
            case UREM -> upTo(operand(inst, 1, depth));
            case CTLZ, CTTZ, CTPOP -> upTo(inst.type().bits());
            default -> -1;
        };
    }

    private static long operand(Inst inst, int index, int depth) {
        return possibleOnes(inst.operand(index), depth);
    }

    private static long ofShift(Inst shift, int depth) {
        Constant.Scalar count = Constant.splatOf(shift.operand(1));
        if (count == null || Long.compareUnsigned(count.bits(), shift.type().bits()) >= 0)
            return -1;
        long ones = operand(shift, 0, depth);
        return shift.op() == Op.SHL ? ones << count.bits() : ones >>> count.bits();
    }

    /** The bits of all numbers from zero up to this one. */
    private static long upTo(long limit) {
        return limit == 0 ? 0 : -1L >>> Long.numberOfLeadingZeros(limit);
    }
}
