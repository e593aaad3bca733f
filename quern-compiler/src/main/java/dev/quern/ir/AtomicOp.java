package dev.quern.ir;

import org.jspecify.annotations.Nullable;

import java.util.Locale;

/** What {@link Op#ATOMIC_RMW} does to memory. */
public enum AtomicOp {
    XCHG(null),
    ADD(Op.ADD),
    SUB(Op.SUB),
    AND(Op.AND),
    OR(Op.OR),
    XOR(Op.XOR),
    MIN(Op.SMIN),
    MAX(Op.SMAX),
    UMIN(Op.UMIN),
    UMAX(Op.UMAX),
    FADD(Op.FADD),
    FSUB(Op.FSUB),
    FMIN(Op.FMIN),
    FMAX(Op.FMAX);

    private final @Nullable Op combiner;

    AtomicOp(@Nullable Op combiner) {
        this.combiner = combiner;
    }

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
        return combiner;
    }

    /** Whether most of a long series of such updates to an integer leave it as it is. */
    public boolean settles() {
        return switch (this) {
            case MIN, MAX, UMIN, UMAX, AND, OR -> true;
            default -> false;
        };
    }
}
