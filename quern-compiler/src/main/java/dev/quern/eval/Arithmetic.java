package dev.quern.eval;

import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;

/**
 * Scalar operations on bit patterns. Every operand and result is zero-extended from its width, as
 * in {@link Constant.Scalar}.
 */
public final class Arithmetic {
    private Arithmetic() {}

    /**
     * Computes an operation of kind {@code ARITHMETIC}. Operands that it does not take are ignored.
     * {@code FMULADD} is fused.
     */
    public static long apply(Op op, int bits, long a, long b, long c) {
        return switch (op) {
            case FNEG -> a ^ signBit(bits);
            case FABS -> a & ~signBit(bits);
            case COPYSIGN -> (a & ~signBit(bits)) | (b & signBit(bits));
            case FMA, FMULADD -> fma(bits, a, b, c);
            case FADD, FSUB, FMUL, FDIV, SQRT, FLOOR, CEIL, FTRUNC, RINT, FMIN, FMAX ->
                    // A double has over twice a float's digits, so rounding twice does no harm.
                    fromReal(bits, real(op, toReal(bits, a), toReal(bits, b)));
            default -> integer(op, bits, a, b, c) & mask(bits);
        };
    }

    /** Computes {@code FMULADD} for a target with or without a fused fma. */
    public static long multiplyAdd(int bits, long a, long b, long c, boolean fused) {
        if (fused) return fma(bits, a, b, c);
        return apply(Op.FADD, bits, apply(Op.FMUL, bits, a, b, 0), c, 0);
    }

    /** Tests a relation between two integers or floats of the given width. */
    public static boolean compare(Comparison comparison, int bits, long a, long b) {
        return switch (comparison) {
            case EQ -> a == b;
            case NE -> a != b;
            case SLT -> signed(bits, a) < signed(bits, b);
            case SLE -> signed(bits, a) <= signed(bits, b);
            case SGT -> signed(bits, a) > signed(bits, b);
            case SGE -> signed(bits, a) >= signed(bits, b);
            case ULT -> Long.compareUnsigned(a, b) < 0;
            case ULE -> Long.compareUnsigned(a, b) <= 0;
            case UGT -> Long.compareUnsigned(a, b) > 0;
            case UGE -> Long.compareUnsigned(a, b) >= 0;
            default -> compareReals(comparison, toReal(bits, a), toReal(bits, b));
        };
    }

    /** Computes an operation of kind {@code CAST} between scalars of the given widths. */
    public static long cast(Op op, int fromBits, int toBits, long a) {
        return switch (op) {
            case TRUNC, ZEXT, PTRTOINT, INTTOPTR, BITCAST, ADDRSPACECAST -> a & mask(toBits);
            case SEXT -> signed(fromBits, a) & mask(toBits);
            case FPTRUNC, FPEXT -> fromReal(toBits, toReal(fromBits, a));
            case FPTOSI -> (long) toReal(fromBits, a) & mask(toBits);
            case FPTOUI -> toUnsigned(toReal(fromBits, a)) & mask(toBits);
            case SITOFP -> fromSigned(toBits, signed(fromBits, a));
            case UITOFP -> fromUnsigned(toBits, a);
            default -> throw new IllegalArgumentException(op + " is not a cast");
        };
    }

    /** The low {@code bits} bits, for a width of 1 to 64. */
    public static long mask(int bits) {
        return -1L >>> (64 - bits);
    }

    /** The integer of the given width, sign-extended. */
    public static long signed(int bits, long a) {
        return a << (64 - bits) >> (64 - bits);
    }

    /** The half, float or double with these bits, widened exactly. */
    public static double toReal(int bits, long a) {
        return switch (bits) {
            case 16 -> Float.float16ToFloat((short) a);
            case 32 -> Float.intBitsToFloat((int) a);
            default -> Double.longBitsToDouble(a);
        };
    }

    /** The bits of the half, float or double nearest to {@code value}. */
    public static long fromReal(int bits, double value) {
        return switch (bits) {
            case 16 -> Short.toUnsignedLong(Constant.halfBits(value));
            case 32 -> Integer.toUnsignedLong(Float.floatToRawIntBits((float) value));
            default -> Double.doubleToRawLongBits(value);
        };
    }

    private static long signBit(int bits) {
        return 1L << (bits - 1);
    }

    private static long integer(Op op, int bits, long a, long b, long c) {
        long x = signed(bits, a);
        long y = signed(bits, b);
        return switch (op) {
            case ADD -> a + b;
            case SUB -> a - b;
            case MUL -> a * b;
            case SCALE -> Pointers.scale(a, b);
            // MIN / -1 wraps to MIN, which is what dividing by 1 gives.
            case SDIV -> b == 0 ? a : x / y;
            case UDIV -> b == 0 ? a : Long.divideUnsigned(a, b);
            case SREM -> b == 0 ? 0 : x % y;
            case UREM -> b == 0 ? 0 : Long.remainderUnsigned(a, b);
            case SHL -> a << b;
            case LSHR -> a >>> b;
            case ASHR -> x >> b;
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case SMIN -> Math.min(x, y);
            case SMAX -> Math.max(x, y);
            case UMIN -> Long.compareUnsigned(a, b) < 0 ? a : b;
            case UMAX -> Long.compareUnsigned(a, b) > 0 ? a : b;
            case SADD_SAT -> saturate(bits, x, a + b, (x < 0) == (y < 0));
            case SSUB_SAT -> saturate(bits, x, a - b, (x < 0) != (y < 0));
            case UADD_SAT -> Long.compareUnsigned((a + b) & mask(bits), a) < 0 ? -1 : a + b;
            case USUB_SAT -> Long.compareUnsigned(a, b) < 0 ? 0 : a - b;
            case ABS -> x < 0 ? -x : x;
            case CTLZ -> Long.numberOfLeadingZeros(a) - (64L - bits);
            case CTTZ -> Math.min(Long.numberOfTrailingZeros(a), bits);
            case CTPOP -> Long.bitCount(a);
            case FSHL -> funnelShift(bits, a, b, Long.remainderUnsigned(c, bits));
            default -> throw new IllegalArgumentException(op + " is not arithmetic");
        };
    }

    /** A sum that moves {@code x} away from zero has overflowed if its sign differs from x's. */
    private static long saturate(int bits, long x, long wrapped, boolean movesOutward) {
        boolean overflowed = movesOutward && (signed(bits, wrapped) < 0) != (x < 0);
        if (!overflowed) return wrapped;
        return x < 0 ? signBit(bits) : signBit(bits) - 1;
    }

    private static long funnelShift(int bits, long high, long low, long count) {
        return count == 0 ? high : (high << count) | (low >>> (bits - count));
    }

    private static double real(Op op, double x, double y) {
        return switch (op) {
            case FADD -> x + y;
            case FSUB -> x - y;
            case FMUL -> x * y;
            case FDIV -> x / y;
            case SQRT -> Math.sqrt(x);
            case FLOOR -> Math.floor(x);
            case CEIL -> Math.ceil(x);
            case FTRUNC -> x < 0 ? Math.ceil(x) : Math.floor(x);
            case RINT -> Math.rint(x);
            case FMIN -> Double.isNaN(x) ? y : Double.isNaN(y) ? x : Math.min(x, y);
            case FMAX -> Double.isNaN(x) ? y : Double.isNaN(y) ? x : Math.max(x, y);
            default -> throw new IllegalArgumentException(op + " is not float arithmetic");
        };
    }

    private static long fma(int bits, long a, long b, long c) {
        if (bits == 32) {
            float x = Float.intBitsToFloat((int) a);
            float y = Float.intBitsToFloat((int) b);
            return fromReal(32, Math.fma(x, y, Float.intBitsToFloat((int) c)));
        }
        // For halves, the double is exact whenever the result is near a tie.
        return fromReal(bits, Math.fma(toReal(bits, a), toReal(bits, b), toReal(bits, c)));
    }

    private static boolean compareReals(Comparison comparison, double x, double y) {
        return switch (comparison) {
            case FOEQ -> x == y;
            case FONE -> x < y || x > y;
            case FOLT -> x < y;
            case FOLE -> x <= y;
            case FOGT -> x > y;
            case FOGE -> x >= y;
            case FORD -> !Double.isNaN(x) && !Double.isNaN(y);
            default -> !compareReals(comparison.negated(), x, y);
        };
    }

    private static long toUnsigned(double value) {
        return value < 0x1p63 ? (long) value : (long) (value - 0x1p63) + Long.MIN_VALUE;
    }

    private static long fromSigned(int bits, long value) {
        // Going through double would round a float twice. A half overflows before that matters.
        return fromReal(bits, bits == 32 ? (double) (float) value : (double) value);
    }

    private static long fromUnsigned(int bits, long value) {
        if (value >= 0) return fromSigned(bits, value);
        long halved = (value >>> 1) | (value & 1); // the lost bit still breaks ties
        return fromReal(bits, 2 * toReal(bits, fromSigned(bits, halved)));
    }
}
