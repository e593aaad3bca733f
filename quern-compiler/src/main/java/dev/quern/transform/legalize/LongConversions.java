package dev.quern.transform.legalize;

import dev.quern.analysis.Ranges;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/** Conversions between 64-bit integers and floats, by way of words. */
final class LongConversions {
    private static final double WORD_SPAN = 0x1p32;
    private static final int FRACTION_BITS = 23;
    private static final int BIAS = 127;

    private LongConversions() {}

    /** Rounds to the nearest, with ties to even. */
    static Value toReal(Builder b, Value x, Type to, boolean isSigned) {
        Words words = Words.split(b, x);
        if (SplitLongs.fitsWord(Ranges.of(x), isSigned))
            return b.cast(isSigned ? Op.SITOFP : Op.UITOFP, words.low(), to);
        if (to.bits() == Double.SIZE) {
            // Only the sum rounds.
            Value high = b.cast(isSigned ? Op.SITOFP : Op.UITOFP, words.high(), to);
            return b.op(Op.FADD, scaled(b, high, WORD_SPAN), b.cast(Op.UITOFP, words.low(), to));
        }
        Value bits = floatBits(b, isSigned ? b.op(Op.ABS, x) : x);
        if (isSigned) bits = b.or(bits, b.op(Op.AND, words.high(), Integer.MIN_VALUE));
        // What a float cannot hold is far beyond a half's range, so nothing is rounded twice.
        return b.cast(Op.FPTRUNC, b.cast(Op.BITCAST, bits, to.withElement(Type.F32)), to);
    }

    /** The encoding of the float that is nearest to an unsigned integer. */
    private static Value floatBits(Builder b, Value x) {
        Type words = x.type().withElement(Type.I32);
        Value zeros = b.op(Op.CTLZ, b.op(Op.OR, x, 1));
        Words normal = Words.split(b, b.op(Op.SHL, x, zeros));
        Value head = b.or(normal.high(), b.op(Op.UMIN, normal.low(), 1));
        Value kept = b.op(Op.LSHR, head, Byte.SIZE);
        Value lost = b.add(b.op(Op.AND, head, 0xFF), b.op(Op.AND, kept, 1));
        Value rounded = b.add(kept, b.op(Op.LSHR, b.op(Op.ADD, lost, 0x7F), Byte.SIZE));
        // The leading bit adds 1 to the exponent, and so does a carry out of the rounding.
        Value exponent =
                b.sub(Constant.of(words, BIAS + Long.SIZE - 2), b.resize(zeros, words, false));
        Value bits = b.add(b.op(Op.SHL, exponent, FRACTION_BITS), rounded);
        return b.select(b.compare(Comparison.EQ, head, 0), Constant.zero(words), bits);
    }

    /** Rounds toward zero. The two words part the float's bits, so every step is exact. */
    static Value toLong(Builder b, Value x, boolean isSigned) {
        Type words = x.type().withElement(Type.I32);
        if (x.type().bits() == Short.SIZE) {
            Value word = b.cast(Op.FPTOSI, x, words);
            return b.resize(word, words.withElement(Type.I64), true);
        }
        Value size = b.op(Op.FABS, x);
        Value high = b.cast(Op.FPTOUI, scaled(b, size, 1 / WORD_SPAN), words);
        Value rest = b.op(Op.FSUB, size, scaled(b, b.cast(Op.UITOFP, high, x.type()), WORD_SPAN));
        Value whole = new Words(b.cast(Op.FPTOUI, rest, words), high).join(b);
        return isSigned ? LongDivision.withSignOf(b, whole, b.bitsOf(x)) : whole;
    }

    private static Value scaled(Builder b, Value x, double factor) {
        return b.op(Op.FMUL, x, Constant.real(x.type(), factor));
    }
}
