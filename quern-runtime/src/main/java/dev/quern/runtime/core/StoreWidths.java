package dev.quern.runtime.core;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.library.Library;
import dev.quern.ir.Cloner;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Type;

/** Finds out how small a part of a buffer a kernel can write. */
final class StoreWidths {
    private StoreWidths() {}

    /** Whether a kernel that writes a byte of an aligned int in a buffer writes all four. */
    static boolean areWholeInts(Function kernel, Library library) {
        Module module = Cloner.extractKernel(kernel).module();
        library.link(module);
        for (Function fn : module.functions()) {
            for (Inst inst : fn.instructions()) {
                long size = bytesWritten(inst, module.pointerBits());
                if (size > 0
                        && mayReachBuffer(inst)
                        && (size | inst.alignment()) % Integer.BYTES != 0) return false;
            }
        }
        return true;
    }

    private static long bytesWritten(Inst inst, int pointerBits) {
        return switch (inst.op()) {
            case STORE, ATOMIC_RMW, CMPXCHG -> inst.operand(1).type().storeSize(pointerBits);
            case MEMCPY, MEMSET -> ((Constant.Scalar) inst.operand(2)).bits();
            default -> 0;
        };
    }

    private static boolean mayReachBuffer(Inst write) {
        AddressSpace space = ((Type.Pointer) write.operand(0).type()).space();
        return space != AddressSpace.PRIVATE && space != AddressSpace.LOCAL;
    }
}
