package dev.quern.vulkan.lower;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.Overload;
import dev.quern.builtin.library.Library;
import dev.quern.builtin.type.PointerType;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.Pass;

/**
 * Lets a kernel take views that start anywhere in a buffer. A shader reaches a buffer through an
 * array whose elements are as wide as an access is aligned, so a wrong alignment moves the access.
 */
record WeakenAlignment(int alignment, Library library) implements Pass {
    /** Makes no plain access to a buffer rely on more than the alignment. */
    @Override
    public boolean run(Module module) {
        boolean changed = library.link(module, overload -> !accessesPlainly(overload));
        for (Function fn : module.functions()) {
            for (Inst inst : fn.instructions()) {
                if (inst.alignment() <= alignment || !isPlainBufferAccess(inst)) continue;
                inst.setAlignment(alignment);
                changed = true;
            }
        }
        return changed;
    }

    private static boolean accessesPlainly(Overload overload) {
        return !overload.name().startsWith("atom")
                && overload.parameters().stream().anyMatch(PointerType.class::isInstance);
    }

    private static boolean isPlainBufferAccess(Inst inst) {
        if (inst.op() == Op.ATOMIC_RMW || inst.op() == Op.CMPXCHG || inst.has(Flags.ATOMIC))
            return false;
        for (Value operand : inst.operands()) {
            if (operand.type() instanceof Type.Pointer pointer
                    && pointer.space() != AddressSpace.PRIVATE
                    && pointer.space() != AddressSpace.LOCAL) return true;
        }
        return false;
    }
}
