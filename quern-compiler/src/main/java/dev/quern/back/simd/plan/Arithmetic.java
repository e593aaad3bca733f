package dev.quern.back.simd.plan;

import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;

import org.jspecify.annotations.Nullable;

/** The kinds of arithmetic that a profile counts, each of which has a peak rate of its own. */
public enum Arithmetic {
    FLOAT,
    DOUBLE,
    /** With square roots. */
    FLOAT_DIVISION,
    DOUBLE_DIVISION,
    /** With comparisons, selections and conversions, on any type. */
    INTEGER;

    /** Null for an instruction that only moves data, or that works on masks. */
    public static @Nullable Arithmetic of(Inst inst) {
        boolean isDouble = inst.type().element().equals(Type.F64);
        return switch (inst.op()) {
            case FDIV, SQRT -> isDouble ? DOUBLE_DIVISION : FLOAT_DIVISION;
            case FNEG, FABS, COPYSIGN, ICMP, FCMP, FPTRUNC, FPEXT, FPTOSI, FPTOUI, SITOFP, UITOFP ->
                    INTEGER;
            default -> {
                if (inst.op().kind() != Op.Kind.ARITHMETIC && !inst.is(Op.SELECT)) yield null;
                if (inst.type().element().equals(Type.I1)) yield null;
                if (inst.is(Op.SELECT) || !inst.type().isFloat()) yield INTEGER;
                yield isDouble ? DOUBLE : FLOAT;
            }
        };
    }

    public boolean isDivision() {
        return this == FLOAT_DIVISION || this == DOUBLE_DIVISION;
    }

    /**
     * How many operations an instruction of this kind is, masked lanes included. A multiply-add is
     * two, and a vector of integers has one for each 32 bits.
     */
    public long operationsIn(Inst inst) {
        Type type = inst.op().kind() == Op.Kind.COMPARE ? inst.operand(0).type() : inst.type();
        if (this == INTEGER) return type.isVector() ? Math.ceilDiv(type.storeSize(64), 4) : 1;
        return (inst.is(Op.FMA) || inst.is(Op.FMULADD) ? 2L : 1L) * type.lanes();
    }
}
