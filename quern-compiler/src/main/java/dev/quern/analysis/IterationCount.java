package dev.quern.analysis;

import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/** Bounds a loop by a counter that has a constant start, step and limit. */
public final class IterationCount {
    /** The answer for a loop that no such counter bounds. */
    public static final long UNKNOWN = Long.MAX_VALUE;

    /** Constants below this make sums that cannot overflow a long. */
    private static final long MAX_MAGNITUDE = 1L << 60;

    private IterationCount() {}

    /** The most times that the header can run for one entry to the loop, or {@link #UNKNOWN}. */
    public static long atMost(Loop loop, Dominators dominators) {
        long bound = UNKNOWN;
        // Only a test that every iteration passes through bounds the loop.
        for (Inst branch : loop.exitsOfEveryIteration(dominators)) {
            boolean staysIfTrue = loop.contains(branch.block(0));
            bound = Math.min(bound, byCondition(loop, branch.operand(0), staysIfTrue));
        }
        return bound;
    }

    private static long byCondition(Loop loop, Value condition, boolean stays) {
        if (condition instanceof Inst both && both.op() == (stays ? Op.AND : Op.OR)) {
            return Math.min(
                    byTest(loop, both.operand(0), stays), byTest(loop, both.operand(1), stays));
        }
        return byTest(loop, condition, stays);
    }

    private static long byTest(Loop loop, Value condition, boolean stays) {
        if (!(condition instanceof Inst test) || test.op() != Op.ICMP) return UNKNOWN;
        if (!(test.operand(1) instanceof Constant.Scalar limit)) return UNKNOWN;
        Value tested = test.operand(0);
        Constant.Scalar lead = addend(tested);
        Value counter = lead == null ? tested : ((Inst) tested).operand(0);
        if (!(counter instanceof Inst phi) || phi.op() != Op.PHI) return UNKNOWN;
        if (phi.parent() != loop.header() || phi.operandCount() != 2) return UNKNOWN;
        int inside = loop.contains(phi.block(0)) ? 0 : 1;
        Constant.Scalar step = addend(phi.operand(inside));
        if (step == null || ((Inst) phi.operand(inside)).operand(0) != phi) return UNKNOWN;
        if (!(phi.operand(1 - inside) instanceof Constant.Scalar start)) return UNKNOWN;
        var first =
                new Constant.Scalar(start.type(), start.bits() + (lead == null ? 0 : lead.bits()));
        return count(
                stays ? test.comparison() : test.comparison().negated(),
                first,
                step.signed(),
                limit);
    }

    private static Constant.@Nullable Scalar addend(Value value) {
        return value.is(Op.ADD) && ((Inst) value).operand(1) instanceof Constant.Scalar c
                ? c
                : null;
    }

    /** How many tests it takes until {@code first + i * step} fails the relation to the limit. */
    private static long count(
            Comparison relation, Constant.Scalar first, long step, Constant.Scalar limit) {
        boolean signed = relation.isSigned() || relation == Comparison.NE;
        long from = signed ? first.signed() : first.bits();
        long to = signed ? limit.signed() : limit.bits();
        if (!isModest(from) || !isModest(to) || !isModest(step) || step == 0) return UNKNOWN;
        if (!signed && (from < 0 || to < 0)) return UNKNOWN;
        long gap = step > 0 ? to - from : from - to;
        long stride = Math.abs(step);
        long passes =
                switch (step > 0 ? relation : relation.swapped()) {
                    case SLT, ULT -> Math.max(0, Math.ceilDiv(gap, stride));
                    case SLE, ULE -> Math.max(0, Math.floorDiv(gap, stride) + 1);
                    case NE -> gap % stride == 0 ? gap / stride : -1;
                    default -> -1;
                };
        // A counter that wraps on its last step passes the test again.
        long last = from + passes * step;
        var wrapped = new Constant.Scalar(first.type(), last);
        boolean fits = signed ? wrapped.signed() == last : last >= 0 && wrapped.bits() == last;
        return passes >= 0 && fits ? passes + 1 : UNKNOWN;
    }

    private static boolean isModest(long value) {
        return value > -MAX_MAGNITUDE && value < MAX_MAGNITUDE;
    }
}
