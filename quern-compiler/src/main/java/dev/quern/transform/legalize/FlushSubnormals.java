package dev.quern.transform.legalize;

import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

import java.util.List;
import java.util.Objects;

/**
 * Makes float and double arithmetic take and give zero for a subnormal number, as {@code
 * -cl-denorms-are-zero} asks. It is for devices that cannot set such a mode in the processor.
 */
public final class FlushSubnormals implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        boolean changed = false;
        for (Inst inst : fn.instructions()) {
            if (!computes(inst)) continue;
            Builder b = Builder.before(inst);
            for (int i = 0; i < inst.operandCount(); i++) {
                if (!flushes(inst.operand(i).type())) continue;
                inst.setOperand(i, flushed(b, inst.operand(i)));
                changed = true;
            }
            if (!flushes(inst.type())) continue;
            List<Inst> users = List.copyOf(inst.users());
            b.moveBefore(Objects.requireNonNull(inst.next()));
            Value result = flushed(b, inst);
            for (Inst user : users) user.replaceOperand(inst, result);
        }
        return changed;
    }

    /** Operations on the sign alone only move bits. */
    private static boolean computes(Inst inst) {
        return switch (inst.op()) {
            case FNEG, FABS, COPYSIGN -> false;
            case FCMP, FPTRUNC, FPEXT -> true;
            default -> inst.op().kind() == Op.Kind.ARITHMETIC;
        };
    }

    private static boolean flushes(Type type) {
        return type.isFloat() && type.bits() > 16;
    }

    private static Value flushed(Builder b, Value x) {
        Type type = x.type();
        Value least = Constant.real(type, type.bits() == 32 ? Float.MIN_NORMAL : Double.MIN_NORMAL);
        Value tiny = b.compare(Comparison.FOLT, b.op(Op.FABS, x), least);
        return b.select(tiny, b.op(Op.COPYSIGN, Constant.zero(type), x), x);
    }
}
