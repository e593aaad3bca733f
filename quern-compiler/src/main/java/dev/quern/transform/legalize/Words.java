package dev.quern.transform.legalize;

import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;

/** A 64-bit integer as two 32-bit words, or a vector of them as two vectors of words. */
record Words(Value low, Value high) {
    static final int WORD = Integer.SIZE;

    /** Whether this is a 64-bit integer or a vector of them. */
    static boolean isLong(Type type) {
        return type.isInteger() && type.bits() == Long.SIZE;
    }

    static Words of(Constant constant) {
        Type words = constant.type().withElement(Type.I32);
        var low = new long[words.lanes()];
        var high = new long[words.lanes()];
        for (int i = 0; i < low.length; i++) {
            low[i] = Constant.bitsOf(constant, i);
            high[i] = low[i] >>> WORD;
        }
        return new Words(Constant.ofLanes(words, low), Constant.ofLanes(words, high));
    }

    /** An integer of at most 32 bits, extended. */
    static Words extend(Builder b, Value x, boolean isSigned) {
        Value low = b.resize(x, x.type().withElement(Type.I32), isSigned);
        return new Words(low, fill(b, low, isSigned));
    }

    /** The bits that lie above a word. */
    private static Value fill(Builder b, Value word, boolean isSigned) {
        return isSigned ? b.op(Op.ASHR, word, WORD - 1) : Constant.zero(word.type());
    }

    /** Takes apart a vector that has the words in their order in memory. */
    static Words unpack(Builder b, Value packed) {
        var low = new ArrayList<Value>();
        var high = new ArrayList<Value>();
        for (int i = 0; i < packed.type().lanes(); i++)
            (i % 2 == 0 ? low : high).add(b.lane(packed, i));
        return new Words(b.vector(low), b.vector(high));
    }

    Value pack(Builder b) {
        var words = new ArrayList<Value>();
        for (int i = 0; i < low.type().lanes(); i++) {
            words.add(b.lane(low, i));
            words.add(b.lane(high, i));
        }
        return b.vector(words);
    }

    Words plus(Builder b, Words y) {
        Value sum = b.add(low, y.low);
        return new Words(sum, b.add(b.add(high, y.high), isBelow(b, sum, low)));
    }

    Words minus(Builder b, Words y) {
        return new Words(b.sub(low, y.low), b.sub(b.sub(high, y.high), isBelow(b, low, y.low)));
    }

    private static Value isBelow(Builder b, Value x, Value y) {
        return b.cast(Op.ZEXT, b.compare(Comparison.ULT, x, y), x.type());
    }

    /** The high words decide unless they are equal. */
    Value compare(Builder b, Comparison relation, Words y) {
        Value lows = b.compare(relation.unsigned(), low, y.low);
        Value highs = b.compare(relation, high, y.high);
        if (relation == Comparison.EQ) return b.and(lows, highs);
        if (relation == Comparison.NE) return b.or(lows, highs);
        return b.select(b.compare(Comparison.EQ, high, y.high), lows, highs);
    }

    /** The upper half of {@code this:lower}, shifted left by a word modulo 64. */
    Words shiftLeft(Builder b, Words lower, Value count) {
        Value isFar = passesWord(b, count);
        Value top = b.select(isFar, low, high);
        Value middle = b.select(isFar, lower.high, low);
        Value bottom = b.select(isFar, lower.low, lower.high);
        return new Words(
                IntegerExpansion.funnelShift(b, middle, bottom, count),
                IntegerExpansion.funnelShift(b, top, middle, count));
    }

    Words shiftRight(Builder b, Value count, boolean isSigned) {
        Value isFar = passesWord(b, count);
        Value top = b.select(isFar, fill(b, high, isSigned), high);
        Value bottom = b.select(isFar, high, low);
        Value by = b.op(Op.AND, count, WORD - 1);
        // Two shifts, so that neither is by a whole word.
        Value fallen = b.op(Op.SHL, b.op(Op.SHL, top, 1), b.op(Op.XOR, by, WORD - 1));
        return new Words(
                b.or(fallen, b.op(Op.LSHR, bottom, by)),
                b.op(isSigned ? Op.ASHR : Op.LSHR, top, by));
    }

    private static Value passesWord(Builder b, Value count) {
        return b.compare(Comparison.NE, b.op(Op.AND, count, WORD), 0);
    }

    /** The words of a 64-bit integer that is still whole. */
    static Words split(Builder b, Value x) {
        Type words = x.type().withElement(Type.I32);
        return new Words(b.resize(x, words, false), b.resize(b.op(Op.LSHR, x, WORD), words, false));
    }

    /** The whole 64-bit integer. */
    Value join(Builder b) {
        Type longs = low.type().withElement(Type.I64);
        return b.or(b.op(Op.SHL, b.resize(high, longs, false), WORD), b.resize(low, longs, false));
    }
}
