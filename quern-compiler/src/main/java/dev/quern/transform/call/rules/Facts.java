package dev.quern.transform.call.rules;

import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/** What can be proved of a float operand. A proof can make a fast-math flag unnecessary. */
final class Facts {
    private static final int MAX_DEPTH = 4;

    private Facts() {}

    /** The number in every lane, or NaN if the value is no such constant. */
    static double constant(Value value) {
        Constant.Scalar scalar = Constant.splatOf(value);
        if (scalar == null) return Double.NaN;
        return value.type().isFloat() ? scalar.real() : (double) scalar.signed();
    }

    /** Whether the value is NaN or has a clear sign bit. */
    static boolean isUnsigned(Value value) {
        return isUnsigned(value, MAX_DEPTH);
    }

    private static boolean isUnsigned(Value value, int depth) {
        if (!(value instanceof Inst inst)) {
            double number = constant(value);
            return number > 0 || Double.compare(number, 0.0) == 0;
        }
        if (depth == 0) return false;
        return switch (inst.op()) {
            case FABS, UITOFP -> true;
            case FPEXT, FPTRUNC, SQRT -> isUnsigned(inst.operand(0), depth - 1);
            case FADD, FDIV -> bothUnsigned(inst, 0, depth);
            case FMUL -> isUnsignedProduct(inst, depth);
            case FMA, FMULADD ->
                    isUnsignedProduct(inst, depth) && isUnsigned(inst.operand(2), depth - 1);
            case SELECT -> bothUnsigned(inst, 1, depth);
            case CALL ->
                    inst.callee().isDeclaration() && inst.callee().name().startsWith("_Z4fabs");
            default -> false;
        };
    }

    private static boolean isUnsignedProduct(Inst inst, int depth) {
        return inst.operand(0) == inst.operand(1) || bothUnsigned(inst, 0, depth);
    }

    private static boolean bothUnsigned(Inst inst, int first, int depth) {
        return isUnsigned(inst.operand(first), depth - 1)
                && isUnsigned(inst.operand(first + 1), depth - 1);
    }

    /** The conversion that made this float, if it is exact and its integer fits an int. */
    static @Nullable Inst exactConversion(Value value) {
        if (!value.is(Op.SITOFP) && !value.is(Op.UITOFP)) return null;
        var conversion = (Inst) value;
        Value integer = conversion.operand(0);
        int bits = integer.type().bits();
        boolean signed = conversion.op() == Op.SITOFP;
        if (integer.is(Op.ZEXT) || (signed && integer.is(Op.SEXT))) {
            bits = ((Inst) integer).operand(0).type().bits();
            signed = integer.is(Op.SEXT);
        }
        // (float)16777217 is even, which would change the sign of a power.
        int exactBits = value.type().bits() == 64 ? 31 : value.type().bits() == 32 ? 24 : 11;
        return bits - (signed ? 1 : 0) <= exactBits ? conversion : null;
    }
}
