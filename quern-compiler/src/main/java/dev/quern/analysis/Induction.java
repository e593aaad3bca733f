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
 * @param next the {@code add}, {@code sub} or pointer addition that makes the step
 */
public record Induction(Inst phi, int backEdge, Inst next, Value step) {
    /** Null unless the value is an induction variable of this loop. */
    public static @Nullable Induction of(Value value, Loop loop) {
        return of(value, loop, false);
    }

    /** With {@code ignoresCasts}, the step may be made at another width, and so may wrap early. */
    static @Nullable Induction of(Value value, Loop loop, boolean ignoresCasts) {
        if (!(value instanceof Inst phi) || phi.op() != Op.PHI) return null;
        if (phi.parent() != loop.header() || phi.operandCount() != 2) return null;
        int backEdge = loop.contains(phi.block(0)) ? 0 : 1;
        if (!(uncast(phi.operand(backEdge), ignoresCasts) instanceof Inst next)) return null;
        if (next.op() != Op.ADD && next.op() != Op.SUB && next.op() != Op.PTRADD) return null;
        int own = next.op() == Op.ADD && uncast(next.operand(1), ignoresCasts) == phi ? 1 : 0;
        Value step = next.operand(1 - own);
        boolean steps = uncast(next.operand(own), ignoresCasts) == phi && !loop.defines(step);
        return steps ? new Induction(phi, backEdge, next, step) : null;
    }

    /** The constant that each iteration adds to a value, or 0 if it is no such variable. */
    public static long constantStep(Value value, Loop loop) {
        Induction variable = of(value, loop);
        return variable == null ? 0 : variable.constantStep();
    }

    /** The constant that each iteration adds to an integer, or else 0. */
    public long constantStep() {
        return next.op() == Op.ADD && step instanceof Constant.Scalar known ? known.signed() : 0;
    }

    public Value start() {
        return phi.operand(1 - backEdge);
    }

    private static Value uncast(Value value, boolean ignoresCasts) {
        boolean resizes = value.is(Op.SEXT) || value.is(Op.ZEXT) || value.is(Op.TRUNC);
        return ignoresCasts && resizes ? ((Inst) value).operand(0) : value;
    }
}
