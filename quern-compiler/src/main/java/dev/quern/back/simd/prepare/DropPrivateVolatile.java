package dev.quern.back.simd.prepare;

import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.transform.FunctionPass;

/**
 * Makes a plain variable of a volatile private integer that is assigned in one place. Kernels
 * declare an id so to steer a GPU's register allocator, which hides how it varies between lanes.
 * Nothing can observe such a variable. The counter of a delay loop stays volatile, as does a float
 * or its bits, which may be meant to stop operations from being fused or reordered.
 */
final class DropPrivateVolatile implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        boolean changed = false;
        for (Inst variable : fn.instructions()) {
            if (variable.op() != Op.ALLOCA || !isAssignedOnce(variable)) continue;
            for (Inst access : variable.users()) {
                changed |= access.has(Flags.VOLATILE);
                access.setFlags(access.flags() & ~Flags.VOLATILE);
            }
        }
        return changed;
    }

    private static boolean isAssignedOnce(Inst variable) {
        int stores = 0;
        for (Inst user : variable.users()) {
            if (user.op() == Op.LOAD) continue;
            if (user.op() != Op.STORE
                    || !(user.accessType() instanceof Type.Int)
                    || user.operand(1).is(Op.BITCAST)) return false;
            stores++;
        }
        return stores == 1;
    }
}
