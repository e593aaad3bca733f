package dev.quern.eval;

import dev.quern.ir.Inst;

import org.jspecify.annotations.Nullable;

/**
 * One instruction of {@link RegisterCode}. {@code to}, {@code a}, {@code b} and {@code c} are
 * register numbers, in the order of the IR's operands. A vector lies in consecutive registers.
 */
final class Step {
    enum Kind {
        MOVE,
        /** Any arithmetic. The kinds after it are shortcuts for the commonest cases. */
        ARITHMETIC,
        ADD,
        SUB,
        MUL,
        AND,
        OR,
        XOR,
        SHL,
        LSHR,
        FADD32,
        FSUB32,
        FMUL32,
        UNFUSED_MULADD,
        COMPARE,
        CAST,
        SELECT,
        PTRADD,
        /** A PTRADD into an inner array, which a monitor wants to check. */
        SUBSCRIPT,
        LOAD,
        STORE,
        /** The UREM that reduces a vector's subscript, which a monitor wants to check. */
        LANE,
        /** A bitcast that changes the number of lanes. */
        REPACK,
        /** At a lane that is not constant, as is INSERT. */
        EXTRACT,
        INSERT,
        ADDRESS_SPACE,
        IMAGE_INFO,
        WORK_ITEM,
        MEMCPY,
        MEMSET,
        ATOMIC_RMW,
        CMPXCHG,
        /** Copies {@code values} to the registers from {@code to}, on entry to a function. */
        ENTER,
        /** {@code to} and {@code lanes} give the registers of the arguments. */
        CALL,
        /** {@code to} and {@code lanes} give the registers of the result. */
        RETURN,
        JUMP,
        BRANCH,
        /** To target i + 1 if the selector equals {@code values[i]}, else to target 0. */
        SWITCH,
        BARRIER,
        /** A sub-group operation, or the point where lanes reconverge before a back edge. */
        SUB_GROUP,
        UNREACHABLE
    }

    /**
     * What is undefined on entry to a function.
     *
     * @param bits for each of the registers that entry sets
     * @param names the variables that those registers hold
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Unset(long[] bits, @Nullable String[] names, long privateStart, long privateEnd) {}

    private static final long[] NO_VALUES = {};
    private static final int[] NO_TARGETS = {};

    final Kind kind;

    /** The instruction that this comes from, which has the details and the location. */
    final Inst source;

    int to;
    int a;
    int b;
    int c;

    /** The width of the operands, or of each lane in memory. */
    int bits;

    int lanes = 1;

    /** Whether {@code to} depends on {@code a}, {@code b} and {@code c} alone. */
    boolean isLaneWise;

    /** What an access's address must be a multiple of. */
    int alignment;

    /** The bits that the result has. */
    long mask;

    long[] values = NO_VALUES;
    int[] targets = NO_TARGETS;
    @Nullable Unset unset;

    Step(Kind kind, Inst source) {
        this.kind = kind;
        this.source = source;
    }
}
