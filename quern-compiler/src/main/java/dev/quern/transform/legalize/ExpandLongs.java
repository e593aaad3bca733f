package dev.quern.transform.legalize;

import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/**
 * Leaves only the 64-bit integer operations that {@link SplitLongs} does on words: sums, products,
 * shifts, logic, comparisons and moves.
 */
final class ExpandLongs extends Legalize {
    private static final long LAST_WORD = 0xFFFF_FFFFL;

    private final LongDivision division = new LongDivision();

    ExpandLongs() {
        super(Missing.SATURATION);
    }

    static boolean touchesLong(Inst inst) {
        for (int i = 0; i < inst.operandCount(); i++) {
            if (Words.isLong(inst.operand(i).type())) return true;
        }
        return Words.isLong(inst.type());
    }

    @Override
    public Value rewrite(Builder b, Inst inst) {
        if (inst.operandCount() == 0 || !touchesLong(inst)) return inst;
        Op op = inst.op();
        Value x = inst.operand(0);
        return switch (op) {
            case MUL -> byShift(b, inst);
            case UDIV, UREM -> division.unsigned(b, op, x, inst.operand(1));
            case SDIV, SREM -> LongDivision.signed(b, op, x, inst.operand(1));
            case SMIN -> extreme(b, Comparison.SLT, x, inst.operand(1));
            case SMAX -> extreme(b, Comparison.SGT, x, inst.operand(1));
            case UMIN -> extreme(b, Comparison.ULT, x, inst.operand(1));
            case UMAX -> extreme(b, Comparison.UGT, x, inst.operand(1));
            case ABS -> LongDivision.magnitude(b, x);
            case CTLZ, CTTZ, CTPOP -> IntegerExpansion.countInWords(b, op, x);
            case SITOFP, UITOFP -> LongConversions.toReal(b, x, inst.type(), op == Op.SITOFP);
            case FPTOSI, FPTOUI -> LongConversions.toLong(b, x, op == Op.FPTOSI);
            case SWITCH -> switchOnWord(b, inst);
            default -> super.rewrite(b, inst);
        };
    }

    private static Value byShift(Builder b, Inst mul) {
        Constant.Scalar factor = Constant.splatOf(mul.operand(1));
        if (factor == null || Long.bitCount(factor.bits()) != 1) return mul;
        return b.op(Op.SHL, mul.operand(0), Long.numberOfTrailingZeros(factor.bits()));
    }

    private static Value extreme(Builder b, Comparison relation, Value x, Value y) {
        return b.select(b.compare(relation, x, y), x, y);
    }

    /** Cases are numbered by their distance from the least, or in turn if they lie far apart. */
    private static Value switchOnWord(Builder b, Inst inst) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int i = 1; i < inst.operandCount(); i++) {
            least = Math.min(least, caseOf(inst, i));
            greatest = Math.max(greatest, caseOf(inst, i));
        }
        boolean areClose = Long.compareUnsigned(greatest - least, LAST_WORD) < 0;
        Value x = inst.operand(0);
        Value selector = Constant.i32(0);
        if (areClose) {
            Value distance = b.op(Op.UMIN, b.op(Op.SUB, x, least), LAST_WORD);
            selector = b.resize(distance, Type.I32, false);
        } else {
            for (int i = 1; i < inst.operandCount(); i++) {
                Value isTaken = b.compare(Comparison.EQ, x, inst.operand(i));
                selector = b.select(isTaken, Constant.i32(i), selector);
            }
        }
        Inst copy = b.switchOn(selector, inst.block(0)).withFlags(inst.flags());
        for (int i = 1; i < inst.operandCount(); i++)
            copy.add(Constant.of(Type.I32, areClose ? caseOf(inst, i) - least : i), inst.block(i));
        return copy;
    }

    private static long caseOf(Inst inst, int index) {
        return ((Constant.Scalar) inst.operand(index)).bits();
    }
}
