package dev.quern.back.simd.prepare;

import dev.quern.analysis.Affine;
import dev.quern.analysis.Induction;
import dev.quern.analysis.Loop;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Computes, ahead of a loop, what each iteration adds to an offset. Unlike {@link Affine#stride},
 * it finds strides that are known only at run time, as down a column. A stride is true until a
 * 32-bit index wraps or a {@code SCALE} overflows.
 */
final class Strides {
    private final Loop loop;
    private final Builder b;
    private final Map<List<Object>, Value> made = new HashMap<>();
    private final Set<Value> factors = new LinkedHashSet<>();

    Strides(Loop loop, Builder ahead) {
        this.loop = loop;
        b = ahead;
    }

    /**
     * Whether an offset, which {@link FirstIteration#knows}, has a stride. No two of its parts may
     * wrap or overflow, since one could hide the other.
     *
     * @param mayUse what the invariants that the stride is made of must satisfy
     */
    static boolean exist(Value offset, Loop loop, Predicate<Value> mayUse) {
        var breaks = new ArrayList<Op>();
        if (!isLinear(offset, loop, mayUse, breaks)) return false;
        int scales = (int) breaks.stream().filter(op -> op == Op.SCALE).count();
        return scales <= 1 && breaks.size() - scales <= 1;
    }

    private static boolean isLinear(
            Value value, Loop loop, Predicate<Value> mayUse, List<Op> breaks) {
        if (!(value instanceof Inst inst) || !loop.defines(inst)) return true;
        if (!(inst.type() instanceof Type.Int type) || type.bits() < Integer.SIZE) return false;
        return switch (inst.op()) {
            case PHI -> {
                Induction variable = Induction.of(inst, loop);
                yield variable != null && mayUse.test(variable.step());
            }
            case ADD, SUB ->
                    isLinear(inst.operand(0), loop, mayUse, breaks)
                            && isLinear(inst.operand(1), loop, mayUse, breaks);
            case OR ->
                    Affine.isSum(inst.operand(0), inst.operand(1))
                            && isLinear(inst.operand(0), loop, mayUse, breaks);
            case MUL, SHL -> {
                int moving = inst.op() == Op.MUL && !loop.defines(inst.operand(0)) ? 1 : 0;
                Value factor = inst.operand(1 - moving);
                yield !loop.defines(factor)
                        && (inst.op() == Op.MUL ? mayUse.test(factor) : factor instanceof Constant)
                        && isLinear(inst.operand(moving), loop, mayUse, breaks);
            }
            case SEXT, ZEXT, SCALE -> {
                breaks.add(inst.op());
                yield isLinear(inst.operand(0), loop, mayUse, breaks);
            }
            case TRUNC -> isLinear(inst.operand(0), loop, mayUse, breaks);
            default -> false;
        };
    }

    /** The stride of an offset for which one {@linkplain #exist exists}, or of a part of it. */
    Value of(Value value) {
        if (!(value instanceof Inst inst) || !loop.defines(inst))
            return Constant.zero(value.type());
        Value left = inst.operand(0);
        Value right = inst.operand(inst.operandCount() - 1);
        return switch (inst.op()) {
            case PHI -> {
                Induction variable = Objects.requireNonNull(Induction.of(inst, loop));
                Value step = resize(variable.step(), inst.type());
                yield variable.next().op() == Op.SUB
                        ? apply(Op.SUB, Constant.zero(inst.type()), step)
                        : step;
            }
            case ADD, SUB -> apply(inst.op(), of(left), of(right));
            case OR -> of(left);
            case MUL, SCALE -> loop.defines(left) ? times(of(left), right) : times(of(right), left);
            case SHL ->
                    times(
                            of(left),
                            Constant.of(
                                    inst.type(),
                                    1L
                                            << (Constant.bitsOf((Constant) right, 0)
                                                    & (inst.type().bits() - 1))));
            default -> resize(of(left), inst.type());
        };
    }

    /** The 64-bit values that have been multiplied. If all are small, no product has overflowed. */
    Set<Value> factors() {
        return factors;
    }

    private Value times(Value stride, Value factor) {
        if (stride.type().equals(Type.I64)) factors.addAll(List.of(stride, factor));
        return Constant.matches(stride, 1) ? factor : apply(Op.MUL, stride, factor);
    }

    private Value resize(Value value, Type type) {
        if (value instanceof Constant.Scalar known) return Constant.of(type, known.signed());
        return made.computeIfAbsent(List.of(value, type), _ -> b.resize(value, type, true));
    }

    /** Equal strides come out as one value, so that their accesses can share a counter. */
    private Value apply(Op op, Value left, Value right) {
        if (left instanceof Constant.Scalar x && right instanceof Constant.Scalar y)
            return Constant.of(
                    left.type(),
                    op == Op.MUL
                            ? x.bits() * y.bits()
                            : x.bits() + (op == Op.ADD ? y.bits() : -y.bits()));
        if (op != Op.MUL && Constant.matches(right, 0)) return left;
        if (op == Op.ADD && Constant.matches(left, 0)) return right;
        return made.computeIfAbsent(List.of(op, left, right), _ -> b.op(op, left, right));
    }
}
