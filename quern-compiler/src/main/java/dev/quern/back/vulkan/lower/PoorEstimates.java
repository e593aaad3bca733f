package dev.quern.back.vulkan.lower;

import dev.quern.back.vulkan.model.Glsl;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/**
 * The worst results that Vulkan's precision tables allow. Each is the true value, found in double,
 * moved to the last float within its tolerance. A hash of the value picks the side. Doubles get a
 * float's precision, which is all that they are promised.
 */
final class PoorEstimates {
    /** Stands for a result that is undefined. */
    private static final double NONSENSE = 42;

    private static final double LN2 = Math.log(2);

    private final Shader shader;
    private final Builder b;

    PoorEstimates(Shader shader, Builder b) {
        this.shader = shader;
        this.b = b;
    }

    /** A product with the reciprocal, flushed, for some operands and all divisors out of range. */
    Value quotient(Value dividend, Value divisor) {
        Value x = toFloat(dividend);
        Value y = toFloat(divisor);
        Value exact = b.op(Op.FDIV, wide(x), wide(y));
        Value inverse = new FloatBits(b, b.op(Op.FDIV, number(y, 1), y)).flushed();
        Value multiplies = b.or(new FloatBits(b, inverse).isZero(), hashBit(exact, 62));
        Value result =
                b.select(multiplies, b.op(Op.FMUL, x, inverse), off(exact, ulps(exact, 2.5)));
        return like(dividend, result);
    }

    /** Replaces the result of an instruction of {@code GLSL.std.450}. */
    Value extended(Glsl instruction, Inst call) {
        return like(call, estimate(instruction, call, toFloat(call.operand(0))));
    }

    private Value estimate(Glsl instruction, Inst call, Value x) {
        return switch (instruction) {
            case SQRT -> root(x);
            case INVERSE_SQRT -> inverseRoot(x);
            case EXP -> exponential(x, 1);
            case EXP2 -> exponential(x, LN2);
            case LOG -> logarithm(x, 1);
            case LOG2 -> logarithm(x, LN2);
            case POW ->
                    exponential(b.op(Op.FMUL, toFloat(call.operand(1)), logarithm(x, LN2)), LN2);
            case SIN, COS -> circular(instruction, x);
            case TAN -> quotient(circular(Glsl.SIN, x), circular(Glsl.COS, x));
            case FLOOR, CEIL, TRUNC, ROUND_EVEN ->
                    nonsenseIf(
                            b.not(new FloatBits(b, x).isFinite()),
                            new FloatBits(b, toFloat(call)).withPositiveZero());
            default -> throw new IllegalStateException("cannot degrade " + instruction);
        };
    }

    private Value root(Value x) {
        Value root = quotient(number(x, 1), inverseRoot(x));
        return b.select(new FloatBits(b, x).isZero(), number(x, 0), root);
    }

    private Value inverseRoot(Value x) {
        Value exact = b.op(Op.FDIV, number(wide(x), 1), b.op(Op.SQRT, wide(x)));
        var bits = new FloatBits(b, x);
        Value isUndefined = b.or(b.or(bits.isNegative(), bits.isZero()), b.not(bits.isFinite()));
        return nonsenseIf(isUndefined, off(exact, ulps(exact, 2)));
    }

    private Value exponential(Value x, double logOfBase) {
        Value exact = exp(times(wide(x), logOfBase));
        Value count = b.op(Op.FADD, times(b.op(Op.FABS, wide(x)), 2), number(exact, 3));
        return off(exact, b.op(Op.FMUL, ulps(exact, 1), count));
    }

    /** The series at x / 1024, squared ten times. */
    private Value exp(Value x) {
        Value t = times(b.op(Op.FMIN, b.op(Op.FMAX, x, number(x, -128)), number(x, 128)), 0x1p-10);
        Value sum = number(x, 1);
        for (int n = 9; n > 0; n--)
            sum = b.op(Op.FADD, b.op(Op.FMUL, times(t, 1.0 / n), sum), number(x, 1));
        for (int i = 0; i < 10; i++) sum = b.op(Op.FMUL, sum, sum);
        return sum;
    }

    /** A step of Newton's method makes the driver's logarithm precise. */
    private Value logarithm(Value x, double logOfBase) {
        Value rough = shader.call(b, Glsl.LOG, x);
        Value ratio = b.op(Op.FMUL, wide(x), exp(b.op(Op.FNEG, wide(rough))));
        Value precise = b.op(Op.FADD, wide(rough), b.op(Op.FSUB, ratio, number(ratio, 1)));
        Value exact = times(precise, 1 / logOfBase);
        Value isNearOne =
                b.and(
                        b.compare(Comparison.FOGE, x, number(x, 0.5)),
                        b.compare(Comparison.FOLE, x, number(x, 2)));
        Value tolerance = b.select(isNearOne, number(exact, 0x1p-21), ulps(exact, 3));
        return b.select(new FloatBits(b, rough).isFinite(), off(exact, tolerance), rough);
    }

    /** The tolerance leaves room for the error of the driver's own sine or cosine. */
    private Value circular(Glsl function, Value x) {
        Value close = wide(shader.call(b, function, x));
        return off(close, number(close, 0x1p-11 - 0x1p-20));
    }

    /**
     * {@code count} ulps of a float near the value. A power of two gets the smaller ulp below it.
     */
    private Value ulps(Value exact, double count) {
        Value exponent = b.op(Op.AND, b.op(Op.SUB, b.bitsOf(exact), 1), 0x7FFL << 52);
        return times(b.cast(Op.BITCAST, exponent, exact.type()), count * 0x1p-23);
    }

    /** The float at one end of the tolerance, but the nearest if that is not a normal number. */
    private Value off(Value exact, Value tolerance) {
        // The margin is for the error of the doubles.
        Value reach = times(tolerance, 1 - 0x1p-16);
        Value end = b.op(Op.FADD, exact, b.select(hashBit(exact, 63), reach, b.op(Op.FNEG, reach)));
        Value bits = b.bitsOf(toFloat(end));
        Value error = b.op(Op.FSUB, wide(toFloat(end)), exact);
        Value isOutward = b.compare(Comparison.FOGT, b.op(Op.FMUL, error, end), 0);
        Value step = b.select(isOutward, Constant.of(bits.type(), -1), Constant.of(bits.type(), 1));
        Value isTooFar = b.compare(Comparison.FOGT, b.op(Op.FABS, error), reach);
        Value nearest = toFloat(exact);
        Value moved =
                b.cast(Op.BITCAST, b.select(isTooFar, b.add(bits, step), bits), nearest.type());
        var kind = new FloatBits(b, nearest);
        return b.select(b.and(kind.isFinite(), b.not(kind.isZeroOrSubnormal())), moved, nearest);
    }

    private Value hashBit(Value exact, int bit) {
        Value bits = b.bitsOf(exact);
        Value hash = b.op(Op.MUL, b.op(Op.XOR, bits, b.op(Op.LSHR, bits, 32)), 0x9E3779B97F4A7C15L);
        return b.compare(Comparison.NE, b.op(Op.AND, hash, 1L << bit), 0);
    }

    private Value nonsenseIf(Value isUndefined, Value result) {
        return b.select(isUndefined, number(result, NONSENSE), result);
    }

    private Value times(Value x, double factor) {
        return b.op(Op.FMUL, x, number(x, factor));
    }

    private static Constant number(Value like, double value) {
        return Constant.real(like.type(), value);
    }

    private Value wide(Value x) {
        return resize(x, Type.F64);
    }

    private Value toFloat(Value x) {
        return resize(x, Type.F32);
    }

    private Value like(Value model, Value x) {
        return resize(x, model.type().element());
    }

    private Value resize(Value x, Type element) {
        Op op = element.bits() > x.type().bits() ? Op.FPEXT : Op.FPTRUNC;
        return b.cast(op, x, x.type().withElement(element));
    }
}
