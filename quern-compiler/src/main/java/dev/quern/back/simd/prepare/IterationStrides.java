package dev.quern.back.simd.prepare;

import dev.quern.analysis.Loop;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import java.util.Map;
import java.util.OptionalLong;

/** How values move from one iteration of a loop to the next. */
public final class IterationStrides {
    private IterationStrides() {}

    /**
     * What each iteration adds to an integer unless an index wraps, if that is a small constant.
     */
    public static OptionalLong of(Value value, Loop loop) {
        long stride = 0;
        for (Map.Entry<Value, Long> term : Sum.of(value, loop::defines).terms().entrySet()) {
            if (!loop.defines(term.getKey())) continue;
            OptionalLong step =
                    term.getKey().is(Op.PHI)
                            ? stepOf((Inst) term.getKey(), loop)
                            : OptionalLong.empty();
            if (step.isEmpty() || !isSmall(step.getAsLong())) return OptionalLong.empty();
            stride += term.getValue() * step.getAsLong();
            if (!isSmall(stride)) return OptionalLong.empty();
        }
        return OptionalLong.of(stride);
    }

    private static boolean isSmall(long number) {
        return number > -Sum.LARGEST_NUMBER && number < Sum.LARGEST_NUMBER;
    }

    /** The constant that each iteration adds to a phi of the header. */
    public static OptionalLong stepOf(Inst phi, Loop loop) {
        if (phi.parent() != loop.header() || loop.latches().size() != 1)
            return OptionalLong.empty();
        Value next = phi.incoming(loop.latches().getFirst());
        return next instanceof Inst sum
                        && sum.op() == Op.ADD
                        && sum.operand(0).equals(phi)
                        && sum.operand(1) instanceof Constant.Scalar step
                ? OptionalLong.of(step.signed())
                : OptionalLong.empty();
    }
}
