package dev.quern.eval;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.ir.Comparison;
import dev.quern.ir.Op;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

import org.junit.jupiter.api.Test;

import java.math.BigDecimal;
import java.math.BigInteger;

class ArithmeticTest {
    private static final long HALF_INFINITY = 0x7C00;

    @Property(seed = "1", tries = 3000)
    void integersAgreeWithExactArithmetic(
            @ForAll @IntRange(min = 1, max = 64) int bits,
            @ForAll long first,
            @ForAll long second) {
        long a = first & Arithmetic.mask(bits);
        long b = second & Arithmetic.mask(bits);
        BigInteger x = BigInteger.valueOf(Arithmetic.signed(bits, a));
        BigInteger y = BigInteger.valueOf(Arithmetic.signed(bits, b));
        BigInteger u = unsigned(a);
        BigInteger v = unsigned(b);
        BigInteger most = BigInteger.ONE.shiftLeft(bits - 1).subtract(BigInteger.ONE);
        check(x.multiply(y), Op.MUL, bits, a, b);
        check(b == 0 ? x : x.divide(y), Op.SDIV, bits, a, b);
        check(b == 0 ? BigInteger.ZERO : x.remainder(y), Op.SREM, bits, a, b);
        check(b == 0 ? u : u.divide(v), Op.UDIV, bits, a, b);
        check(x.add(y).min(most).max(most.not()), Op.SADD_SAT, bits, a, b);
        check(x.subtract(y).min(most).max(most.not()), Op.SSUB_SAT, bits, a, b);
        check(u.add(v).min(unsigned(Arithmetic.mask(bits))), Op.UADD_SAT, bits, a, b);
        check(u.subtract(v).max(BigInteger.ZERO), Op.USUB_SAT, bits, a, b);
        check(BigInteger.valueOf((long) bits - u.bitLength()), Op.CTLZ, bits, a, b);
        check(u.shiftLeft(bits).or(v).shiftLeft(5 % bits).shiftRight(bits), Op.FSHL, bits, a, b);
        assertEquals(u.compareTo(v) < 0, Arithmetic.compare(Comparison.ULT, bits, a, b));
        assertEquals(x.compareTo(y) < 0, Arithmetic.compare(Comparison.SLT, bits, a, b));
    }

    private static void check(BigInteger exact, Op op, int bits, long a, long b) {
        long expected = exact.longValue() & Arithmetic.mask(bits);
        assertEquals(expected, Arithmetic.apply(op, bits, a, b, 5), op.name());
    }

    private static BigInteger unsigned(long bits) {
        return new BigInteger(Long.toUnsignedString(bits));
    }

    @Property(seed = "1", tries = 3000)
    void halfFmaIsRoundedOnce(
            @ForAll @IntRange(max = 0x5BFF) int a,
            @ForAll @IntRange(max = 0x57FF) int b,
            @ForAll @IntRange(max = 0x77FF) int c) {
        BigDecimal exact = half(a).multiply(half(b)).add(half(c));
        long result = Arithmetic.apply(Op.FMA, 16, a, b, c);
        for (long neighbour : new long[] {result - 1, result + 1}) {
            if (neighbour < 0 || neighbour >= HALF_INFINITY) continue;
            int order =
                    half(result)
                            .subtract(exact)
                            .abs()
                            .compareTo(half(neighbour).subtract(exact).abs());
            assertTrue(order < 0 || (order == 0 && result % 2 == 0));
        }
    }

    private static BigDecimal half(long bits) {
        return new BigDecimal(Arithmetic.toReal(16, bits));
    }

    @Test
    void conversionsAreRoundedOnce() {
        // Each is just above a tie, by a bit that an intermediate rounding would drop.
        assertEquals(0x5D800001, Arithmetic.cast(Op.SITOFP, 64, 32, 0x1000001000000001L));
        assertEquals(0x5F000001, Arithmetic.cast(Op.UITOFP, 64, 32, 0x8000008000000001L));
        long aboveTie = Double.doubleToLongBits(1 + 0x1p-11 + 0x1p-40);
        assertEquals(0x3C01, Arithmetic.cast(Op.FPTRUNC, 64, 16, aboveTie));
        assertEquals(HALF_INFINITY, Arithmetic.cast(Op.UITOFP, 64, 16, -1));
        assertEquals(0xC000000000000000L, Arithmetic.cast(Op.FPTOUI, 32, 64, 0x5F400000));
    }

    @Test
    void nanIsUnorderedAndLosesToANumber() {
        long nan = 0x7FC00000;
        long one = 0x3F800000;
        assertFalse(Arithmetic.compare(Comparison.FONE, 32, nan, one));
        assertTrue(Arithmetic.compare(Comparison.FUEQ, 32, nan, one));
        assertEquals(one, Arithmetic.apply(Op.FMIN, 32, nan, one, 0));
        assertEquals(one, Arithmetic.apply(Op.FMAX, 32, one, nan, 0));
    }
}
