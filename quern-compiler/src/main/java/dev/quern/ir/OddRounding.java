package dev.quern.ir;

/** Rounding to odd, after which a second rounding gives what one rounding would have. */
public final class OddRounding {
    private OddRounding() {}

    /** A double as a float whose last bit is set if anything was lost. */
    public static Value toFloat(Builder b, Value x) {
        Type floats = x.type().withElement(Type.F32);
        Value nearest = b.cast(Op.FPTRUNC, x, floats);
        Value back = b.op(Op.FABS, b.cast(Op.FPEXT, nearest, x.type()));
        Value exact = b.op(Op.FABS, x);
        Value bits = b.bitsOf(nearest);
        Value tooFar = b.cast(Op.ZEXT, b.compare(Comparison.FOGT, back, exact), bits.type());
        Value inexact = b.cast(Op.ZEXT, b.compare(Comparison.FONE, back, exact), bits.type());
        return b.cast(Op.BITCAST, b.or(b.sub(bits, tooFar), inexact), floats);
    }
}
