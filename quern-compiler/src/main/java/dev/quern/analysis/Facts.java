package dev.quern.analysis;

import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/** A linked list of comparisons that are known to hold, newest first. Null is the empty list. */
public record Facts(Value left, Comparison relation, Value right, @Nullable Facts rest) {
    private static final int DEPTH = 6;

    /** Adds the comparisons that follow from a condition having this value. */
    public static @Nullable Facts assuming(Value condition, boolean holds, @Nullable Facts known) {
        return assuming(condition, holds, known, DEPTH);
    }

    private static @Nullable Facts assuming(
            Value condition, boolean holds, @Nullable Facts known, int depth) {
        if (depth == 0 || !(condition instanceof Inst test)) return known;
        if (test.op() == Op.XOR && Constant.matches(test.operand(1), 1))
            return assuming(test.operand(0), !holds, known, depth - 1);
        if (test.op() == (holds ? Op.AND : Op.OR)) {
            Facts first = assuming(test.operand(0), holds, known, depth - 1);
            return assuming(test.operand(1), holds, first, depth - 1);
        }
        if (test.op().kind() != Op.Kind.COMPARE) return known;
        Comparison relation = holds ? test.comparison() : test.comparison().negated();
        return new Facts(test.operand(0), relation, test.operand(1), known);
    }
}
