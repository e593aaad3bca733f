package dev.quern.analysis;

import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/**
 * Rough bounds on a signed integer, going by the few instructions that lead to it. They serve to
 * tell small numbers from huge ones, so doubles are exact enough.
 */
public record Interval(double low, double high) {
    private static final int DEPTH = 6;

    /** Bounds that hold in any launch. */
    public static Interval of(Value value) {
        return of(value, Long.MAX_VALUE);
    }

    /** Bounds that hold where no work-item function gives more than {@code largestId}. */
    public static Interval of(Value value, long largestId) {
        return of(value, largestId, DEPTH);
    }

    public double magnitude() {
        return Math.max(-low, high);
    }

    private static Interval of(Value value, long largestId, int depth) {
        if (value instanceof Constant.Scalar known)
            return new Interval((double) known.signed(), (double) known.signed());
        double limit = Math.scalb(1.0, value.type().bits() - 1);
        Interval found =
                depth > 0 && value instanceof Inst inst
                        ? ofResult(inst, largestId, depth - 1)
                        : null;
        // What may have wrapped may be anything.
        return found != null && found.magnitude() <= limit / 2
                ? found
                : new Interval(-limit, limit);
    }

    private static @Nullable Interval ofResult(Inst inst, long largestId, int depth) {
        if (inst.op().kind() == Op.Kind.WORK_ITEM) return new Interval(0, (double) largestId);
        if (inst.op() == Op.SELECT)
            return of(inst.operand(1), largestId, depth)
                    .union(of(inst.operand(2), largestId, depth));
        if (inst.op() == Op.SEXT || inst.op() == Op.ZEXT || inst.op() == Op.TRUNC) {
            Interval source = of(inst.operand(0), largestId, depth);
            return inst.op() != Op.ZEXT || source.low >= 0
                    ? source
                    : new Interval(0, Math.scalb(1.0, inst.operand(0).type().bits()));
        }
        if (inst.op().kind() != Op.Kind.ARITHMETIC || inst.operandCount() != 2) return null;
        Interval left = of(inst.operand(0), largestId, depth);
        return left.apply(inst.op(), of(inst.operand(1), largestId, depth), inst.type().bits());
    }

    private @Nullable Interval apply(Op op, Interval right, int bits) {
        return switch (op) {
            case ADD -> new Interval(low + right.low, high + right.high);
            case SUB -> new Interval(low - right.high, high - right.low);
            case MUL -> times(right.low).union(times(right.high));
            case SHL -> union(times(Math.scalb(1.0, (int) right.high)));
            case SMIN -> new Interval(Math.min(low, right.low), Math.min(high, right.high));
            case SMAX -> new Interval(Math.max(low, right.low), Math.max(high, right.high));
            case ASHR, SDIV, SREM -> union(times(-1));
            case LSHR ->
                    new Interval(
                            0,
                            low >= 0 ? high : Math.scalb(1.0, bits - (int) Math.max(0, right.low)));
            case UDIV -> low >= 0 ? new Interval(0, high) : null;
            case AND, UMIN, UREM ->
                    right.low >= 0
                            ? new Interval(0, right.high)
                            : low >= 0 ? new Interval(0, high) : null;
            case OR, XOR -> low >= 0 && right.low >= 0 ? new Interval(0, high + right.high) : null;
            default -> null;
        };
    }

    private Interval times(double factor) {
        return new Interval(
                Math.min(low * factor, high * factor), Math.max(low * factor, high * factor));
    }

    private Interval union(Interval other) {
        return new Interval(Math.min(low, other.low), Math.max(high, other.high));
    }
}
