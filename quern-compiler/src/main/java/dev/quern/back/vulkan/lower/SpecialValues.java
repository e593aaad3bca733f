package dev.quern.back.vulkan.lower;

import static org.lwjgl.util.spvc.Spv.SpvOpIsNan;

import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.eval.Arithmetic;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions.FloatMode.Kind;
import dev.quern.transform.legalize.FloatExpansion;

import java.util.ArrayList;

/**
 * Rewrites what a driver would fold as if there were no -0, infinity or NaN: arithmetic with a
 * zero, {@code x - x}, and tests for those values. Vulkan allows that unless a mode forbids it, and
 * lavapipe 22.3 folds the arithmetic regardless.
 */
final class SpecialValues {
    private final Shader shader;
    private final Builder b;

    SpecialValues(Shader shader, Builder b) {
        this.shader = shader;
        this.b = b;
    }

    /** An equivalent of a sum, difference, product, multiply-add or quotient, or itself. */
    Value arithmetic(Inst inst) {
        if (inst.has(Flags.FINITE | Flags.NO_SIGNED_ZEROS)) return inst;
        Value x = inst.operand(0);
        Value y = inst.operand(1);
        if (inst.op() == Op.FSUB && x == y) {
            var bits = new FloatBits(b, x);
            return bits.zeroUnless(b.not(bits.isFinite()));
        }
        if (inst.op() == Op.FMA) return fused(inst);
        if (inst.op() == Op.FMULADD) {
            boolean hasZero = hasZero(x) || hasZero(y) || hasZero(inst.operand(2));
            return hasZero ? FloatExpansion.unfuse(b, inst.operands()) : inst;
        }
        boolean isLeft = hasZero(x);
        if (!isLeft && !hasZero(y)) return inst;
        Constant.Scalar zero = Constant.splatOf(isLeft ? x : y);
        return zero == null ? byLanes(inst) : withZero(inst.op(), zero, isLeft, isLeft ? y : x);
    }

    private Value fused(Inst fma) {
        Value[] x = fma.operands();
        if (!hasZero(x[0]) && !hasZero(x[1]) && !hasZero(x[2])) return fma;
        if (fma.type().isVector()) return byLanes(fma);
        // A product with zero is exact.
        if (hasZero(x[0]) || hasZero(x[1])) return FloatExpansion.unfuse(b, x);
        // One that only rounds to zero keeps its sign.
        Value product = b.op(Op.FMUL, x[0], x[1]);
        Value isExactlyZero =
                b.or(new FloatBits(b, x[0]).isZero(), new FloatBits(b, x[1]).isZero());
        return b.select(isExactlyZero, b.op(Op.FADD, product, x[2]), product);
    }

    static boolean hasZero(Value value) {
        for (int i = 0; value instanceof Constant constant && i < value.type().lanes(); i++) {
            if (constant.lane(i) instanceof Constant.Scalar lane && lane.real() == 0) return true;
        }
        return false;
    }

    private Value withZero(Op op, Constant.Scalar zero, boolean isLeft, Value other) {
        if (op == Op.FADD || op == Op.FSUB) {
            Value term = op == Op.FSUB && isLeft ? b.op(Op.FNEG, other) : other;
            boolean addsPositive = (zero.bits() == 0) == (op == Op.FADD || isLeft);
            return addsPositive ? new FloatBits(b, term).withPositiveZero() : term;
        }
        if (op == Op.FDIV && !isLeft)
            return b.op(Op.FMUL, other, Constant.real(other.type(), 1 / zero.real()));
        var bits = new FloatBits(b, other);
        Value isInvalid =
                op == Op.FMUL ? b.not(bits.isFinite()) : b.or(bits.isZero(), bits.isNan());
        return bits.signedZeroUnless(isInvalid, zero);
    }

    private Value byLanes(Inst inst) {
        var lanes = new ArrayList<Value>();
        for (int lane = 0; lane < inst.type().lanes(); lane++) {
            Value[] operands = inst.operands();
            for (int i = 0; i < operands.length; i++) operands[i] = b.lane(operands[i], lane);
            lanes.add(b.emitLike(inst, inst.type().element(), operands));
        }
        return b.vector(lanes);
    }

    /**
     * An equivalent of a select, or itself. {@code x < 0 ? -x : x} must not become {@code fabs}.
     */
    Value select(Inst select) {
        Value[] operands = select.operands();
        for (int i = 1; i <= 2; i++) {
            if (operands[i] instanceof Inst negation
                    && negation.op() == Op.FNEG
                    && negation.operand(0) == operands[3 - i]
                    && !negation.has(Flags.NO_SIGNED_ZEROS)
                    && !preserves(select.type())) {
                Value condition = i == 1 ? operands[0] : b.not(operands[0]);
                return new FloatBits(b, negation.operand(0)).negatedIf(condition);
            }
        }
        return betweenConstants(select);
    }

    /**
     * lavapipe 22.3 takes a choice between the bits of a one and a zero for a converted truth
     * value, and gives the zero the sign of the one.
     */
    private Value betweenConstants(Inst select) {
        Type type = select.type();
        Constant.Scalar then = Constant.splatOf(select.operand(1));
        Constant.Scalar otherwise = Constant.splatOf(select.operand(2));
        if (then == null || otherwise == null || type.bits() < 16) return select;
        Type real = type.bits() == 16 ? Type.F16 : type.bits() == 32 ? Type.F32 : Type.F64;
        boolean isConfused =
                Constant.of(real, then.bits() ^ otherwise.bits()).equals(Constant.real(real, -1));
        if (!isConfused || (type.bits() == 64 && !shader.has(VulkanFeature.INT64))) return select;
        Value condition = select.operand(0);
        Type words = Type.integer(type.bits()).withLanes(condition.type().lanes());
        Value mask = b.sub(Constant.zero(words), b.cast(Op.ZEXT, condition, words));
        if (!words.isVector()) mask = b.splat(mask, type.lanes());
        Value differing = b.op(Op.AND, mask, then.bits() ^ otherwise.bits());
        return b.cast(Op.BITCAST, b.op(Op.XOR, differing, otherwise.bits()), type);
    }

    /** An equivalent of a comparison, or itself. */
    Value compare(Inst test) {
        Comparison relation = test.comparison();
        Value x = test.operand(0);
        Value y = test.operand(1);
        if (relation == Comparison.FORD || relation == Comparison.FUNO) {
            Value either = x == y ? isNan(x) : b.or(isNan(x), isNan(y));
            return relation == Comparison.FUNO ? either : b.not(either);
        }
        if (preserves(x.type()) || test.has(Flags.FINITE)) return test;
        if (x == y) return b.select(isNan(x), outcome(test, Double.NaN, 0), outcome(test, 0, 0));
        Constant.Scalar known = Constant.splatOf(y);
        if (known == null || !Double.isInfinite(known.real())) return test;
        double limit = known.real();
        var bits = new FloatBits(b, x);
        Value atInfinity =
                b.select(
                        bits.isNegative(),
                        outcome(test, Double.NEGATIVE_INFINITY, limit),
                        outcome(test, Double.POSITIVE_INFINITY, limit));
        return b.select(
                bits.isFinite(),
                outcome(test, 0, limit),
                b.select(bits.isInfinite(), atInfinity, outcome(test, Double.NaN, limit)));
    }

    /** What a comparison gives for two numbers. */
    static Constant outcome(Inst test, double x, double y) {
        long left = Double.doubleToRawLongBits(x);
        long right = Double.doubleToRawLongBits(y);
        boolean holds = Arithmetic.compare(test.comparison(), Double.SIZE, left, right);
        return Constant.of(test.type(), holds ? 1 : 0);
    }

    private Value isNan(Value x) {
        if (!preserves(x.type())) return new FloatBits(b, x).isNan();
        return shader.call(
                b, new Intrinsic.Core(SpvOpIsNan, true), x.type().withElement(Type.I1), x);
    }

    private boolean preserves(Type type) {
        return shader.options().has(Kind.SIGNED_ZERO_INF_NAN_PRESERVE, type.bits());
    }
}
