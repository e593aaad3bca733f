package dev.quern.analysis;

import dev.quern.ir.Comparison;
import dev.quern.ir.Op;

/**
 * What is known of an integer: its signed bounds, its unsigned bounds and the bits that it may have
 * set. All three hold at once, and each tightens the others. Arithmetic wraps, as the IR's does.
 *
 * @param min sign-extended from the width, as {@code max} is
 * @param umin zero-extended from the width, as {@code umax} and {@code possibleOnes} are
 */
public record IntRange(int bits, long min, long max, long umin, long umax, long possibleOnes) {
    /** Any integer of this width. */
    public static IntRange any(int bits) {
        long greatest = mask(bits) >>> 1;
        return new IntRange(bits, ~greatest, greatest, 0, mask(bits), mask(bits));
    }

    public static IntRange constant(int bits, long value) {
        long ones = value & mask(bits);
        return new IntRange(bits, signed(bits, ones), signed(bits, ones), ones, ones, ones);
    }

    /** The integers from {@code low} up to {@code high}, each cut to the width. */
    public static IntRange between(int bits, long low, long high) {
        return wrapping(bits, low, high - low, -1);
    }

    /** The integers whose lowest {@code zeros} bits are clear. */
    public static IntRange aligned(int bits, int zeros) {
        return ofUnsigned(bits, 0, -1, zeros >= bits ? 0 : -1L << zeros);
    }

    public boolean isAny() {
        return possibleOnes == mask(bits) && span() == possibleOnes;
    }

    /** How many of the lowest bits are sure to be clear. */
    public int trailingZeros() {
        return Math.min(bits, Long.numberOfTrailingZeros(possibleOnes));
    }

    /** The greatest distance from zero, rounded to a double so that products cannot overflow. */
    public double magnitude() {
        return Math.max(-(double) min, (double) max);
    }

    /** The result of an arithmetic operation. One that takes a single operand ignores {@code y}. */
    public IntRange apply(Op op, IntRange y) {
        long either = possibleOnes | y.possibleOnes;
        return switch (op) {
            case ADD -> plus(y);
            case SUB -> plus(y.negated());
            case MUL -> times(y);
            // This is well within a pointer's reach, so the guard leaves the product alone.
            case SCALE -> magnitude() * y.magnitude() < 0x1p40 ? times(y) : any(bits);
            case SDIV -> signedQuotient(y);
            case UDIV -> ofUnsigned(bits, quotient(umin, y.umax), quotient(umax, y.umin), -1);
            case SREM -> {
                long limit = Math.max(~y.min, Math.max(y.max, 1) - 1);
                yield between(bits, Math.clamp(min, -limit, 0), Math.clamp(max, 0, limit));
            }
            case UREM -> ofUnsigned(bits, 0, lesser(umax, greater(y.umax, 1) - 1), -1);
            case SHL, LSHR, ASHR -> isBelow(y.umax, bits) ? shifted(op, y.umin, y.umax) : any(bits);
            case AND -> ofUnsigned(bits, 0, lesser(umax, y.umax), possibleOnes & y.possibleOnes);
            case OR -> ofUnsigned(bits, greater(umin, y.umin), -1, either);
            case XOR -> y.umin == mask(bits) ? y.plus(negated()) : ofUnsigned(bits, 0, -1, either);
            case SMIN -> union(y).where(Comparison.SLE, this).where(Comparison.SLE, y);
            case SMAX -> union(y).where(Comparison.SGE, this).where(Comparison.SGE, y);
            case UMIN -> union(y).where(Comparison.ULE, this).where(Comparison.ULE, y);
            case UMAX -> union(y).where(Comparison.UGE, this).where(Comparison.UGE, y);
            case ABS -> min >= 0 ? this : ofUnsigned(bits, 0, greater(-min, Math.max(max, 0)), -1);
            case CTLZ, CTTZ, CTPOP -> between(bits, 0, bits);
            default -> any(bits);
        };
    }

    /** The result of a cast to an integer of width {@code to}. */
    public IntRange cast(Op op, int to) {
        return switch (op) {
            case TRUNC -> wrapping(to, start(), span(), possibleOnes);
            case ZEXT -> ofUnsigned(to, umin, umax, possibleOnes);
            case SEXT -> of(to, min, max, 0, -1, signed(bits, possibleOnes));
            default -> any(to);
        };
    }

    public IntRange union(IntRange y) {
        long ones = possibleOnes | y.possibleOnes;
        long low = Math.min(min, y.min);
        return of(
                bits, low, Math.max(max, y.max), lesser(umin, y.umin), greater(umax, y.umax), ones);
    }

    /** The part of this range that can stand in a relation to some integer of {@code y}. */
    public IntRange where(Comparison relation, IntRange y) {
        long low = min;
        long high = max;
        long ulow = umin;
        long uhigh = umax;
        switch (relation) {
            case SLT, SLE -> high = Math.min(max, y.max - (relation == Comparison.SLT ? 1 : 0));
            case SGT, SGE -> low = Math.max(min, y.min + (relation == Comparison.SGT ? 1 : 0));
            case ULT, ULE -> uhigh = lesser(umax, y.umax - (relation == Comparison.ULT ? 1 : 0));
            case UGT, UGE -> ulow = greater(umin, y.umin + (relation == Comparison.UGT ? 1 : 0));
            case EQ -> {
                long ones = possibleOnes & y.possibleOnes;
                low = Math.max(min, y.min);
                high = Math.min(max, y.max);
                return of(bits, low, high, greater(umin, y.umin), lesser(umax, y.umax), ones);
            }
            default -> {
                if (y.min != y.max) return this;
                if (min == y.min) low++;
                if (max == y.min) high--;
                if (umin == y.umin) ulow++;
                if (umax == y.umin) uhigh--;
            }
        }
        return of(bits, low, high, ulow, uhigh, possibleOnes);
    }

    IntRange plus(IntRange y) {
        long span = span() + y.span();
        long either = possibleOnes | y.possibleOnes;
        // A carry can set any bit above the lowest.
        return wrapping(
                bits, start() + y.start(), isBelow(span, span()) ? -1 : span, either | -either);
    }

    IntRange negated() {
        return wrapping(bits, -start() - span(), span(), possibleOnes | -possibleOnes);
    }

    IntRange times(IntRange y) {
        IntRange aligned = aligned(bits, trailingZeros() + y.trailingZeros());
        if (reach() * y.reach() >= 0x1p62) return aligned;
        long a = start() * y.start();
        long b = start() * (y.start() + y.span());
        long c = (start() + span()) * y.start();
        long d = (start() + span()) * (y.start() + y.span());
        long low = Math.min(Math.min(a, b), Math.min(c, d));
        long high = Math.max(Math.max(a, b), Math.max(c, d));
        return wrapping(bits, low, high - low, aligned.possibleOnes);
    }

    private IntRange signedQuotient(IntRange y) {
        if (y.min < 0) {
            long limit = Math.max(-min, max);
            return min == any(bits).min ? any(bits) : between(bits, -limit, limit);
        }
        long least = Math.max(1, y.min);
        long most = Math.max(1, y.max);
        return between(bits, Math.min(min / least, min / most), Math.max(max / least, max / most));
    }

    private IntRange shifted(Op op, long least, long most) {
        long ones = least == most ? possibleOnes : -1;
        if (op == Op.LSHR) return ofUnsigned(bits, umin >>> most, umax >>> least, ones >>> least);
        if (op == Op.ASHR) {
            long low = Math.min(min >> least, min >> most);
            return of(
                    bits,
                    low,
                    Math.max(max >> least, max >> most),
                    0,
                    -1,
                    signed(bits, ones) >> least);
        }
        IntRange product = times(ofUnsigned(bits, 1L << least, 1L << most, -1L << least));
        return product.where(Comparison.EQ, ofUnsigned(bits, 0, -1, ones << least));
    }

    /** Where the shorter of the signed and the unsigned interval starts. */
    private long start() {
        return isBelow(umax - umin, max - min) ? umin : min;
    }

    /** The unsigned distance from {@link #start} to the end of that interval. */
    private long span() {
        return lesser(umax - umin, max - min);
    }

    /** A bound on the magnitude of both ends of that interval. */
    private double reach() {
        return Math.abs((double) start()) + (span() < 0 ? 0x1p64 : (double) span());
    }

    /** The integers from {@code start} to {@code span} above it, modulo 2^bits. */
    private static IntRange wrapping(int bits, long start, long span, long ones) {
        if (!isBelow(span, mask(bits))) return ofUnsigned(bits, 0, -1, ones);
        long low = start & mask(bits);
        long high = (start + span) & mask(bits);
        if (signed(bits, low) > signed(bits, high))
            return isBelow(high, low)
                    ? ofUnsigned(bits, 0, -1, ones)
                    : ofUnsigned(bits, low, high, ones);
        return of(bits, signed(bits, low), signed(bits, high), 0, -1, ones);
    }

    private static IntRange ofUnsigned(int bits, long umin, long umax, long ones) {
        return of(bits, ~(mask(bits) >>> 1), Long.MAX_VALUE, umin, umax, ones);
    }

    /** Tightens each fact by the others. Facts that conflict, as in dead code, give any integer. */
    private static IntRange of(int bits, long min, long max, long umin, long umax, long ones) {
        ones &= mask(bits);
        long alignment = -Long.lowestOneBit(ones);
        umax = lesser(umax, ones) & alignment;
        max = Math.min(max, ones & (mask(bits) >>> 1)) & alignment;
        // An interval within one sign is the same interval in the other order.
        if (signed(bits, umin) <= signed(bits, umax)) {
            min = Math.max(min, signed(bits, umin));
            max = Math.min(max, signed(bits, umax));
        }
        if (min >= 0 || max < 0) {
            umin = greater(umin, min & mask(bits));
            umax = lesser(umax, max & mask(bits));
        }
        if (min > max || isBelow(umax, umin)) return any(bits);
        ones &= umax == 0 ? 0 : -1L >>> Long.numberOfLeadingZeros(umax);
        return new IntRange(bits, min, max, umin, umax, ones);
    }

    /** Dividing by zero is dividing by one. */
    private static long quotient(long dividend, long divisor) {
        return Long.divideUnsigned(dividend, greater(divisor, 1));
    }

    private static long mask(int bits) {
        return -1L >>> -bits;
    }

    private static long signed(int bits, long value) {
        return value << -bits >> -bits;
    }

    // These three compare without a sign.
    static boolean isBelow(long a, long b) {
        return a + Long.MIN_VALUE < b + Long.MIN_VALUE;
    }

    private static long lesser(long a, long b) {
        return isBelow(a, b) ? a : b;
    }

    private static long greater(long a, long b) {
        return isBelow(a, b) ? b : a;
    }
}
