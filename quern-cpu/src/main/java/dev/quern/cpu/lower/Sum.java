package dev.quern.cpu.lower;

import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The low 32 bits of an offset, as multiples of other values plus a constant. In a buffer below 2
 * GiB, those bits decide a valid offset.
 */
public record Sum(Map<Value, Integer> terms, int constant) {
    private static final int DEEPEST_EXPRESSION = 8;

    /** Takes apart an offset, down to the instructions whose operands are not {@code visible}. */
    public static Sum of(Value offset, Predicate<Inst> visible) {
        var terms = new LinkedHashMap<Value, Integer>();
        int constant = add(offset, 1, terms, DEEPEST_EXPRESSION, visible);
        return new Sum(terms, constant);
    }

    /** Adds a multiple of a value to the terms, and gives its constant part. */
    private static int add(
            Value value,
            int factor,
            Map<Value, Integer> terms,
            int depth,
            Predicate<Inst> visible) {
        if (value instanceof Constant.Scalar constant) return factor * (int) constant.bits();
        if (value instanceof Inst inst
                && depth > 0
                && inst.operandCount() > 0
                && inst.operand(0).type().bits() >= 32
                && inst.type().bits() >= 32
                && visible.test(inst)) {
            Value left = inst.operand(0);
            Value right = inst.operand(inst.operandCount() - 1);
            Op op = inst.op() == Op.OR && isSum(left, right) ? Op.ADD : inst.op();
            if (op == Op.SEXT || op == Op.ZEXT || op == Op.TRUNC)
                return add(left, factor, terms, depth - 1, visible);
            if (op == Op.ADD || op == Op.SUB)
                return add(left, factor, terms, depth - 1, visible)
                        + add(right, op == Op.ADD ? factor : -factor, terms, depth - 1, visible);
            if ((op == Op.MUL || op == Op.SHL) && right instanceof Constant.Scalar scale)
                return add(
                        left,
                        factor * (int) (op == Op.MUL ? scale.bits() : 1L << scale.bits()),
                        terms,
                        depth - 1,
                        visible);
        }
        terms.merge(value, factor, Integer::sum);
        return 0;
    }

    /** Whether an or only sets bits that a shift has cleared. */
    private static boolean isSum(Value left, Value right) {
        return left.is(Op.SHL)
                && ((Inst) left).operand(1) instanceof Constant.Scalar count
                && right instanceof Constant.Scalar low
                && low.bits() >>> count.bits() == 0;
    }
}
