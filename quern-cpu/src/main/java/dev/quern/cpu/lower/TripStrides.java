package dev.quern.cpu.lower;

import dev.quern.analysis.Loop;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import java.util.OptionalLong;

/** How values move from one trip of a loop to the next. */
public final class TripStrides {
    private static final int DEEPEST_EXPRESSION = 12;

    private TripStrides() {}

    /** What each trip adds to the low 32 bits of an integer, if that is a constant. */
    public static OptionalLong of(Value value, Loop loop) {
        OptionalLong stride = of(value, loop, DEEPEST_EXPRESSION);
        return stride.isPresent() ? OptionalLong.of(stride.getAsLong() << 32 >> 32) : stride;
    }

    private static OptionalLong of(Value value, Loop loop, int depth) {
        if (!(value instanceof Inst inst) || !loop.defines(inst)) return OptionalLong.of(0);
        if (depth == 0 || inst.type().bits() < 32 || inst.operandCount() == 0)
            return OptionalLong.empty();
        if (inst.op() == Op.PHI) return stepOf(inst, loop);
        OptionalLong left = of(inst.operand(0), loop, depth - 1);
        if (left.isEmpty()) return left;
        long stride = left.getAsLong();
        return switch (inst.op()) {
            case SEXT, ZEXT, TRUNC -> left;
            case ADD, SUB -> {
                OptionalLong right = of(inst.operand(1), loop, depth - 1);
                yield right.isEmpty()
                        ? right
                        : OptionalLong.of(
                                stride + (inst.op() == Op.ADD ? 1 : -1) * right.getAsLong());
            }
            case MUL, SHL ->
                    inst.operand(1) instanceof Constant.Scalar factor
                            ? OptionalLong.of(
                                    inst.op() == Op.MUL
                                            ? stride * factor.bits()
                                            : stride << factor.bits())
                            : OptionalLong.empty();
            default -> OptionalLong.empty();
        };
    }

    /** The constant that each trip adds to a phi of the header. */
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
