package dev.quern.ir;

import org.jspecify.annotations.Nullable;

import java.util.Locale;

/** What {@link Op#ATOMIC_RMW} does to memory. */
public enum AtomicOp {
    XCHG,
    ADD,
    SUB,
    AND,
    OR,
    XOR,
    MIN,
    MAX,
    UMIN,
    UMAX,
    FADD,
    FSUB,
    FMIN,
    FMAX;

    /** The spelling in IR text. */
    public String keyword() {
        return name().toLowerCase(Locale.ROOT);
    }

    /**
     * The operation that a builtin's word, such as {@code min} or {@code xchg}, means for a type.
     */
    public static AtomicOp named(String word, boolean isFloat, boolean isSigned) {
        return switch (word) {
            case "add" -> isFloat ? FADD : ADD;
            case "sub" -> isFloat ? FSUB : SUB;
            case "min" -> isFloat ? FMIN : isSigned ? MIN : UMIN;
            case "max" -> isFloat ? FMAX : isSigned ? MAX : UMAX;
            default -> valueOf(word.toUpperCase(Locale.ROOT));
        };
    }

    /** The operation that gives the new value from the old one and the operand; null for XCHG. */
    public @Nullable Op combiner() {
        return switch (this) {
            case XCHG -> null;
            case ADD -> Op.ADD;
            case SUB -> Op.SUB;
            case AND -> Op.AND;
            case OR -> Op.OR;
            case XOR -> Op.XOR;
            case MIN -> Op.SMIN;
            case MAX -> Op.SMAX;
            case UMIN -> Op.UMIN;
            case UMAX -> Op.UMAX;
            case FADD -> Op.FADD;
            case FSUB -> Op.FSUB;
            case FMIN -> Op.FMIN;
            case FMAX -> Op.FMAX;
        };
    }
}
