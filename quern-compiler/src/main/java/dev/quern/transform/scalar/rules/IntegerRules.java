package dev.quern.transform.scalar.rules;

import static dev.quern.transform.scalar.rules.Match.constantOf;
import static dev.quern.transform.scalar.rules.Match.isNegation;
import static dev.quern.transform.scalar.rules.Match.left;
import static dev.quern.transform.scalar.rules.Match.right;

import dev.quern.analysis.Ranges;
import dev.quern.eval.Arithmetic;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

/** Rules for integer sums, products and quotients. */
final class IntegerRules {
    private IntegerRules() {}

    static Value simplify(Inst inst, Builder b) {
        return switch (inst.op()) {
            case ADD -> add(inst, b);
            case SUB -> subtract(inst, b);
            case MUL -> multiply(inst, b);
            case SDIV, UDIV, SREM, UREM -> divide(inst, b);
            case SMIN, SMAX, UMIN, UMAX ->
                    inst.operand(0) == inst.operand(1) ? inst.operand(0) : inst;
            case ABS -> Ranges.of(inst.operand(0)).min() >= 0 ? inst.operand(0) : inst;
            default -> inst;
        };
    }

    private static Value add(Inst add, Builder b) {
        Value x = add.operand(0);
        Value y = add.operand(1);
        Constant.Scalar c = Constant.splatOf(y);
        if (c != null) return addConstant(add, c, b);
        if (isNegation(y)) return b.sub(x, right(y));
        if (isNegation(x)) return b.sub(y, right(x));
        if (x.is(Op.SUB) && right(x) == y) return left(x);
        if (y.is(Op.SUB) && right(y) == x) return left(y);
        return BitRules.rotation(add, b);
    }

    private static Value addConstant(Inst add, Constant.Scalar c, Builder b) {
        Value x = add.operand(0);
        if (c.bits() == 0) return x;
        Constant.Scalar inner = constantOf(x, Op.ADD);
        if (inner == null) return add;
        Inst sum = b.op(Op.ADD, left(x), inner.bits() + c.bits());
        long exact = inner.signed() + c.signed();
        int bits = add.type().bits();
        boolean fits =
                (inner.signed() ^ c.signed()) < 0
                        || (Arithmetic.signed(bits, exact) ^ c.signed()) >= 0;
        if (fits) sum.setFlags(add.flags() & ((Inst) x).flags() & Flags.NO_SIGNED_WRAP);
        return sum;
    }

    private static Value subtract(Inst sub, Builder b) {
        Value x = sub.operand(0);
        Value y = sub.operand(1);
        if (x == y) return Constant.zero(sub.type());
        Constant.Scalar c = Constant.splatOf(y);
        if (c != null) {
            Inst sum = b.op(Op.ADD, x, -c.bits());
            if (c.bits() != 1L << (sub.type().bits() - 1)) sum.setFlags(sub.flags());
            return sum;
        }
        if (isNegation(y)) return b.add(x, right(y));
        if (x.is(Op.ADD) && left(x) == y) return right(x);
        if (x.is(Op.ADD) && right(x) == y) return left(x);
        if (y.is(Op.SUB) && left(y) == x) return right(y);
        if (Constant.matches(x, 0) && Match.isWidenedBool(y)) {
            return b.cast(y.is(Op.ZEXT) ? Op.SEXT : Op.ZEXT, left(y), sub.type());
        }
        return sub;
    }

    private static Value multiply(Inst mul, Builder b) {
        Value x = mul.operand(0);
        Constant.Scalar c = Constant.splatOf(mul.operand(1));
        if (c == null) return mul;
        if (c.bits() == 0) return mul.operand(1);
        if (c.bits() == 1) return x;
        if (c.signed() == -1) return b.sub(Constant.zero(mul.type()), x);
        Constant.Scalar inner = constantOf(x, Op.MUL);
        return inner == null ? mul : b.op(Op.MUL, left(x), inner.bits() * c.bits());
    }

    private static Value divide(Inst inst, Builder b) {
        Value x = inst.operand(0);
        Constant.Scalar c = Constant.splatOf(inst.operand(1));
        if (c == null) return divideByShift(inst, b);
        boolean quotient = inst.op() == Op.SDIV || inst.op() == Op.UDIV;
        // Dividing by zero is dividing by one.
        if (c.bits() == 0 || c.bits() == 1) return quotient ? x : Constant.zero(inst.type());
        if (inst.op() == Op.SDIV || inst.op() == Op.SREM) {
            if (c.signed() < 0 || Ranges.of(x).min() < 0) return inst;
            return b.op(quotient ? Op.UDIV : Op.UREM, x, c.bits());
        }
        if (Long.bitCount(c.bits()) != 1) return inst;
        return quotient
                ? b.op(Op.LSHR, x, Long.numberOfTrailingZeros(c.bits()))
                : b.op(Op.AND, x, c.bits() - 1);
    }

    /** An unsigned division by {@code 1 << n}. */
    private static Value divideByShift(Inst inst, Builder b) {
        Value divisor = inst.operand(1);
        Value power = divisor.is(Op.ZEXT) ? left(divisor) : divisor;
        if (!power.is(Op.SHL) || !Constant.matches(left(power), 1)) return inst;
        return switch (inst.op()) {
            case UDIV -> b.op(Op.LSHR, inst.operand(0), b.resize(right(power), inst.type(), false));
            case UREM -> b.and(inst.operand(0), b.op(Op.ADD, divisor, -1));
            default -> inst;
        };
    }
}
