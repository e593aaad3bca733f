package dev.quern.shader.lower;

import static org.lwjgl.util.spvc.Spv.SpvOpFAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpFDiv;
import static org.lwjgl.util.spvc.Spv.SpvOpFMul;
import static org.lwjgl.util.spvc.Spv.SpvOpFSub;
import static org.lwjgl.util.spvc.Spv.SpvOpIsNan;

import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;
import dev.quern.shader.model.Intrinsic;
import dev.quern.shader.model.Lanes;
import dev.quern.shader.model.Shader;

import java.util.ArrayList;
import java.util.Arrays;

/** Float operations in terms of simpler ones, where Vulkan lacks them or promises too little. */
final class FloatExpansion {
    private final Shader shader;
    private final Builder b;
    private final boolean roundsCorrectly;

    FloatExpansion(Shader shader, Builder b, boolean roundsCorrectly) {
        this.shader = shader;
        this.b = b;
        this.roundsCorrectly = roundsCorrectly;
    }

    /** An equivalent of the instruction, or itself if Vulkan has it. */
    Value expand(Inst inst) {
        Value x = inst.operand(0);
        if (inst.op().kind() == Op.Kind.CAST) return convert(inst, x, inst.type());
        if (inst.op() == Op.COPYSIGN) return copySign(x, inst.operand(1));
        // A driver's half division and root may be as loose as its float ones, in ulps.
        boolean isLoose = x.type().bits() == 16 && (inst.op() == Op.FDIV || inst.op() == Op.SQRT);
        if (isLoose || !shader.isNative(x.type())) return widen(inst, Type.F32);
        return switch (inst.op()) {
            case FADD, FSUB, FMUL, FMULADD -> hasZero(inst) ? keepZero(inst) : inst;
            case FDIV -> hasZero(inst) ? keepZero(inst) : divideOrRoot(inst);
            case SQRT -> divideOrRoot(inst);
            case FCMP -> compare(inst);
            default -> inst;
        };
    }

    /** Whether a strict operation has +0 among its constants. */
    private static boolean hasZero(Inst inst) {
        if (inst.has(Flags.FINITE | Flags.NO_SIGNED_ZEROS)) return false;
        for (int i = 0; i < inst.operandCount(); i++) {
            if (hasLane(inst.operand(i), 0)) return true;
        }
        return false;
    }

    private static boolean hasLane(Value value, long bits) {
        for (int i = 0; value instanceof Constant constant && i < value.type().lanes(); i++) {
            if (Constant.matches(constant.lane(i), bits)) return true;
        }
        return false;
    }

    /** Drivers fold {@code x + 0} and {@code x * 0} as if there were no -0, infinity or NaN. */
    private Value keepZero(Inst inst) {
        Value x = inst.operand(0);
        Value y = inst.operand(1);
        Type type = inst.type();
        if (inst.op() == Op.FMULADD) return b.op(Op.FADD, b.op(Op.FMUL, x, y), inst.operand(2));
        boolean isLeft = hasLane(x, 0);
        long sign = 1L << (type.bits() - 1);
        if (hasLane(isLeft ? x : y, sign)
                || (!isLeft && inst.op() != Op.FADD && inst.op() != Op.FMUL)) return inst;
        if (inst.op() == Op.FADD || inst.op() == Op.FSUB) {
            Value sum = exactly(inst.op() == Op.FADD ? SpvOpFAdd : SpvOpFSub, x, y);
            return b.select(b.compare(Comparison.FOEQ, sum, 0), Constant.zero(type), sum);
        }
        var lanes = new ArrayList<Constant>();
        for (Value lane : Lanes.of(b, isLeft ? x : y)) {
            lanes.add(
                    Constant.of(
                            type.element(),
                            lane instanceof Constant.Scalar c ? c.bits() ^ sign : sign));
        }
        Value negated = type.isVector() ? Constant.vector(lanes) : lanes.getFirst();
        return b.op(
                Op.FNEG,
                exactly(inst.op() == Op.FMUL ? SpvOpFMul : SpvOpFDiv, negated, isLeft ? y : x));
    }

    /** An instruction that is not expanded again. */
    private Value exactly(int opcode, Value x, Value y) {
        return shader.call(b, new Intrinsic.Core(opcode, true), x.type(), x, y);
    }

    private Value widen(Inst inst, Type element) {
        Type wide = inst.type().withElement(element);
        Value[] operands = inst.operands();
        Arrays.setAll(operands, i -> b.cast(Op.FPEXT, inst.operand(i), wide));
        if (inst.op() == Op.FCMP) return b.emitLike(inst, inst.type(), operands);
        return b.cast(Op.FPTRUNC, b.emitLike(inst, wide, operands), inst.type());
    }

    private Value compare(Inst test) {
        Comparison relation = test.comparison();
        if (relation != Comparison.FORD && relation != Comparison.FUNO) return test;
        Value x = test.operand(0);
        Value y = test.operand(1);
        var isNan = new Intrinsic.Core(SpvOpIsNan, true);
        Value either = shader.call(b, isNan, test.type(), x);
        if (x != y) either = b.or(either, shader.call(b, isNan, test.type(), y));
        return relation == Comparison.FUNO ? either : b.not(either);
    }

    private Value copySign(Value x, Value y) {
        long sign = 1L << (x.type().bits() - 1);
        // Of the ways to write this, lavapipe 22.3 gets the fewest uses of this one wrong.
        Value own = Lanes.bits(b, x);
        Value bits = b.op(Op.XOR, own, b.op(Op.AND, b.op(Op.XOR, own, Lanes.bits(b, y)), sign));
        return b.cast(Op.BITCAST, bits, x.type());
    }

    private Value divideOrRoot(Inst inst) {
        boolean isRelaxed = inst.has(Flags.RECIPROCAL) || inst.has(Flags.APPROXIMATE);
        if (isRelaxed || inst.type().bits() == 64 || shader.has(VulkanFeature.EXACT_DIVISION))
            return inst;
        if (roundsCorrectly) {
            if (shader.has(VulkanFeature.FLOAT64)) return widen(inst, Type.F64);
            throw new TargetException(
                    inst,
                    "correctly rounded division and square roots need the device feature shaderFloat64");
        }
        if (inst.op() == Op.SQRT) return inst;
        Value divisor = inst.operand(1);
        Constant.Scalar known = Constant.splatOf(divisor);
        if (known != null && Math.abs(known.real()) <= 0x1p126) return inst;
        // Vulkan only bounds the error for divisors whose reciprocal is a normal number.
        Type type = inst.type();
        Value isHuge =
                b.compare(Comparison.FOGT, b.op(Op.FABS, divisor), Constant.real(type, 0x1p126));
        Value scale = b.select(isHuge, Constant.real(type, 0.25), Constant.real(type, 1));
        Value quotient = exactly(SpvOpFDiv, inst.operand(0), b.op(Op.FMUL, divisor, scale));
        return b.op(Op.FMUL, quotient, scale);
    }

    private Value convert(Inst cast, Value x, Type to) {
        Type from = x.type();
        Type floats = to.withElement(Type.F32);
        Type words = to.withElement(Type.I32);
        if (from.isInteger() && isSoft(from)) {
            return b.cast(cast.op(), b.resize(x, words, cast.op() == Op.SITOFP), to);
        }
        if (to.isInteger() && isSoft(to)) return b.resize(b.cast(cast.op(), x, words), to, false);
        if (from.isFloat() && from.bits() == 16 && !shader.isNative(from)) {
            return b.cast(cast.op(), halfToFloat(x), to);
        }
        if (!to.isFloat() || to.bits() != 16) return cast;
        if (from.isInteger()) return b.cast(Op.FPTRUNC, b.cast(cast.op(), x, floats), to);
        if (from.bits() == 64) return b.cast(Op.FPTRUNC, roundToOdd(x, floats), to);
        boolean rounds =
                shader.options().has(VulkanOptions.FloatMode.Kind.ROUND_TO_NEAREST_EVEN, 16);
        return shader.isNative(to) && rounds ? cast : floatToHalf(x);
    }

    private boolean isSoft(Type integer) {
        return integer.bits() == 1 || !shader.isNative(integer);
    }

    /** An odd last bit marks a lost remainder, so that a second rounding gives what one would. */
    private Value roundToOdd(Value x, Type floats) {
        Value nearest = b.cast(Op.FPTRUNC, x, floats);
        Value back = b.op(Op.FABS, b.cast(Op.FPEXT, nearest, x.type()));
        Value exact = b.op(Op.FABS, x);
        Value bits = Lanes.bits(b, nearest);
        Value tooFar = b.cast(Op.ZEXT, b.compare(Comparison.FOGT, back, exact), bits.type());
        Value inexact = b.cast(Op.ZEXT, b.compare(Comparison.FONE, back, exact), bits.type());
        return b.cast(Op.BITCAST, b.or(b.sub(bits, tooFar), inexact), floats);
    }

    private Value halfToFloat(Value half) {
        Type floats = half.type().withElement(Type.F32);
        Value bits = b.resize(Lanes.bits(b, half), floats.withElement(Type.I32), false);
        Value magnitude = b.op(Op.AND, bits, 0x7FFF);
        Value moved = b.op(Op.SHL, magnitude, 13);
        Value tiny =
                b.op(Op.FMUL, b.cast(Op.UITOFP, magnitude, floats), Constant.real(floats, 0x1p-24));
        Value finite =
                b.select(
                        below(magnitude, 0x400),
                        Lanes.bits(b, tiny),
                        b.op(Op.ADD, moved, 112 << 23));
        Value all = b.select(below(magnitude, 0x7C00), finite, b.op(Op.OR, moved, 0x7F800000));
        return b.cast(Op.BITCAST, b.or(all, b.op(Op.SHL, b.op(Op.AND, bits, 0x8000), 16)), floats);
    }

    /** Rounds to the nearest even, which Vulkan's own conversion need not. */
    private Value floatToHalf(Value x) {
        Value bits = Lanes.bits(b, x);
        Value magnitude = b.op(Op.AND, bits, 0x7FFFFFFF);
        Value odd = b.op(Op.AND, b.op(Op.LSHR, magnitude, 13), 1);
        Value normal = b.op(Op.LSHR, b.add(b.op(Op.ADD, magnitude, 0xFFF - (112 << 23)), odd), 13);
        Value steps =
                b.op(Op.RINT, b.op(Op.FMUL, b.op(Op.FABS, x), Constant.real(x.type(), 0x1p24)));
        Value finite =
                b.select(
                        below(magnitude, 113 << 23),
                        b.cast(Op.FPTOUI, steps, bits.type()),
                        b.op(Op.UMIN, normal, 0x7C00));
        Value all =
                b.select(below(magnitude, 0x7F800001), finite, Constant.of(bits.type(), 0x7E00));
        Value signed = b.or(all, b.op(Op.AND, b.op(Op.LSHR, bits, 16), 0x8000));
        Value half = b.resize(signed, x.type().withElement(Type.I16), false);
        return b.cast(Op.BITCAST, half, x.type().withElement(Type.F16));
    }

    private Value below(Value bits, int limit) {
        return b.compare(Comparison.ULT, bits, limit);
    }
}
