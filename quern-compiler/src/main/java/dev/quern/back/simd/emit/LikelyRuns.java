package dev.quern.back.simd.emit;

import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

/**
 * Tests that the lanes of an index lie a stride apart, as its shape makes likely. The test leaves
 * out what is added to all lanes, so that one serves every row of a window and can leave a loop.
 * Clamps are tested in scalars, at the two ends of the run.
 */
final class LikelyRuns {
    /** Lanes that are closer than this cannot wrap all the way round. */
    private static final long CLOSE = 1 << 20;

    private final LaneBuilder lanes;
    private final Builder b;
    private final long stride;
    private Value holds = Constant.TRUE;

    private LikelyRuns(LaneBuilder lanes, long stride) {
        this.lanes = lanes;
        this.stride = stride;
        b = lanes.b;
    }

    /** Gives where the run starts. If the active lanes form none, goes to {@code rare}. */
    static Value expect(LaneBuilder lanes, Value index, long stride, Block rare) {
        var run = new LikelyRuns(lanes, stride);
        Value first = run.first(index);
        lanes.expect(run.holds, rare);
        return first;
    }

    private Value first(Value index) {
        if (index instanceof Inst inst && (inst.is(Op.ADD) || isClamp(inst))) {
            for (int i = 0; i < 2; i++) {
                if (!LaneBuilder.isSpread(inst.operand(i))) continue;
                Value rest = inst.operand(1 - i);
                if (inst.is(Op.ADD)) return b.add(first(rest), b.lane(inst.operand(i), 0));
                // The lanes that a clamp changes may be inactive, or be all that there are.
                if (lanes.isFull() && stride != 0 && Math.abs(stride) < CLOSE)
                    return unclamped(first(rest), inst.op(), b.lane(inst.operand(i), 0));
            }
        }
        Value first = index instanceof Constant known ? known.lane(0) : lanes.unclampedFirst(index);
        Value expected = lanes.vector(new Wide.Linear(first, stride));
        require(lanes.none(lanes.where(b.compare(Comparison.NE, index, expected))));
        return first;
    }

    private static boolean isClamp(Inst inst) {
        return inst.is(Op.SMIN) || inst.is(Op.SMAX) || inst.is(Op.UMIN) || inst.is(Op.UMAX);
    }

    private Value unclamped(Value first, Op clamp, Value limit) {
        long span = stride * (lanes.count - 1);
        Value last = b.op(Op.ADD, first, span);
        Value low = span > 0 ? first : last;
        Value high = span > 0 ? last : first;
        Comparison atMost = clamp == Op.SMIN || clamp == Op.SMAX ? Comparison.SLE : Comparison.ULE;
        // The lanes between the two ends lie between their values, unless they wrap.
        require(b.compare(atMost, low, high));
        require(
                clamp == Op.SMIN || clamp == Op.UMIN
                        ? b.compare(atMost, high, limit)
                        : b.compare(atMost, limit, low));
        return first;
    }

    private void require(Value condition) {
        holds = b.and(holds, condition);
    }
}
