package dev.quern.transform.scalar.rules;

import static dev.quern.ir.Flags.FINITE;
import static dev.quern.ir.Flags.NO_SIGNED_ZEROS;
import static dev.quern.ir.Flags.REASSOCIATE;
import static dev.quern.ir.Flags.RECIPROCAL;
import static dev.quern.transform.scalar.rules.Match.left;
import static dev.quern.transform.scalar.rules.Match.like;

import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/** Rules for float arithmetic. Those that name no freedom keep every result but a NaN's bits. */
final class FloatRules {
    private FloatRules() {}

    static Value simplify(Inst inst, Builder b) {
        Value x = inst.operand(0);
        return switch (inst.op()) {
            case FADD -> add(inst, b);
            case FSUB -> subtract(inst, b);
            case FMUL -> multiply(inst, b);
            case FDIV -> divide(inst, b);
            case FMA, FMULADD -> multiplyAdd(inst, b);
            case FNEG -> x.is(Op.FNEG) ? left(x) : inst;
            case FABS -> x.is(Op.FNEG) || x.is(Op.FABS) ? like(inst, b, Op.FABS, left(x)) : inst;
            case FMIN, FMAX -> x == inst.operand(1) ? x : inst;
            case FLOOR, CEIL, FTRUNC, RINT -> Reals.isWhole(x) ? x : inst;
            default -> inst;
        };
    }

    private static Value add(Inst add, Builder b) {
        Value x = add.operand(0);
        Value y = add.operand(1);
        if (Reals.is(y, -0.0)) return x;
        if (Reals.is(y, 0.0) && add.has(NO_SIGNED_ZEROS)) return x; // -0 + +0 is +0
        if (y.is(Op.FNEG)) return like(add, b, Op.FSUB, x, left(y));
        return regroup(add, b);
    }

    private static Value subtract(Inst sub, Builder b) {
        Value x = sub.operand(0);
        Value y = sub.operand(1);
        if (Reals.is(y, 0.0)) return x;
        if (Reals.is(y, -0.0) && sub.has(NO_SIGNED_ZEROS)) return x; // -0 - -0 is +0
        if (Reals.is(x, -0.0)) return like(sub, b, Op.FNEG, y);
        if (Reals.is(x, 0.0) && sub.has(NO_SIGNED_ZEROS))
            return like(sub, b, Op.FNEG, y); // 0 - 0 is +0
        if (x == y && sub.has(FINITE)) return Constant.zero(sub.type()); // inf - inf is NaN
        return y.is(Op.FNEG) ? like(sub, b, Op.FADD, x, left(y)) : sub;
    }

    private static Value multiply(Inst mul, Builder b) {
        Value x = mul.operand(0);
        Value y = mul.operand(1);
        if (Reals.is(y, 1)) return x;
        if (Reals.is(y, -1)) return like(mul, b, Op.FNEG, x);
        // inf * 0 is NaN, and -1 * 0 is -0.
        if (Reals.isZero(y) && mul.has(FINITE | NO_SIGNED_ZEROS)) return y;
        if (x.is(Op.FNEG) && y.is(Op.FNEG)) return like(mul, b, Op.FMUL, left(x), left(y));
        return regroup(mul, b);
    }

    /** {@code (x op c) op d} is {@code x op (c op d)}, but rounds differently: reassoc. */
    private static Value regroup(Inst outer, Builder b) {
        Value x = outer.operand(0);
        Constant.Scalar c = Match.constantOf(x, outer.op());
        Constant.Scalar d = Constant.splatOf(outer.operand(1));
        if (c == null || d == null || !outer.has(REASSOCIATE) || !((Inst) x).has(REASSOCIATE))
            return outer;
        double both = outer.op() == Op.FADD ? c.real() + d.real() : c.real() * d.real();
        if (!Reals.isNormal(outer.type(), both)) return outer;
        Inst merged = b.op(outer.op(), left(x), Constant.real(outer.type(), both));
        merged.setFlags(outer.flags() & ((Inst) x).flags());
        return merged;
    }

    private static Value divide(Inst div, Builder b) {
        Constant.Scalar c = Constant.splatOf(div.operand(1));
        if (c == null || !Reals.isNormal(div.type(), 1 / c.real())) return div;
        // Any other reciprocal is rounded: 5 * (1 / 3) is not 5 / 3.
        if (!Reals.isPowerOfTwo(c.real()) && !div.has(RECIPROCAL)) return div;
        return like(div, b, Op.FMUL, div.operand(0), Constant.real(div.type(), 1 / c.real()));
    }

    private static Value multiplyAdd(Inst fma, Builder b) {
        Value x = fma.operand(0);
        Value y = fma.operand(1);
        Value z = fma.operand(2);
        if (Reals.is(y, 1)) return like(fma, b, Op.FADD, x, z);
        if (Reals.is(y, -1)) return like(fma, b, Op.FSUB, z, x);
        // inf * 0 is NaN, and +0 + -0 is +0.
        if (Reals.isZero(y) && fma.has(FINITE | NO_SIGNED_ZEROS)) return z;
        // A product of -0 plus +0 is +0.
        boolean addsNothing = Reals.is(z, -0.0) || (Reals.is(z, 0.0) && fma.has(NO_SIGNED_ZEROS));
        return addsNothing ? like(fma, b, Op.FMUL, x, y) : fma;
    }

    /**
     * Does in the narrow type what is widened only to be narrowed again, as {@code x * 0.5} is. The
     * wide type has over twice the digits, so rounding twice gives the same as rounding once.
     */
    static Value narrow(Inst cast, Builder b) {
        if (!(cast.operand(0) instanceof Inst wide)) return cast;
        Type type = cast.type();
        Op op = wide.op();
        if (op == Op.FPEXT) return left(wide).type().equals(type) ? left(wide) : cast;
        // A target may divide floats less exactly than doubles, so a quotient stays wide.
        if ((op != Op.FADD && op != Op.FSUB && op != Op.FMUL) || wide.useCount() > 1) return cast;
        Value x = narrowed(wide.operand(0), type);
        Value y = narrowed(wide.operand(1), type);
        return x == null || y == null ? cast : b.emitLike(wide, type, x, y);
    }

    static Value compare(Inst test, Builder b) {
        if (!test.operand(0).is(Op.FPEXT)) return test;
        Value x = left(test.operand(0));
        Value y = narrowed(test.operand(1), x.type());
        return y == null ? test : b.emitLike(test, test.type(), x, y);
    }

    /** The same number in a narrower type, if it is known to be exact there. */
    private static @Nullable Value narrowed(Value wide, Type type) {
        // A target's half arithmetic may flush subnormal numbers, which vload_half has to keep.
        if (type.bits() == 16) return null;
        if (wide.is(Op.FPEXT)) return left(wide).type().equals(type) ? left(wide) : null;
        Constant.Scalar c = Constant.splatOf(wide);
        if (c == null) return null;
        Constant narrow = Constant.real(type, c.real());
        boolean safe = c.real() == 0 || Reals.isNormal(type, c.real());
        return safe && Reals.is(narrow, c.real()) ? narrow : null;
    }
}
