package dev.quern.transform.legalize;

import dev.quern.analysis.IntRange;
import dev.quern.analysis.Ranges;
import dev.quern.eval.Pointers;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

/**
 * Keeps a huge index from wrapping into range when it is multiplied by its element's size, or added
 * to other offsets. It must run before any pass that folds those with the kernel's own arithmetic,
 * which may wrap.
 */
public final class GuardOffsets implements FunctionPass {
    /** Whether {@code index} times {@code size} needs no guard. */
    public static boolean isInReach(IntRange index, long size) {
        return index.magnitude() * Math.abs((double) size) < Pointers.REACH;
    }

    @Override
    public boolean run(Function fn) {
        // The library keeps coordinates inside an image.
        if (fn.has(Function.Trait.LIBRARY)
                && fn.parameterTypes().stream().anyMatch(Type.Image.class::isInstance))
            return false;
        boolean changed = false;
        for (Inst inst : fn.instructions()) {
            if (inst.op() == Op.PTRADD && inst.operand(1).type().equals(Type.I64))
                changed |= guard(inst);
        }
        return changed;
    }

    private static boolean guard(Inst sum) {
        Value index = sum.operand(1);
        if (index.is(Op.SCALE)) return false;
        long size = 1;
        if (index instanceof Inst negation
                && negation.op() == Op.SUB
                && Constant.matches(negation.operand(0), 0)) {
            index = negation.operand(1);
            size = -1;
        }
        if (index instanceof Inst product
                && product.op() == Op.MUL
                && product.has(Flags.NO_SIGNED_WRAP)
                && product.operand(1) instanceof Constant.Scalar factor) {
            index = product.operand(0);
            size *= factor.bits();
        }
        if (isInReach(Ranges.of(index), size)) return false;
        sum.setOperand(1, Builder.before(sum).op(Op.SCALE, index, size));
        return true;
    }
}
