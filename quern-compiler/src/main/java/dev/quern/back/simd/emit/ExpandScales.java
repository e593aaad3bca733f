package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.PointerCode;
import dev.quern.eval.Pointers;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

import java.util.List;
import java.util.Objects;

/** Spells out the guarded offsets of vectorized code. */
final class ExpandScales implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        boolean changed = false;
        for (Inst inst : fn.instructions()) {
            if (inst.op() != Op.SCALE) continue;
            Builder b = Builder.before(inst);
            Value index = inst.operand(0);
            long size = Objects.requireNonNull(Constant.splatOf(inst.operand(1))).bits();
            Value product = b.op(Op.MUL, index, size);
            // An address is only formed of an offset that has passed its check.
            for (Inst user : List.copyOf(inst.users())) {
                if (user.op() == Op.PTRADD) user.replaceOperand(inst, product);
            }
            inst.replaceWith(
                    b.select(
                            PointerCode.isInReach(b, index, size),
                            product,
                            Constant.of(inst.type(), Pointers.FAR)));
            changed = true;
        }
        return changed;
    }
}
