package dev.quern.transform.scalar.rules;

import static dev.quern.transform.scalar.rules.Match.constantOf;
import static dev.quern.transform.scalar.rules.Match.isComplement;
import static dev.quern.transform.scalar.rules.Match.isWidenedBool;
import static dev.quern.transform.scalar.rules.Match.left;
import static dev.quern.transform.scalar.rules.Match.right;

import dev.quern.analysis.Ranges;
import dev.quern.eval.Arithmetic;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

/** Rules for bitwise logic, shifts and rotations. */
final class BitRules {
    private static final int MOST_SKIPPED = 8;

    private BitRules() {}

    static Value simplify(Inst inst, Builder b) {
        return switch (inst.op()) {
            case AND, OR, XOR -> logic(inst, b);
            case FSHL -> {
                Constant.Scalar count = Constant.splatOf(inst.operand(2));
                boolean whole =
                        count != null
                                && Long.remainderUnsigned(count.bits(), inst.type().bits()) == 0;
                yield whole ? inst.operand(0) : inst;
            }
            default -> shift(inst, b);
        };
    }

    private static Value logic(Inst inst, Builder b) {
        Op op = inst.op();
        Value x = inst.operand(0);
        Value y = inst.operand(1);
        Constant.Scalar c = Constant.splatOf(y);
        if (c != null) return withConstant(inst, c.bits(), b);
        if (x == y) return op == Op.XOR ? Constant.zero(inst.type()) : x;
        if ((isComplement(x) && left(x) == y) || (isComplement(y) && left(y) == x)) {
            return Constant.of(inst.type(), op == Op.AND ? 0 : -1);
        }
        if (x.is(op) && (left(x) == y || right(x) == y)) return repeated(op, x, y);
        if (y.is(op) && (left(y) == x || right(y) == x)) return repeated(op, y, x);
        if (isWidenedBool(x) && isWidenedBool(y) && y.is(((Inst) x).op())) {
            return b.cast(((Inst) x).op(), b.op(op, left(x), left(y)), inst.type());
        }
        return op == Op.AND ? inst : rotation(inst, b);
    }

    /** {@code pair op again}, where {@code again} is one of the pair's own operands. */
    private static Value repeated(Op op, Value pair, Value again) {
        if (op != Op.XOR) return pair;
        return left(pair) == again ? right(pair) : left(pair);
    }

    private static Value withConstant(Inst inst, long c, Builder b) {
        Op op = inst.op();
        Value x = inst.operand(0);
        int bits = inst.type().bits();
        long all = Arithmetic.mask(bits);
        if (c == 0) return op == Op.AND ? inst.operand(1) : x;
        if (c == all && op != Op.XOR) return op == Op.AND ? x : inst.operand(1);
        Constant.Scalar inner = constantOf(x, op);
        if (inner != null) return b.op(op, left(x), Arithmetic.apply(op, bits, inner.bits(), c, 0));
        if (op == Op.AND) return mask(inst, c, b);
        if (op != Op.XOR) return inst;
        if (isWidenedBool(x) && c == (x.is(Op.ZEXT) ? 1 : all)) {
            return b.cast(((Inst) x).op(), b.not(left(x)), inst.type());
        }
        if (x instanceof Inst test && test.op().kind() == Op.Kind.COMPARE && test.useCount() == 1) {
            Inst negated = b.emitLike(test, test.type(), test.operands());
            negated.setComparison(test.comparison().negated());
            return negated;
        }
        return inst;
    }

    private static Value mask(Inst and, long mask, Builder b) {
        Value x = and.operand(0);
        long ones = Ranges.possibleOnes(x);
        if ((ones & ~mask) == 0) return x;
        if ((ones & mask) == 0) return Constant.zero(and.type());
        if (mask == 1 && isWidenedBool(x)) return b.cast(Op.ZEXT, left(x), and.type());
        Value simpler = keeping(x, mask);
        return simpler == x ? and : b.op(Op.AND, simpler, mask);
    }

    /** The value, or a simpler one that it is made from and that agrees with it on these bits. */
    static Value keeping(Value value, long wanted) {
        for (int i = 0; i < MOST_SKIPPED; i++) {
            Constant.Scalar mask = constantOf(value, Op.AND);
            boolean merges = value.is(Op.OR) || value.is(Op.XOR);
            if (mask != null && (mask.bits() & wanted) == wanted) value = left(value);
            else if (merges && (Ranges.possibleOnes(right(value)) & wanted) == 0)
                value = left(value);
            else if (merges && (Ranges.possibleOnes(left(value)) & wanted) == 0)
                value = right(value);
            else break;
        }
        return value;
    }

    private static Value shift(Inst shift, Builder b) {
        Op op = shift.op();
        Value x = shift.operand(0);
        if (Constant.matches(x, 0)) return x;
        int bits = shift.type().bits();
        int count = count(shift);
        if (count <= 0) return count == 0 ? x : shift;
        if (op == Op.ASHR && Ranges.of(x).min() >= 0) return b.op(Op.LSHR, x, count);
        if (x.is(op) && count((Inst) x) >= 0) {
            int total = count + count((Inst) x);
            if (total < bits || op == Op.ASHR) return b.op(op, left(x), Math.min(total, bits - 1));
            return Constant.zero(shift.type());
        }
        long all = Arithmetic.mask(bits);
        long kept = op == Op.SHL ? all >>> count : (all << count) & all;
        if (op == Op.LSHR && x.is(Op.SHL) && count((Inst) x) == count) {
            return b.op(Op.AND, left(x), all >>> count);
        }
        if ((Ranges.possibleOnes(x) & kept) == 0) return Constant.zero(shift.type());
        Value simpler = keeping(x, kept);
        return simpler == x ? shift : b.op(op, simpler, count);
    }

    /** A shift's count if that is a constant below the width, and otherwise -1. */
    private static int count(Inst shift) {
        Constant.Scalar count = Constant.splatOf(shift.operand(1));
        boolean valid =
                count != null && Long.compareUnsigned(count.bits(), shift.type().bits()) < 0;
        return count != null && valid ? (int) count.bits() : -1;
    }

    /** Recognises {@code x << n | x >> (width - n)}, also with a sum or an exclusive or. */
    static Value rotation(Inst inst, Builder b) {
        int first = inst.operand(0).is(Op.SHL) ? 0 : 1;
        Inst up = Match.as(inst.operand(first), Op.SHL);
        Inst down = Match.as(inst.operand(1 - first), Op.LSHR);
        int bits = inst.type().bits();
        if (up == null || down == null || left(up) != left(down) || Integer.bitCount(bits) != 1)
            return inst;
        Value x = left(up);
        if (count(up) > 0 && count(up) + count(down) == bits) return b.op(Op.FSHL, x, x, right(up));
        // A variable count may be zero, and then only x | x is x.
        Value n = unmasked(right(up), bits);
        Value m = unmasked(right(down), bits);
        boolean opposite = isOpposite(n, m, bits) || isOpposite(m, n, bits);
        return inst.op() == Op.OR && opposite ? b.op(Op.FSHL, x, x, n) : inst;
    }

    private static Value unmasked(Value count, int bits) {
        return count.is(Op.AND) && Constant.matches(right(count), bits - 1) ? left(count) : count;
    }

    /** Whether {@code n} is {@code -m} modulo the width. */
    private static boolean isOpposite(Value n, Value m, int bits) {
        if (!n.is(Op.SUB) || unmasked(right(n), bits) != m) return false;
        Constant.Scalar whole = Constant.splatOf(left(n));
        return whole != null && whole.bits() % bits == 0;
    }
}
