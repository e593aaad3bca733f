package dev.quern.transform.scalar.rules;

import static dev.quern.transform.scalar.rules.Match.left;
import static dev.quern.transform.scalar.rules.Match.right;

import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/** Rules for selects. */
final class SelectRules {
    private SelectRules() {}

    static Value simplify(Inst select, Builder b) {
        Value condition = select.operand(0);
        Value x = select.operand(1);
        Value y = select.operand(2);
        Constant.Scalar known = Constant.splatOf(condition);
        if (known != null) return known.bits() != 0 ? x : y;
        if (x.equals(y) || y instanceof Constant.Undefined) return x;
        if (x instanceof Constant.Undefined) return y;
        if (Match.isComplement(condition)) return b.select(left(condition), y, x);
        if (x.is(Op.SELECT) && left(x) == condition) return b.select(condition, right(x), y);
        if (y.is(Op.SELECT) && left(y) == condition)
            return b.select(condition, x, ((Inst) y).operand(2));
        Value simpler =
                condition.type().lanes() == select.type().lanes() ? ofTruthValues(select, b) : null;
        if (simpler == null
                && condition instanceof Inst test
                && test.op().kind() == Op.Kind.COMPARE) {
            simpler = extreme(test, x, y, b);
            if (simpler == null) simpler = magnitude(test, x, y, b);
        }
        return simpler != null ? simpler : CastWeb.narrow(select, b);
    }

    private static @Nullable Value ofTruthValues(Inst select, Builder b) {
        if (!select.type().isInteger()) return null;
        Value condition = select.operand(0);
        Value x = select.operand(1);
        Value y = select.operand(2);
        if (condition.type().isVector() != select.type().isVector()) return null;
        if (Constant.matches(y, 0) && (Constant.matches(x, 1) || Constant.matches(x, -1))) {
            return b.resize(condition, select.type(), Constant.matches(x, -1));
        }
        if (select.type().bits() != 1) return null;
        if (Constant.matches(x, 1) || x == condition) return b.or(condition, y);
        if (Constant.matches(y, 0) || y == condition) return b.and(condition, x);
        if (Constant.matches(x, 0)) return b.and(b.not(condition), y);
        return Constant.matches(y, 1) ? b.or(b.not(condition), x) : null;
    }

    /** Recognises {@code x < y ? x : y} and its kin. */
    private static @Nullable Value extreme(Inst test, Value x, Value y, Builder b) {
        boolean straight = left(test).equals(x) && right(test).equals(y);
        if (x.type().isPointer()
                || !(straight || (left(test).equals(y) && right(test).equals(x)))) {
            return null;
        }
        // NaN < 1 ? NaN : 1 is 1, but 1 < NaN ? 1 : NaN is NaN; and -0 < +0 is false.
        if (test.op() == Op.FCMP && !test.has(Flags.NO_NANS | Flags.NO_SIGNED_ZEROS)) return null;
        Op op =
                switch (straight ? test.comparison() : test.comparison().swapped()) {
                    case SLT, SLE -> Op.SMIN;
                    case SGT, SGE -> Op.SMAX;
                    case ULT, ULE -> Op.UMIN;
                    case UGT, UGE -> Op.UMAX;
                    case FOLT, FOLE, FULT, FULE -> Op.FMIN;
                    case FOGT, FOGE, FUGT, FUGE -> Op.FMAX;
                    default -> null;
                };
        if (op == null) return null;
        Inst extreme = b.op(op, x, y);
        extreme.setFlags(test.flags());
        return extreme;
    }

    /** Recognises {@code x < 0 ? -x : x} and its kin, for integers. */
    private static @Nullable Value magnitude(Inst test, Value x, Value y, Builder b) {
        Comparison relation = test.comparison();
        if (!relation.isSigned() || !Constant.matches(right(test), 0)) return null;
        boolean negativeFirst = relation == Comparison.SLT || relation == Comparison.SLE;
        Value negated = negativeFirst ? x : y;
        Value plain = negativeFirst ? y : x;
        boolean matches =
                plain == left(test) && Match.isNegation(negated) && right(negated) == plain;
        return matches ? b.op(Op.ABS, plain) : null;
    }
}
