package dev.quern.transform.scalar.rules;

import static dev.quern.transform.scalar.rules.Match.left;
import static dev.quern.transform.scalar.rules.Match.right;

import dev.quern.analysis.Address;
import dev.quern.analysis.IntRange;
import dev.quern.analysis.Ranges;
import dev.quern.eval.Arithmetic;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

/** Rules for comparisons of integers and pointers. */
final class CompareRules {
    private CompareRules() {}

    static Value simplify(Inst test, Builder b) {
        Value x = test.operand(0);
        Value y = test.operand(1);
        if (x == y) return outcome(test, Arithmetic.compare(test.comparison(), Long.SIZE, 0, 0));
        if (x.type().isPointer()) return pointers(test, b);
        Constant.Scalar c = Constant.splatOf(y);
        if (c == null) return test;
        if (x.type().bits() == 1) return twoValued(test, x, 1, 0, c, b);
        if (Match.isWidenedBool(x))
            return twoValued(test, left(x), x.is(Op.ZEXT) ? 1 : -1, 0, c, b);
        if (x instanceof Inst select
                && select.op() == Op.SELECT
                && left(x).type().equals(test.type())) {
            Constant.Scalar then = Constant.splatOf(select.operand(1));
            Constant.Scalar otherwise = Constant.splatOf(select.operand(2));
            if (then != null && otherwise != null) {
                return twoValued(test, left(x), then.bits(), otherwise.bits(), c, b);
            }
        }
        return test.comparison().isEquality() ? equality(test, c, b) : order(test, c);
    }

    private static Value outcome(Inst test, boolean holds) {
        return Constant.of(test.type(), holds ? 1 : 0);
    }

    private static boolean holds(Inst test, long x, Constant.Scalar c) {
        int bits = c.type().bits();
        return Arithmetic.compare(test.comparison(), bits, x & Arithmetic.mask(bits), c.bits());
    }

    /** The left side is {@code then} where the condition holds, and {@code otherwise} elsewhere. */
    private static Value twoValued(
            Inst test, Value condition, long then, long otherwise, Constant.Scalar c, Builder b) {
        boolean ifTrue = holds(test, then, c);
        if (ifTrue == holds(test, otherwise, c)) return outcome(test, ifTrue);
        return ifTrue ? condition : b.not(condition);
    }

    private static Value equality(Inst test, Constant.Scalar c, Builder b) {
        Value x = test.operand(0);
        if ((c.bits() & ~Ranges.of(x).possibleOnes()) != 0) {
            return outcome(test, test.comparison() == Comparison.NE);
        }
        boolean difference = c.bits() == 0 && (x.is(Op.SUB) || x.is(Op.XOR));
        return difference ? b.compare(test.comparison(), left(x), right(x)) : test;
    }

    /** An order that gives one answer at both ends of the left side's range gives it throughout. */
    private static Value order(Inst test, Constant.Scalar c) {
        IntRange range = Ranges.of(test.operand(0));
        boolean signed = test.comparison().isSigned();
        boolean atLeast = holds(test, signed ? range.min() : range.umin(), c);
        return atLeast == holds(test, signed ? range.max() : range.umax(), c)
                ? outcome(test, atLeast)
                : test;
    }

    private static Value pointers(Inst test, Builder b) {
        Value x = test.operand(0);
        Value y = test.operand(1);
        if (x.is(Op.ADDRSPACECAST)
                && y.is(Op.ADDRSPACECAST)
                && left(x).type().equals(left(y).type())) {
            return b.compare(test.comparison(), left(x), left(y));
        }
        Address first = Address.of(x);
        if (!first.isInBounds(0)) return test;
        if (test.comparison().isEquality() && Constant.matches(y, 0)) {
            return outcome(test, test.comparison() == Comparison.NE);
        }
        Address second = Address.of(y);
        if (first.base() != second.base() || !second.isInBounds(0)) return test;
        return outcome(
                test,
                Arithmetic.compare(test.comparison(), Long.SIZE, first.offset(), second.offset()));
    }
}
