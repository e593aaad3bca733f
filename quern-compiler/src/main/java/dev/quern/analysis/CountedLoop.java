package dev.quern.analysis;

import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/**
 * A loop that goes on while {@code counter + lead} stands in a relation to an invariant bound. The
 * counter has a constant step.
 */
public record CountedLoop(Induction counter, long lead, Comparison relation, Value bound) {
    /** The iteration count of a loop that no constants bound. */
    public static final long UNKNOWN = Long.MAX_VALUE;

    /** Constants below this make sums that cannot overflow a long. */
    private static final long MAX_MAGNITUDE = 1L << 60;

    /**
     * Null unless the header tests the counter itself, and that is sure to reach the bound or
     * overflows where the language forbids it.
     */
    public static @Nullable CountedLoop of(Loop loop) {
        Inst branch = loop.header().terminator();
        if (branch.op() != Op.BRANCH || loop.exits().size() != 1) return null;
        CountedLoop test = ofTest(loop, branch.operand(0), loop.contains(branch.block(0)));
        if (test == null || test.lead != 0 || test.bound.type().bits() < 32) return null;
        long step = test.counter.constantStep();
        boolean cannotWrap = test.counter.next().has(Flags.NO_SIGNED_WRAP);
        boolean ends =
                switch (test.upward()) {
                    case SLT -> cannotWrap || Math.abs(step) == 1;
                    case SLE -> cannotWrap;
                    case ULT, NE -> Math.abs(step) == 1;
                    default -> false;
                };
        return ends && step == (short) step ? test : null;
    }

    /** The most times that the header can run for one entry to the loop, or {@link #UNKNOWN}. */
    public static long maxIterations(Loop loop, Dominators dominators) {
        long most = UNKNOWN;
        // Only a test that every iteration passes through bounds the loop.
        for (Inst branch : loop.exitsOfEveryIteration(dominators)) {
            boolean stays = loop.contains(branch.block(0));
            Value[] conditions = branch.operands();
            if (conditions[0].is(stays ? Op.AND : Op.OR))
                conditions = ((Inst) conditions[0]).operands();
            for (Value condition : conditions) {
                CountedLoop test = ofTest(loop, condition, stays);
                if (test != null) most = Math.min(most, test.count());
            }
        }
        return most;
    }

    /** Emits one less than the number of iterations of a loop from {@link #of}, if it has any. */
    public Value lastIteration(Builder b, Value start) {
        long step = counter.constantStep();
        Value gap = step > 0 ? b.sub(bound, start) : b.sub(start, bound);
        if (upward() != Comparison.SLE) gap = b.op(Op.SUB, gap, 1);
        return b.resize(b.op(Op.UDIV, gap, Math.abs(step)), Type.I64, false);
    }

    /** Takes apart a condition that has the value {@code stays} while the loop goes on. */
    private static @Nullable CountedLoop ofTest(Loop loop, Value condition, boolean stays) {
        if (!(condition instanceof Inst test) || test.op() != Op.ICMP) return null;
        Comparison relation = stays ? test.comparison() : test.comparison().negated();
        int side = loop.defines(test.operand(0)) ? 0 : 1;
        Value tested = test.operand(side);
        long lead = 0;
        if (tested.is(Op.ADD) && ((Inst) tested).operand(1) instanceof Constant.Scalar addend) {
            lead = addend.signed();
            tested = ((Inst) tested).operand(0);
        }
        Induction counter = Induction.of(tested, loop);
        Value bound = test.operand(1 - side);
        if (counter == null || counter.constantStep() == 0 || loop.defines(bound)) return null;
        return new CountedLoop(counter, lead, side == 0 ? relation : relation.swapped(), bound);
    }

    /** The relation as it would be if the counter went up. */
    private Comparison upward() {
        return counter.constantStep() > 0 ? relation : relation.swapped();
    }

    /** How many tests it takes until one fails, if the start and the bound are constants. */
    private long count() {
        if (!(counter.start() instanceof Constant.Scalar start
                && bound instanceof Constant.Scalar limit)) return UNKNOWN;
        var first = new Constant.Scalar(start.type(), start.bits() + lead);
        boolean signed = relation.isSigned() || relation == Comparison.NE;
        long from = signed ? first.signed() : first.bits();
        long to = signed ? limit.signed() : limit.bits();
        long step = counter.constantStep();
        if (!isModest(from) || !isModest(to) || !isModest(step)) return UNKNOWN;
        if (!signed && (from < 0 || to < 0)) return UNKNOWN;
        long gap = step > 0 ? to - from : from - to;
        long stride = Math.abs(step);
        long passes =
                switch (upward()) {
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
