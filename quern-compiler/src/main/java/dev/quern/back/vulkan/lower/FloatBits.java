package dev.quern.back.vulkan.lower;

import dev.quern.back.vulkan.model.Lanes;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.List;

/**
 * Tests and changes a float through its encoding, where no driver can ignore a sign, an infinity or
 * a NaN, or flush a subnormal number. The head is the part with the sign and the exponent: all the
 * bits, or a double's upper word, so that no 64-bit integer is needed.
 */
final class FloatBits {
    private static final Type WORDS = Type.I32.withLanes(2);

    private final Builder b;
    private final Value x;
    private final Value head;
    private final long sign;
    private final long infinity;

    FloatBits(Builder b, Value x) {
        this.b = b;
        this.x = x;
        head = isDouble() ? word(1) : b.bitsOf(x);
        sign = 1L << (head.type().bits() - 1);
        infinity = isDouble() ? 0x7FF00000 : x.type().bits() == 32 ? 0x7F800000 : 0x7C00;
    }

    private boolean isDouble() {
        return x.type().bits() == 64;
    }

    private Value word(int index) {
        var words = new ArrayList<Value>();
        for (Value lane : Lanes.of(b, x))
            words.add(b.extract(b.cast(Op.BITCAST, lane, WORDS), index));
        return b.vector(words);
    }

    /** An integer that compares with zero and with infinity's head as the magnitude does. */
    private Value magnitude() {
        Value unsigned = b.op(Op.AND, head, sign - 1);
        return isDouble() ? b.or(unsigned, b.op(Op.UMIN, word(0), 1)) : unsigned;
    }

    Value isZero() {
        return b.compare(Comparison.EQ, magnitude(), 0);
    }

    Value isZeroOrSubnormal() {
        return b.compare(Comparison.EQ, b.op(Op.AND, head, infinity), 0);
    }

    Value isFinite() {
        return b.compare(Comparison.NE, b.op(Op.AND, head, infinity), infinity);
    }

    Value isInfinite() {
        return b.compare(Comparison.EQ, magnitude(), infinity);
    }

    Value isNan() {
        return b.compare(Comparison.UGT, magnitude(), infinity);
    }

    Value isNegative() {
        return b.compare(Comparison.SLT, head, 0);
    }

    /** The number, or +0 for either zero. */
    Value withPositiveZero() {
        return withHead(b.select(isZero(), Constant.zero(head.type()), head));
    }

    Value negatedIf(Value condition) {
        Value flip =
                b.select(condition, Constant.of(head.type(), sign), Constant.zero(head.type()));
        return withHead(b.op(Op.XOR, head, flip));
    }

    Value withSignOf(Value y) {
        // Of the ways to write this, lavapipe 22.3 gets the fewest uses of this one wrong.
        Value differing = b.op(Op.XOR, head, new FloatBits(b, y).head);
        return withHead(b.op(Op.XOR, head, b.op(Op.AND, differing, sign)));
    }

    /** The number, or a zero of its sign if it is subnormal. */
    Value flushed() {
        Value isTiny = isZeroOrSubnormal();
        Value zeros = Constant.zero(head.type());
        return join(
                b.select(isTiny, b.op(Op.AND, head, sign), head),
                isDouble() ? b.select(isTiny, zeros, word(0)) : zeros);
    }

    /** NaN where {@code isInvalid}, and elsewhere the product of {@code zero} with the sign. */
    Value signedZeroUnless(Value isInvalid, Constant.Scalar zero) {
        Value signs = b.op(Op.XOR, b.op(Op.AND, head, sign), zero.bits() == 0 ? 0 : sign);
        return nanOr(isInvalid, signs);
    }

    /** NaN where {@code isInvalid}, and elsewhere +0. */
    Value zeroUnless(Value isInvalid) {
        return nanOr(isInvalid, Constant.zero(head.type()));
    }

    private Value nanOr(Value isInvalid, Value heads) {
        Value nan = Constant.of(head.type(), infinity | infinity >> 1);
        return join(b.select(isInvalid, nan, heads), Constant.zero(head.type()));
    }

    private Value withHead(Value heads) {
        return join(heads, isDouble() ? word(0) : heads);
    }

    /** Only a double has a tail. */
    private Value join(Value heads, Value tails) {
        if (!isDouble()) return b.cast(Op.BITCAST, heads, x.type());
        List<Value> uppers = Lanes.of(b, heads);
        List<Value> lowers = Lanes.of(b, tails);
        var words = new ArrayList<Value>();
        for (int i = 0; i < uppers.size(); i++) words.addAll(List.of(lowers.get(i), uppers.get(i)));
        return Lanes.assemble(b, words, x.type());
    }
}
