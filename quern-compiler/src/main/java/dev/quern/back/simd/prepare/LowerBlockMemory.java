package dev.quern.back.simd.prepare;

import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.transform.legalize.BlockExpansion;
import dev.quern.transform.legalize.Legalize;
import dev.quern.transform.legalize.Missing;

/** Leaves only loads and stores whose elements take 1, 2, 4 or 8 bytes. */
final class LowerBlockMemory extends Legalize {
    private static final int ELEMENTS_A_PIECE = 4;
    private static final int MOST_UNROLLED_PIECES = 8;

    LowerBlockMemory() {
        super(Missing.ODD_WIDTH_ACCESS);
    }

    @Override
    public boolean run(Function fn) {
        // A kernel that only reads a struct argument shares it among all work-items.
        boolean changed =
                BlockExpansion.copyByValue(fn, param -> !fn.isKernel() || !isOnlyRead(param));
        changed |= BlockExpansion.expandAll(fn, LowerBlockMemory::expansion);
        return super.run(fn) || changed;
    }

    private static boolean isOnlyRead(Local pointer) {
        for (Inst user : pointer.users()) {
            boolean reads =
                    switch (user.op()) {
                        case LOAD -> true;
                        case MEMCPY -> !user.operand(0).equals(pointer);
                        case PTRADD, ADDRSPACECAST -> isOnlyRead(user);
                        default -> false;
                    };
            if (!reads) return false;
        }
        return true;
    }

    private static BlockExpansion expansion(Inst inst) {
        int unit = Math.clamp(inst.alignment(), 1, 4);
        return new BlockExpansion(unit * ELEMENTS_A_PIECE, unit, unit, MOST_UNROLLED_PIECES);
    }
}
