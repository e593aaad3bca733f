package dev.quern.back.simd.plan;

import dev.quern.analysis.Affine;
import dev.quern.ir.Block;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Finds indices that are coordinates, scaled or bent by arithmetic on ids, as in resampling and
 * backprojection. They have no stride, but neighbouring lanes mostly read neighbouring elements.
 * This is a guess, to be tested at run time.
 */
public final class SmoothIndices {
    private static final int MOST_VALUES = 64;

    private final Divergence shapes;
    private final Block use;
    private final Set<Value> seen = new HashSet<>();
    private boolean isRounded;

    private SmoothIndices(Divergence shapes, Block use) {
        this.shapes = shapes;
        this.use = use;
    }

    /** Whether all that differs between the lanes of an access is one such index, of elements. */
    public static boolean steer(Inst access, Divergence shapes) {
        var search = new SmoothIndices(shapes, access.parent());
        int size = access.accessType().storeSize(64);
        for (Map.Entry<Value, Long> term :
                Affine.of(Pointee.of(access).offset(), _ -> true).terms().entrySet()) {
            if (search.isUniform(term.getKey())) continue;
            if (Math.abs(term.getValue()) != size || !search.isSmooth(term.getKey())) return false;
        }
        return search.isRounded;
    }

    private boolean isUniform(Value value) {
        return shapes.at(value, use).isUniform();
    }

    private boolean isSmooth(Value value) {
        if (shapes.at(value, use).isClose() || !seen.add(value)) return true;
        if (seen.size() > MOST_VALUES || !(value instanceof Inst inst)) return false;
        return switch (inst.op()) {
            case FPTOSI, FPTOUI -> {
                isRounded = true;
                yield isSmooth(inst.operand(0));
            }
            // A product alone would step from row to row.
            case SDIV, UDIV, LSHR, ASHR -> {
                isRounded = true;
                Value dividend = inst.operand(0);
                yield isUniform(inst.operand(1))
                        && (dividend.is(Op.MUL)
                                ? areSmooth((Inst) dividend, 0)
                                : isSmooth(dividend));
            }
            case SREM, UREM -> isUniform(inst.operand(1)) && isSmooth(inst.operand(0));
            // The other choice of a quotient is for a divisor of -1.
            case SELECT -> areSmooth(inst, inst.operand(2).is(Op.SDIV) ? 2 : 1);
            case PHI, ADD, SUB, ABS, SMIN, SMAX, UMIN, UMAX, SEXT, ZEXT, TRUNC ->
                    areSmooth(inst, 0);
            case SITOFP, UITOFP, FPEXT, FPTRUNC, FLOOR, CEIL, FTRUNC, RINT -> areSmooth(inst, 0);
            case FADD, FSUB, FMUL, FDIV, FMA, FMULADD, SQRT, FNEG, FABS, FMIN, FMAX, COPYSIGN ->
                    areSmooth(inst, 0);
            default -> false;
        };
    }

    private boolean areSmooth(Inst inst, int firstOperand) {
        for (int i = firstOperand; i < inst.operandCount(); i++) {
            if (!isSmooth(inst.operand(i))) return false;
        }
        return true;
    }
}
