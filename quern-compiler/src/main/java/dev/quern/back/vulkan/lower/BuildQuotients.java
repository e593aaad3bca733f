package dev.quern.back.vulkan.lower;

import dev.quern.back.vulkan.model.Glsl;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.transform.legalize.InstructionPass;

import java.util.ArrayList;

/**
 * Builds quotients and square roots from the two things that Vulkan promises: a float quotient
 * within 2.5 ulp, for a divisor from 2^-126 to 2^126, and a positive float's inverse square root
 * within 2 ulp. Either may flush subnormal numbers in any mode, and neither is promised to be more
 * precise in double. What must be correctly rounded becomes a call, which is still to be linked.
 */
public final class BuildQuotients implements InstructionPass {
    private final Shader shader;
    private final Builtins builtins;
    private final boolean roundsFloats;
    private boolean callsLibrary;

    /** With {@code roundsFloats}, float results are correctly rounded too. */
    public BuildQuotients(Shader shader, Builtins builtins, boolean roundsFloats) {
        this.shader = shader;
        this.builtins = builtins;
        this.roundsFloats = roundsFloats;
    }

    /** Whether this pass replaces the calls of a builtin, which must then be left unlinked. */
    public boolean handles(Overload overload) {
        return !shader.has(VulkanFeature.EXACT_DIVISION)
                && (overload.name().equals("rsqrt") || overload.name().equals("__divide"))
                && overload.result().scalar() == ScalarType.FLOAT;
    }

    public boolean callsLibrary() {
        return callsLibrary;
    }

    @Override
    public Value rewrite(Builder b, Inst inst) {
        if (shader.has(VulkanFeature.EXACT_DIVISION)) return inst;
        return switch (inst.op()) {
            case FDIV -> quotient(inst, b);
            case SQRT -> root(inst, b);
            case CALL -> builtin(inst, b);
            default -> inst;
        };
    }

    private Value builtin(Inst call, Builder b) {
        if (!call.callee().isDeclaration()) return call;
        Overload overload = builtins.forSymbol(call.callee().name());
        if (overload == null || !handles(overload)) return call;
        if (overload.name().equals("rsqrt")) return inverseRoot(call.operand(0), b);
        return scaledQuotient(call.operand(0), call.operand(1), true, b);
    }

    private Value quotient(Inst division, Builder b) {
        Value x = division.operand(0);
        Value y = division.operand(1);
        Type type = division.type();
        if (type.bits() == 64) return call(b, "__rounded_divide", x, y);
        // Relaxed math asks for Vulkan's bound, over less than Vulkan's range.
        if (division.has(Flags.RECIPROCAL) || division.has(Flags.APPROXIMATE)) return division;
        // A quotient of halves is a tie or over a float's ulp from one, so rounding twice is safe.
        if (type.bits() == 16)
            return b.cast(Op.FPTRUNC, closeQuotient(toFloat(x, b), toFloat(y, b), b), type);
        if (roundsFloats) return call(b, "__rounded_divide", x, y);
        Value quotient =
                VulkanFloats.keepsSubnormals(shader, type)
                        ? scaledQuotient(x, y, false, b)
                        : flushingQuotient(x, y, b);
        return x.equals(Constant.real(type, 1)) ? exactAtOne(y, quotient, b) : quotient;
    }

    /** The call simplifier turns powers into reciprocals, and a power of 1 must be exactly 1. */
    private static Value exactAtOne(Value x, Value reciprocal, Builder b) {
        return b.select(b.compare(Comparison.FOEQ, x, Constant.real(x.type(), 1)), x, reciprocal);
    }

    /** Only the divisor has to be brought into range. */
    private static Value flushingQuotient(Value x, Value y, Builder b) {
        Type type = x.type();
        Value size = b.op(Op.FABS, y);
        Value unlessHuge = pick(below(size, Float.MIN_NORMAL, b), 0x1p24, 1, b);
        Value scale = b.select(below(size, 0x1p126, b), unlessHuge, Constant.real(type, 0.25));
        return b.op(Op.FDIV, b.op(Op.FMUL, x, scale), b.op(Op.FMUL, y, scale));
    }

    /** The scaled operands and their quotient are normal, unless the result is out of range. */
    private static Value scaledQuotient(Value x, Value y, boolean isClose, Builder b) {
        Value xIsSmall = below(b.op(Op.FABS, x), 4, b);
        Value yScale = pick(below(b.op(Op.FABS, y), 0x1p-24, b), 0x1p48, 0x1p-48, b);
        Value dividend = b.op(Op.FMUL, x, pick(xIsSmall, 0x1p48, 0x1p-48, b));
        Value divisor = b.op(Op.FMUL, y, yScale);
        return b.op(
                Op.FMUL,
                isClose ? closeQuotient(dividend, divisor, b) : b.op(Op.FDIV, dividend, divisor),
                b.op(Op.FMUL, yScale, pick(xIsSmall, 0x1p-48, 0x1p48, b)));
    }

    /**
     * Within 0.51 ulp. Products of 12-bit pieces are exact, fused or not, so the remainder is good
     * enough to correct the estimate with. That is left out where it would underflow.
     */
    private static Value closeQuotient(Value x, Value y, Builder b) {
        Value estimate = b.op(Op.FDIV, x, y);
        Value leading = leadingHalf(estimate, b);
        Value minus = b.op(Op.FNEG, leading);
        Value yHigh = leadingHalf(y, b);
        Value rest = b.op(Op.FMULADD, minus, yHigh, x);
        rest = b.op(Op.FMULADD, minus, b.op(Op.FSUB, y, yHigh), rest);
        Value corrected = b.op(Op.FADD, leading, b.op(Op.FDIV, rest, y));
        return b.select(isFrom(b.op(Op.FABS, estimate), 0x1p-96f, b), corrected, estimate);
    }

    private static Value leadingHalf(Value x, Builder b) {
        return b.cast(Op.BITCAST, b.op(Op.AND, b.bitsOf(x), 0xFFFFF000L), x.type());
    }

    private Value root(Inst root, Builder b) {
        Value x = root.operand(0);
        Type type = x.type();
        if (type.bits() == 16) return b.cast(Op.FPTRUNC, floatRoot(toFloat(x, b), b), type);
        if (type.bits() == 32 && root.has(Flags.APPROXIMATE)) return relaxedRoot(x, b);
        return type.bits() == 64 || roundsFloats ? call(b, "__rounded_sqrt", x) : floatRoot(x, b);
    }

    /** One step of Newton's method leaves 1.5 ulp. What is not a normal number stays as it is. */
    private Value relaxedRoot(Value x, Builder b) {
        Value inverse = shader.call(b, Glsl.INVERSE_SQRT, x);
        Value guess = b.op(Op.FMUL, x, inverse);
        Value slope = b.op(Op.FMUL, inverse, Constant.real(x.type(), -0.5));
        Value error = b.op(Op.FMULADD, guess, slope, Constant.real(x.type(), 0.5));
        Value isNormal = isFrom(b.op(Op.FABS, x), Float.MIN_NORMAL, b);
        return b.select(isNormal, b.op(Op.FMULADD, guess, error, guess), x);
    }

    /** Within 0.51 ulp, where Vulkan's own root may be off by over 6. */
    private Value floatRoot(Value x, Builder b) {
        Type type = x.type();
        Value isSmall = below(x, 1, b);
        Value scaled = b.op(Op.FMUL, x, pick(isSmall, 0x1p64, 0x1p-64, b));
        Value inverse = shader.call(b, Glsl.INVERSE_SQRT, scaled);
        Value guess = b.op(Op.FMUL, scaled, inverse);
        // With the root as high + d, rest + d^2 is 2 d times the root. The square of high is exact.
        Value high = leadingHalf(guess, b);
        Value d = b.op(Op.FSUB, guess, high);
        Value rest = b.op(Op.FMULADD, b.op(Op.FNEG, high), high, scaled);
        Value halved = b.op(Op.FMUL, inverse, Constant.real(type, 0.5));
        Value root = b.op(Op.FMULADD, b.op(Op.FMULADD, d, d, rest), halved, high);
        return b.op(
                Op.FMUL,
                ifPositive(scaled, root, b.bitsOf(scaled), b),
                pick(isSmall, 0x1p-32, 0x1p32, b));
    }

    private Value inverseRoot(Value x, Builder b) {
        Value isSmall = below(x, 1, b);
        Value scaled = b.op(Op.FMUL, x, pick(isSmall, 0x1p64, 1, b));
        // Flipping the exponent exchanges zero and infinity.
        Value atEnds = b.op(Op.XOR, b.bitsOf(scaled), 0x7F800000);
        Value inverse = ifPositive(scaled, shader.call(b, Glsl.INVERSE_SQRT, scaled), atEnds, b);
        return exactAtOne(x, b.op(Op.FMUL, inverse, pick(isSmall, 0x1p32, 1, b)), b);
    }

    /** A root's result for an x that is not subnormal. Zeros and +infinity get these bits. */
    private static Value ifPositive(Value x, Value result, Value atEnds, Builder b) {
        Value hasRoot = b.compare(Comparison.FOGE, x, 0);
        Value special = b.select(hasRoot, atEnds, Constant.of(atEnds.type(), 0x7FC00000));
        return b.select(
                isFrom(x, Float.MIN_NORMAL, b), result, b.cast(Op.BITCAST, special, x.type()));
    }

    /** Whether a float is finite and at least a positive limit. */
    private static Value isFrom(Value x, float least, Builder b) {
        int start = Float.floatToRawIntBits(least);
        return b.compare(Comparison.ULT, b.op(Op.SUB, b.bitsOf(x), start), 0x7F800000L - start);
    }

    private static Value below(Value x, double limit, Builder b) {
        return b.compare(Comparison.FOLT, x, Constant.real(x.type(), limit));
    }

    private static Value pick(Value condition, double then, double otherwise, Builder b) {
        Type floats = condition.type().withElement(Type.F32);
        return b.select(condition, Constant.real(floats, then), Constant.real(floats, otherwise));
    }

    private static Value toFloat(Value half, Builder b) {
        return b.cast(Op.FPEXT, half, half.type().withElement(Type.F32));
    }

    /** IR from elsewhere has vectors of any length, so the call is made lane by lane. */
    private Value call(Builder b, String name, Value... operands) {
        callsLibrary = true;
        var results = new ArrayList<Value>();
        for (int lane = 0; lane < operands[0].type().lanes(); lane++) {
            Value[] scalars = operands.clone();
            for (int i = 0; i < scalars.length; i++) scalars[i] = b.lane(scalars[i], lane);
            results.add(ChooseMath.call(b, builtins, name, scalars));
        }
        return b.vector(results);
    }
}
