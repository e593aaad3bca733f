package dev.quern.transform.legalize;

import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;

import org.jspecify.annotations.Nullable;

/** Operations that a target may lack. {@link Legalize} replaces them with simpler ones. */
public enum Missing {
    /** Its replacement gives the dividend for a divisor of 0, where OpenCL allows any result. */
    SIGNED_REMAINDER,
    SATURATION,
    TRAILING_ZEROS,
    /** A funnel shift of two different values. */
    FUNNEL_SHIFT,
    /** A funnel shift of one value with itself. */
    ROTATION,
    /** Arithmetic on i1 other than and, or and xor; its ordering; and a switch on it. */
    BOOLEAN_ARITHMETIC,
    BOOLEAN_EQUALITY,
    /** Truncation to i1, and extension or conversion from it. */
    BOOLEAN_CASTS,
    /** A switch on fewer than 32 bits. */
    NARROW_SWITCH,
    /** A load or store of an integer that does not have 8, 16, 32 or 64 bits. */
    ODD_WIDTH_ACCESS,
    /** {@code fmuladd}, on a target with a fast {@code fma} to use for it. */
    MULTIPLY_ADD,
    /** {@code fmuladd}, on a target where a product and a sum are faster than {@code fma}. */
    FUSION,
    HALF_FMA,
    DOUBLE_TO_HALF;

    /** The group that an instruction belongs to, if any. */
    static @Nullable Missing of(Inst inst) {
        int bits = inst.type().bits();
        int from = inst.operandCount() == 0 ? 0 : inst.operand(0).type().bits();
        if (bits == 1 && inst.op().kind() == Op.Kind.ARITHMETIC)
            return inst.is(Op.AND) || inst.is(Op.OR) || inst.is(Op.XOR) ? null : BOOLEAN_ARITHMETIC;
        return switch (inst.op()) {
            case SREM -> SIGNED_REMAINDER;
            case SADD_SAT, UADD_SAT, SSUB_SAT, USUB_SAT -> SATURATION;
            case CTTZ -> TRAILING_ZEROS;
            case FSHL -> inst.operand(0) == inst.operand(1) ? ROTATION : FUNNEL_SHIFT;
            case ICMP ->
                    from != 1
                            ? null
                            : inst.comparison().isEquality()
                                    ? BOOLEAN_EQUALITY
                                    : BOOLEAN_ARITHMETIC;
            case TRUNC, ZEXT, SEXT, SITOFP, UITOFP -> bits == 1 || from == 1 ? BOOLEAN_CASTS : null;
            case SWITCH -> from == 1 ? BOOLEAN_ARITHMETIC : from < 32 ? NARROW_SWITCH : null;
            case LOAD, STORE -> hasOddWidth(inst.accessType()) ? ODD_WIDTH_ACCESS : null;
            case FMULADD -> MULTIPLY_ADD;
            case FMA -> bits == 16 ? HALF_FMA : null;
            case FPTRUNC -> bits == 16 && from == 64 ? DOUBLE_TO_HALF : null;
            default -> null;
        };
    }

    private static boolean hasOddWidth(Type type) {
        return type.isInteger() && (type.bits() < 8 || Integer.bitCount(type.bits()) > 1);
    }
}
