package dev.quern.back.simd.prepare;

import dev.quern.analysis.Loop;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/**
 * A loop whose header compares a counter with a bound that does not change.
 *
 * @param relation what holds between counter and bound while the loop goes on
 */
public record CountedLoop(Inst counter, long step, Comparison relation, Value bound) {
    /**
     * Null unless the counter is sure to reach the bound, or overflows where the language forbids
     * it.
     */
    public static @Nullable CountedLoop of(Loop loop) {
        Inst branch = loop.header().terminator();
        if (branch.op() != Op.BRANCH || !branch.operand(0).is(Op.ICMP) || loop.exits().size() != 1)
            return null;
        var test = (Inst) branch.operand(0);
        Comparison relation =
                loop.contains(branch.block(0)) ? test.comparison() : test.comparison().negated();
        int side = loop.defines(test.operand(0)) ? 0 : 1;
        if (side == 1) relation = relation.swapped();
        if (!test.operand(side).is(Op.PHI) || loop.defines(test.operand(1 - side))) return null;
        var counter = (Inst) test.operand(side);
        long step = IterationStrides.stepOf(counter, loop).orElse(0);
        if (step == 0 || step != (short) step || counter.type().bits() < 32) return null;
        boolean cannotWrap =
                ((Inst) counter.incoming(loop.latches().getFirst())).has(Flags.NO_SIGNED_WRAP);
        boolean ends =
                switch (step > 0 ? relation : relation.swapped()) {
                    case SLT -> cannotWrap || Math.abs(step) == 1;
                    case SLE -> cannotWrap;
                    case ULT, NE -> Math.abs(step) == 1;
                    default -> false;
                };
        return ends ? new CountedLoop(counter, step, relation, test.operand(1 - side)) : null;
    }

    /** One less than the number of iterations, given that there is any. */
    Value lastIteration(Builder b, Value start) {
        Value gap = step > 0 ? b.sub(bound, start) : b.sub(start, bound);
        if (relation != Comparison.SLE && relation != Comparison.SGE) gap = b.op(Op.SUB, gap, 1);
        return b.resize(b.op(Op.UDIV, gap, Math.abs(step)), Type.I64, false);
    }
}
