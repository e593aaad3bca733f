package dev.quern.transform.legalize;

import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/** Float operations in terms of simpler ones. */
public final class FloatExpansion {
    private FloatExpansion() {}

    /** {@code x[0] * x[1] + x[2]}, rounded twice. */
    public static Value unfuse(Builder b, Value... x) {
        return b.op(Op.FADD, b.op(Op.FMUL, x[0], x[1]), x[2]);
    }

    /** A double holds the product exactly, and enough of the sum to round it correctly. */
    static Value halfFma(Builder b, Inst fma) {
        Value[] x = fma.operands();
        for (int i = 0; i < x.length; i++)
            x[i] = b.cast(Op.FPEXT, x[i], fma.type().withElement(Type.F64));
        return b.cast(Op.FPTRUNC, unfuse(b, x), fma.type());
    }

    /** Keeps subnormal numbers, and needs no half arithmetic. */
    public static Value halfToFloat(Builder b, Value half) {
        Type floats = half.type().withElement(Type.F32);
        Value bits = b.resize(b.bitsOf(half), floats.withElement(Type.I32), false);
        Value magnitude = b.op(Op.AND, bits, 0x7FFF);
        Value moved = b.op(Op.SHL, magnitude, 13);
        Value tiny =
                b.op(Op.FMUL, b.cast(Op.UITOFP, magnitude, floats), Constant.real(floats, 0x1p-24));
        Value finite =
                b.select(
                        below(b, magnitude, 0x400), b.bitsOf(tiny), b.op(Op.ADD, moved, 112 << 23));
        Value all = b.select(below(b, magnitude, 0x7C00), finite, b.op(Op.OR, moved, 0x7F800000));
        return b.cast(Op.BITCAST, b.or(all, b.op(Op.SHL, b.op(Op.AND, bits, 0x8000), 16)), floats);
    }

    /** Rounds to the nearest, with ties to even, and needs no half arithmetic. */
    public static Value floatToHalf(Builder b, Value x) {
        Value bits = b.bitsOf(x);
        Value magnitude = b.op(Op.AND, bits, 0x7FFFFFFF);
        Value odd = b.op(Op.AND, b.op(Op.LSHR, magnitude, 13), 1);
        Value normal = b.op(Op.LSHR, b.add(b.op(Op.ADD, magnitude, 0xFFF - (112 << 23)), odd), 13);
        Value steps =
                b.op(Op.RINT, b.op(Op.FMUL, b.op(Op.FABS, x), Constant.real(x.type(), 0x1p24)));
        Value finite =
                b.select(
                        below(b, magnitude, 113 << 23),
                        b.cast(Op.FPTOUI, steps, bits.type()),
                        b.op(Op.UMIN, normal, 0x7C00));
        Value all =
                b.select(below(b, magnitude, 0x7F800001), finite, Constant.of(bits.type(), 0x7E00));
        Value signed = b.or(all, b.op(Op.AND, b.op(Op.LSHR, bits, 16), 0x8000));
        Value half = b.resize(signed, x.type().withElement(Type.I16), false);
        return b.cast(Op.BITCAST, half, x.type().withElement(Type.F16));
    }

    private static Value below(Builder b, Value bits, int limit) {
        return b.compare(Comparison.ULT, bits, limit);
    }
}
