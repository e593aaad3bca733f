package dev.quern.transform.legalize;

import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

/**
 * Keeps integer divisions from trapping. In the IR they are defined for every divisor, so passes
 * move them out of their guards; in LLVM and SPIR-V they are not.
 */
public final class GuardDivisions implements InstructionPass {
    @Override
    public Value rewrite(Builder b, Inst inst) {
        return switch (inst.op()) {
            case SDIV, UDIV, SREM, UREM -> guard(b, inst);
            default -> inst;
        };
    }

    /** Guards on the divisor alone, so that a uniform divisor stays uniform. */
    private static Value guard(Builder b, Inst inst) {
        Value dividend = inst.operand(0);
        Value divisor = inst.operand(1);
        Constant.Scalar known = Constant.splatOf(divisor);
        if (known != null && known.bits() != 0 && known.signed() != -1) return inst;
        Constant one = Constant.of(inst.type(), 1);
        if (inst.op() == Op.UDIV || inst.op() == Op.UREM) {
            return b.op(inst.op(), dividend, b.op(Op.UMAX, divisor, one));
        }
        Value risky = b.compare(Comparison.ULE, b.add(divisor, one), one);
        Value result = b.op(inst.op(), dividend, b.select(risky, one, divisor));
        if (inst.op() == Op.SREM) return result;
        Value negated = b.sub(Constant.zero(inst.type()), dividend);
        return b.select(b.compare(Comparison.EQ, divisor, -1), negated, result);
    }
}
