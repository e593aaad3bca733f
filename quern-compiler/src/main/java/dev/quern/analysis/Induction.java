package dev.quern.analysis;

import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/**
 * An induction variable: a phi of a loop's header that each iteration moves by the same step.
 *
 * @param backEdge which of the phi's two inputs comes from inside the loop
 * @param next the {@code add}, {@code sub} or pointer addition that makes the step. It may be wider
 *     than the phi, as where an {@code int} goes up by a {@code size_t}
 */
public record Induction(Inst phi, int backEdge, Inst next, Value step) {
    /** Null unless the value is an induction variable of this loop. */
    public static @Nullable Induction of(Value value, Loop loop) {
        if (!(value instanceof Inst phi) || phi.op() != Op.PHI) return null;
        if (phi.parent() != loop.header() || phi.operandCount() != 2) return null;
        int backEdge = loop.contains(phi.block(0)) ? 0 : 1;
        Value input = phi.operand(backEdge);
        if (!((input.is(Op.TRUNC) ? ((Inst) input).operand(0) : input) instanceof Inst next))
            return null;
        if (next.op() != Op.ADD && next.op() != Op.SUB && next.op() != Op.PTRADD) return null;
        int own = next.op() == Op.ADD && unextended(next.operand(1)) == phi ? 1 : 0;
        Value step = next.operand(1 - own);
        boolean steps = unextended(next.operand(own)) == phi && !loop.defines(step);
        return steps ? new Induction(phi, backEdge, next, step) : null;
    }

    /** The constant that each iteration adds to a value, or 0 if it is no such variable. */
    public static long constantStep(Value value, Loop loop) {
        Induction variable = of(value, loop);
        return variable == null ? 0 : variable.constantStep();
    }

    /** The constant that each iteration adds at the width of the phi, or else 0. */
    public long constantStep() {
        boolean adds = next.op() == Op.ADD && next == phi.operand(backEdge);
        return adds && step instanceof Constant.Scalar known ? known.signed() : 0;
    }

    public Value start() {
        return phi.operand(1 - backEdge);
    }

    private static Value unextended(Value value) {
        return value.is(Op.SEXT) || value.is(Op.ZEXT) ? ((Inst) value).operand(0) : value;
    }
}
