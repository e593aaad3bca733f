package dev.quern.builtin.family;

import dev.quern.builtin.IrTypes;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.OddRounding;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/** Builds a conversion between numbers, or vectors of them, without branches. */
final class ConversionBuilder {
    private final Builder builder;
    private final boolean saturates;
    private final Rounding rounding;

    ConversionBuilder(Builder builder, boolean saturates, Rounding rounding) {
        this.builder = builder;
        this.saturates = saturates;
        this.rounding = rounding;
        // Intermediate values may be infinite even where the operand and the result are finite.
        builder.setMathFlags(0);
    }

    Value convert(Value x, ScalarType from, ScalarType to) {
        if (from == to) return x;
        if (to.isFloating()) return from.isFloating() ? betweenFloats(x, to) : toFloat(x, from, to);
        if (from.isFloating()) return toInteger(x, to);
        return builder.resize(saturates ? clamp(x, from, to) : x, shaped(x, to), from.isSigned());
    }

    private static Type shaped(Value like, ScalarType scalar) {
        return like.type().withElement(IrTypes.of(scalar));
    }

    /** The bits of an integer type that are not its sign. */
    private static int valueBits(ScalarType integer) {
        return integer.bits() - (integer.isSigned() ? 1 : 0);
    }

    private static long greatest(ScalarType integer) {
        return -1L >>> (Long.SIZE - valueBits(integer));
    }

    private static long least(ScalarType integer) {
        return integer.isSigned() ? ~greatest(integer) : 0;
    }

    private static int precision(Type real) {
        return real.bits() == 16 ? 11 : real.bits() == 32 ? 24 : 53;
    }

    private Value clamp(Value x, ScalarType from, ScalarType to) {
        Value floored = least(from) < least(to) ? builder.op(Op.SMAX, x, least(to)) : x;
        if (valueBits(from) <= valueBits(to)) return floored;
        return builder.op(from.isSigned() ? Op.SMIN : Op.UMIN, floored, greatest(to));
    }

    private Value toInteger(Value real, ScalarType to) {
        // Half cannot hold the bounds of the wider integers.
        Value wide = real.type().bits() == 16 ? betweenFloats(real, ScalarType.FLOAT) : real;
        Value x =
                switch (rounding) {
                    case NEAREST_EVEN -> builder.op(Op.RINT, wide);
                    case UPWARD -> builder.op(Op.CEIL, wide);
                    case DOWNWARD -> builder.op(Op.FLOOR, wide);
                    case DEFAULT, TOWARD_ZERO -> wide;
                };
        return saturates ? saturate(x, to) : truncate(x, to);
    }

    private Value truncate(Value x, ScalarType to) {
        return builder.cast(to.isSigned() ? Op.FPTOSI : Op.FPTOUI, x, shaped(x, to));
    }

    private Value saturate(Value x, ScalarType to) {
        Type type = shaped(x, to);
        Value floored = builder.op(Op.FMAX, x, Constant.real(x.type(), (double) least(to)));
        Value result;
        if (valueBits(to) <= precision(x.type())) {
            Value ceiling = Constant.real(x.type(), (double) greatest(to));
            result = truncate(builder.op(Op.FMIN, floored, ceiling), to);
        } else {
            result =
                    builder.select(
                            reaches(x, valueBits(to)),
                            Constant.of(type, greatest(to)),
                            truncate(floored, to));
        }
        // FMAX has turned NaN into the least integer, which is already right where that is 0.
        if (!to.isSigned()) return result;
        return builder.select(builder.compare(Comparison.FUNO, x, x), Constant.zero(type), result);
    }

    private Value reaches(Value real, int powerOfTwo) {
        return builder.compare(
                Comparison.FOGE, real, Constant.real(real.type(), Math.scalb(1.0, powerOfTwo)));
    }

    private Value toFloat(Value x, ScalarType from, ScalarType to) {
        // Double rounding is harmless in a directed mode. To nearest it is too, since an integer
        // that float has to round overflows half anyway.
        if (to == ScalarType.HALF) return betweenFloats(toFloat(x, from, ScalarType.FLOAT), to);
        Value nearest = builder.cast(from.isSigned() ? Op.SITOFP : Op.UITOFP, x, shaped(x, to));
        if (!rounding.isDirected() || valueBits(from) <= precision(nearest.type())) return nearest;
        Value exact = from.isSigned() ? builder.op(Op.ABS, x) : x;
        Value magnitude = builder.op(Op.FABS, nearest);
        Value back = builder.cast(Op.FPTOUI, magnitude, x.type());
        Value overflows = reaches(magnitude, from.bits());
        Value tooFar = builder.or(overflows, builder.compare(Comparison.UGT, back, exact));
        Value tooNear =
                builder.and(builder.not(overflows), builder.compare(Comparison.ULT, back, exact));
        return redirect(nearest, tooFar, tooNear);
    }

    private Value betweenFloats(Value x, ScalarType to) {
        Type type = shaped(x, to);
        if (to.bits() >= x.type().bits()) return builder.cast(Op.FPEXT, x, type);
        // Few machines narrow double to half in one step.
        Value source =
                x.type().bits() == 64 && to == ScalarType.HALF
                        ? OddRounding.toFloat(builder, x)
                        : x;
        if (source != x && rounding.isDirected()) source = awayFromSubnormals(source);
        if (!rounding.isDirected()) return builder.cast(Op.FPTRUNC, source, type);
        Value nearest =
                builder.cast(Op.FPTRUNC, to == ScalarType.FLOAT ? upToNormal(x) : source, type);
        Value tooNear = compareMagnitudes(Comparison.FOLT, nearest, source);
        if (to == ScalarType.FLOAT)
            tooNear = builder.and(tooNear, builder.not(wasFlushed(nearest, x)));
        return redirect(nearest, compareMagnitudes(Comparison.FOGT, nearest, source), tooNear);
    }

    /**
     * Raises a double that lies between the subnormal and the normal floats. It may have to round
     * to the normal one, which flushing the other would lose.
     */
    private Value upToNormal(Value x) {
        Value magnitude = builder.op(Op.FABS, x);
        Value greatestSubnormal = Constant.real(x.type(), Math.nextDown(Float.MIN_NORMAL));
        Value raised = builder.op(Op.FMAX, magnitude, Constant.real(x.type(), Float.MIN_NORMAL));
        return builder.select(
                builder.compare(Comparison.FOGT, magnitude, greatestSubnormal),
                builder.op(Op.COPYSIGN, raised, x),
                x);
    }

    /** Whether a subnormal result was flushed to zero. It must not then be stepped up. */
    private Value wasFlushed(Value nearest, Value exact) {
        Value least = Constant.real(exact.type(), Float.MIN_VALUE);
        return builder.and(
                builder.compare(Comparison.FOEQ, nearest, 0),
                builder.compare(Comparison.FOGT, builder.op(Op.FABS, exact), least));
    }

    private Value compareMagnitudes(Comparison comparison, Value narrow, Value wide) {
        Value widened = builder.cast(Op.FPEXT, narrow, wide.type());
        return builder.compare(comparison, builder.op(Op.FABS, widened), builder.op(Op.FABS, wide));
    }

    /** Makes a subnormal float normal, since a target may flush it. Both round alike to half. */
    private Value awayFromSubnormals(Value x) {
        Value bits = builder.bitsOf(x);
        Value raised = builder.op(Op.OR, bits, Float.floatToRawIntBits(Float.MIN_NORMAL));
        Value beyondZero = builder.op(Op.SUB, builder.op(Op.AND, bits, Integer.MAX_VALUE), 1);
        Value isSubnormal = builder.compare(Comparison.ULT, beyondZero, 0x7FFFFF);
        return builder.cast(Op.BITCAST, builder.select(isSubnormal, raised, bits), x.type());
    }

    /**
     * Moves the nearest float to its neighbour where it lies on the wrong side of the exact value.
     * Floats of one sign are ordered as their bits, from zero to infinity.
     */
    private Value redirect(Value nearest, Value tooFar, Value tooNear) {
        Value bits = builder.bitsOf(nearest);
        Value moved = builder.sub(bits, oneIf(tooFar, bits));
        if (rounding != Rounding.TOWARD_ZERO) {
            Comparison outward = rounding == Rounding.UPWARD ? Comparison.SGE : Comparison.SLT;
            moved =
                    builder.select(
                            builder.compare(outward, bits, 0),
                            builder.add(bits, oneIf(tooNear, bits)),
                            moved);
        }
        return builder.cast(Op.BITCAST, moved, nearest.type());
    }

    private Value oneIf(Value condition, Value like) {
        return builder.cast(Op.ZEXT, condition, like.type());
    }
}
