package dev.quern.back.simd.plan;

import dev.quern.analysis.IntRange;
import dev.quern.analysis.Ranges;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/**
 * Tests in scalars that a condition holds in every lane, active or not. That is possible where it
 * compares values that rise or fall across the lanes with uniform bounds.
 *
 * @param at the block that ends in a branch on the condition
 */
public record WholeTest(Divergence shapes, Block at, int lanes) {
    private static final int DEEPEST = 12;

    /** Whether there is a test that a condition has the value {@code holds} in every lane. */
    public boolean exists(Value condition, boolean holds) {
        return exists(condition, holds, DEEPEST);
    }

    private boolean exists(Value condition, boolean holds, int depth) {
        if (shapes.at(condition, at).isUniform()) return true;
        if (depth == 0 || !(condition instanceof Inst test)) return false;
        if (isNot(test)) return exists(test.operand(0), !holds, depth - 1);
        if (test.is(holds ? Op.AND : Op.OR))
            return exists(test.operand(0), holds, depth - 1)
                    && exists(test.operand(1), holds, depth - 1);
        return test.is(Op.ICMP)
                && test.comparison() != Comparison.EQ
                && test.comparison() != Comparison.NE
                && movingSide(test) >= 0;
    }

    private static boolean isNot(Inst test) {
        return test.is(Op.XOR) && Constant.matches(test.operand(1), 1);
    }

    /** The operand that has a stride while the other is uniform, or -1. */
    private int movingSide(Inst test) {
        for (int side = 0; side < 2; side++) {
            Value moving = unextended(test.operand(side));
            Shape shape = shapes.at(moving, at);
            if (shapes.at(test.operand(1 - side), at).isUniform()
                    && shape.kind() == Shape.Kind.EXACT
                    && shape.isClose()
                    && moving.type() instanceof Type.Int
                    && moving.type().bits() >= Integer.SIZE) return side;
        }
        return -1;
    }

    private static Value unextended(Value value) {
        return value.is(Op.SEXT) || value.is(Op.ZEXT) ? ((Inst) value).operand(0) : value;
    }

    /** Emits a test that {@link #exists}. */
    public Value emit(Builder b, Value condition, boolean holds, Cloner copies) {
        if (shapes.at(condition, at).isUniform())
            return holds ? copies.copyOf(condition) : b.not(copies.copyOf(condition));
        var test = (Inst) condition;
        if (isNot(test)) return emit(b, test.operand(0), !holds, copies);
        if (!test.is(Op.ICMP))
            return b.and(
                    emit(b, test.operand(0), holds, copies),
                    emit(b, test.operand(1), holds, copies));
        int side = movingSide(test);
        Comparison relation = holds ? test.comparison() : test.comparison().negated();
        if (side == 1) relation = relation.swapped();
        Value compared = test.operand(side);
        Value moving = unextended(compared);
        long span = shapes.at(moving, at).stride() * (lanes - 1);
        Value first =
                b.emit(Op.SUB_GROUP_SHUFFLE, moving.type(), copies.copyOf(moving), Constant.i32(0));
        Value last = b.op(Op.ADD, first, span);
        if (moving != compared) {
            first = b.cast(((Inst) compared).op(), first, compared.type());
            last = b.cast(((Inst) compared).op(), last, compared.type());
        }
        Value low = span > 0 ? first : last;
        Value high = span > 0 ? last : first;
        boolean isUpperBound =
                switch (relation) {
                    case SLT, SLE, ULT, ULE -> true;
                    default -> false;
                };
        // The lanes between the two ends lie between their values, unless they wrap.
        return b.and(
                b.compare(relation.isSigned() ? Comparison.SLT : Comparison.ULT, low, high),
                b.compare(
                        relation,
                        isUpperBound ? high : low,
                        copies.copyOf(test.operand(1 - side))));
    }

    /** Whether a condition with a test leaves less room than a chunk needs, as in a narrow tile. */
    public boolean isHopeless(Value condition, Ranges ranges, Block target) {
        if (shapes.at(condition, at).isUniform()) return false;
        var test = (Inst) condition;
        if (!test.is(Op.ICMP))
            return isHopeless(test.operand(0), ranges, target)
                    || isHopeless(test.operand(1), ranges, target);
        Value compared = test.operand(movingSide(test));
        IntRange range = ranges.at(compared, target);
        return (double) range.max() - range.min()
                < Math.abs(shapes.at(unextended(compared), at).stride()) * (lanes - 1);
    }
}
