package dev.quern.back.simd.prepare;

import dev.quern.analysis.IntRange;
import dev.quern.analysis.Ranges;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

/**
 * Gives divisions, conversions and loops' tests a cheaper width or sign where the launch keeps
 * their operands small. Ids are {@code size_t}, which few processors convert or divide in vectors,
 * or are held in {@code int}, where {@code id / 8} and {@code id % 8} are no shift and mask with a
 * known stride.
 */
record NarrowByRanges(Ranges.Launch launch) implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        Ranges ranges = null;
        boolean changed = false;
        for (Inst inst : fn.instructions()) {
            if (!mayGain(inst)) continue;
            if (ranges == null) ranges = new Ranges(fn, launch);
            Value cheaper =
                    inst.is(Op.ICMP)
                            ? comparison(inst, ranges)
                            : inst.operandCount() == 1
                                    ? conversion(inst, ranges)
                                    : division(inst, ranges);
            if (cheaper == inst) continue;
            inst.replaceWith(cheaper);
            changed = true;
        }
        return changed;
    }

    private static boolean mayGain(Inst inst) {
        return switch (inst.op()) {
            case UITOFP -> inst.operand(0).type().bits() >= Integer.SIZE;
            case SITOFP, UDIV, UREM -> inst.operand(0).type().bits() > Integer.SIZE;
            case SDIV, SREM -> inst.type().bits() >= Integer.SIZE;
            case ICMP -> isWidenedCounter(inst.operand(0));
            default -> false;
        };
    }

    private static boolean isWidenedCounter(Value value) {
        if (!value.is(Op.SEXT) && !value.is(Op.ZEXT)) return false;
        Value counter = ((Inst) value).operand(0);
        return counter.is(Op.PHI) && counter.type().equals(Type.I32);
    }

    /** A loop such as {@code for (int i = 0; i < get_local_size(0); i++)} is then seen to count. */
    private static Value comparison(Inst test, Ranges ranges) {
        IntRange bound = ranges.at(test.operand(1), test.parent());
        if (bound.min() < 0 || bound.max() > Integer.MAX_VALUE) return test;
        var widened = (Inst) test.operand(0);
        Comparison relation =
                widened.is(Op.SEXT) ? test.comparison() : test.comparison().unsigned();
        Builder b = Builder.before(test);
        return b.compare(relation, widened.operand(0), narrow(b, test.operand(1)));
    }

    private static Value conversion(Inst inst, Ranges ranges) {
        IntRange range = ranges.at(inst.operand(0), inst.parent());
        long least = inst.is(Op.SITOFP) ? Integer.MIN_VALUE : 0;
        if (range.min() < least || range.max() > Integer.MAX_VALUE) return inst;
        Builder b = Builder.before(inst);
        return b.cast(Op.SITOFP, narrow(b, inst.operand(0)), inst.type());
    }

    private static Value division(Inst inst, Ranges ranges) {
        IntRange dividend = ranges.at(inst.operand(0), inst.parent());
        IntRange divisor = ranges.at(inst.operand(1), inst.parent());
        if (dividend.min() < 0 || divisor.min() < 0) return inst;
        boolean isWide = inst.type().bits() > Integer.SIZE;
        boolean isConstant = Constant.splatOf(inst.operand(1)) != null;
        boolean isQuotient = inst.is(Op.SDIV) || inst.is(Op.UDIV);
        Op unsigned = isQuotient ? Op.UDIV : Op.UREM;
        long largest = Math.max(dividend.max(), divisor.max());
        Builder b = Builder.before(inst);
        if (!isWide
                || largest >> Integer.SIZE != 0
                || (isConstant && Long.bitCount(divisor.max()) == 1))
            return isConstant && !inst.is(unsigned) ? b.op(unsigned, inst.operands()) : inst;
        // Other divisors than constants go by way of floats, to which signed integers convert best.
        Op op =
                isConstant || largest > Integer.MAX_VALUE
                        ? unsigned
                        : isQuotient ? Op.SDIV : Op.SREM;
        Value result = b.op(op, narrow(b, inst.operand(0)), narrow(b, inst.operand(1)));
        return b.resize(result, inst.type(), false);
    }

    private static Value narrow(Builder b, Value integer) {
        return b.resize(integer, integer.type().withElement(Type.I32), false);
    }
}
