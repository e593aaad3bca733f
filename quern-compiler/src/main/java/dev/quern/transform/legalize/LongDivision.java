package dev.quern.transform.legalize;

import dev.quern.analysis.IntRange;
import dev.quern.analysis.Ranges;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * Divides the 64-bit integers of one module with 32-bit divisions. It takes no loop, so lanes stay
 * together and a driver that caps iterations has none to count.
 */
final class LongDivision {
    private static final int WORD = Words.WORD;
    private static final int DIGIT = WORD / 2;
    private static final long DIGIT_MASK = (1L << DIGIT) - 1;

    private @Nullable Function divide;

    /** {@code SDIV} or {@code SREM}, by the unsigned operation. */
    static Value signed(Builder b, Op op, Value x, Value y) {
        Op unsigned = op == Op.SDIV ? Op.UDIV : Op.UREM;
        Value size = b.op(unsigned, magnitude(b, x), magnitude(b, y));
        return withSignOf(b, size, op == Op.SDIV ? b.op(Op.XOR, x, y) : x);
    }

    /** The magnitude, in a form that shows when it is a constant or a word. */
    static Value magnitude(Builder b, Value x) {
        IntRange range = Ranges.of(x);
        if (range.min() == range.max())
            return Constant.of(x.type(), range.min() < 0 ? -range.min() : range.min());
        if (range.min() >= 0) return x;
        if (!SplitLongs.fitsWord(range, true)) return withSignOf(b, x, x);
        return b.resize(b.op(Op.ABS, low(b, x)), x.type(), false);
    }

    /** {@code x}, negated where an integer of any width is negative. */
    static Value withSignOf(Builder b, Value x, Value signed) {
        Value mask = b.resize(b.op(Op.ASHR, signed, signed.type().bits() - 1), x.type(), true);
        return b.sub(b.op(Op.XOR, x, mask), mask);
    }

    /** {@code UDIV} or {@code UREM}. */
    Value unsigned(Builder b, Op op, Value x, Value y) {
        Type type = x.type();
        boolean hasSmallDivisor = SplitLongs.fitsWord(Ranges.of(y), false);
        if (hasSmallDivisor && SplitLongs.fitsWord(Ranges.of(x), false))
            return b.resize(b.op(op, low(b, x), low(b, y)), type, false);
        Constant.Scalar known = Constant.splatOf(y);
        Value quotient = known != null ? byConstant(b, x, known.bits()) : byCalls(b, x, y);
        if (op == Op.UDIV) return quotient;
        Value rest = b.sub(x, b.mul(quotient, y));
        return hasSmallDivisor ? b.resize(low(b, rest), type, false) : rest;
    }

    private static Value low(Builder b, Value x) {
        return b.resize(x, x.type().withElement(Type.I32), false);
    }

    /** A product with the reciprocal, rounded down, is at most 1 too small. */
    private static Value byConstant(Builder b, Value x, long divisor) {
        if (divisor == 0) return x;
        if (Long.bitCount(divisor) == 1)
            return b.op(Op.LSHR, x, Long.numberOfTrailingZeros(divisor));
        Value reciprocal = Constant.of(x.type(), Long.divideUnsigned(-1, divisor));
        Value estimate = IntegerExpansion.upperProduct(b, x, reciprocal, false);
        return corrected(b, estimate, x, Constant.of(x.type(), divisor));
    }

    /** The quotient, from an estimate that is right or 1 too small. */
    private static Value corrected(Builder b, Value estimate, Value x, Value y) {
        Value isShort = b.compare(Comparison.UGE, b.sub(x, b.mul(estimate, y)), y);
        return b.add(estimate, b.cast(Op.ZEXT, isShort, x.type()));
    }

    private Value byCalls(Builder b, Value x, Value y) {
        if (divide == null) divide = define(b.function().module());
        var lanes = new ArrayList<Value>();
        for (int i = 0; i < x.type().lanes(); i++)
            lanes.add(b.call(divide, b.lane(x, i), b.lane(y, i)));
        return b.vector(lanes);
    }

    /** Most 64-bit integers are small, so the function looks for that first. */
    private static Function define(Module module) {
        String name = module.freeName("divide_long");
        Function fn = module.addFunction(name, Type.I64, List.of(Type.I64, Type.I64));
        fn.traits().add(Function.Trait.PURE);
        var b = new Builder(fn.addBlock());
        Block large = fn.addBlock();
        Block done = fn.addBlock();
        Inst quotient = Builder.phi(done, Type.I64);
        Words x = Words.split(b, fn.param(0));
        Words y = Words.split(b, fn.param(1));
        Value isWord = b.compare(Comparison.EQ, y.high(), 0);
        Value isSmall = b.compare(Comparison.EQ, b.or(x.high(), y.high()), 0);
        Value nonzero = b.op(Op.UMAX, y.low(), 1);
        Value first = b.op(Op.UDIV, b.select(isSmall, x.low(), x.high()), nonzero);
        quotient.add(b.resize(first, Type.I64, false), b.block());
        b.branch(isSmall, done, large);
        b.moveToEnd(large);
        Value divisor = new Words(b.select(isWord, nonzero, y.low()), y.high()).join(b);
        quotient.add(ofLarge(b, fn.param(0), divisor, isWord, first), large);
        b.jump(done);
        b.moveToEnd(done);
        b.ret(quotient);
        return fn;
    }

    /**
     * If the divisor {@code isWord}, the quotient's {@code upper} word is known, and what that
     * leaves gives the lower. Otherwise the quotient is a word, and dividing by the divisor's first
     * 32 bits gives it or 1 more (Warren, Hacker's Delight, 9-5).
     */
    private static Value ofLarge(Builder b, Value x, Value y, Value isWord, Value upper) {
        Value zeros = IntegerExpansion.countInWords(b, Op.CTLZ, y);
        Value leading = Words.split(b, b.op(Op.SHL, y, zeros)).high();
        Value taken = new Words(Constant.i32(0), b.mul(upper, low(b, y))).join(b);
        Value scaled = b.op(Op.SHL, b.sub(x, taken), b.op(Op.AND, zeros, WORD - 1));
        Value dividend = b.select(isWord, scaled, b.op(Op.LSHR, x, 1));
        Value word = twoWordsByOne(b, Words.split(b, dividend), leading);
        Value estimate = b.op(Op.LSHR, word, b.op(Op.AND, b.not(low(b, zeros)), WORD - 1));
        Value lesser = b.resize(b.op(Op.USUB_SAT, estimate, 1), Type.I64, false);
        return b.select(isWord, new Words(word, upper).join(b), corrected(b, lesser, x, y));
    }

    /**
     * Knuth's algorithm D, on digits of 16 bits. The divisor has its top bit set and is above the
     * dividend's high word, so each digit is guessed at most 2 too high.
     */
    private static Value twoWordsByOne(Builder b, Words x, Value y) {
        Value head = b.op(Op.LSHR, y, DIGIT);
        Value tail = b.op(Op.AND, y, DIGIT_MASK);
        Value rest = x.high();
        Value quotient = Constant.i32(0);
        for (int place = DIGIT; place >= 0; place -= DIGIT) {
            Value next = b.op(Op.AND, b.op(Op.LSHR, x.low(), place), DIGIT_MASK);
            Value guess = b.op(Op.UDIV, rest, head);
            Value left = b.or(b.op(Op.SHL, b.sub(rest, b.mul(guess, head)), DIGIT), next);
            Value shortfall = b.op(Op.USUB_SAT, b.mul(guess, tail), left);
            Value once = b.cast(Op.ZEXT, b.compare(Comparison.NE, shortfall, 0), Type.I32);
            Value twice = b.cast(Op.ZEXT, b.compare(Comparison.UGT, shortfall, y), Type.I32);
            Value digit = b.sub(b.sub(guess, once), twice);
            rest = b.sub(b.or(b.op(Op.SHL, rest, DIGIT), next), b.mul(digit, y));
            quotient = b.or(b.op(Op.SHL, quotient, DIGIT), digit);
        }
        return quotient;
    }
}
