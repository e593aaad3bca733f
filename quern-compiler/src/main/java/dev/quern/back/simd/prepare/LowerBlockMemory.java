package dev.quern.back.simd.prepare;

import dev.quern.back.simd.plan.Pointee;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.legalize.BlockExpansion;

/** Leaves only loads and stores whose elements take 1, 2, 4 or 8 bytes. */
final class LowerBlockMemory implements FunctionPass {
    private static final int ELEMENTS_A_PIECE = 4;
    private static final int MOST_UNROLLED_PIECES = 8;

    @Override
    public boolean run(Function fn) {
        boolean changed = false;
        for (Param param : fn.params()) changed |= copyByValue(fn, param);
        for (Inst inst : fn.instructions()) {
            switch (inst.op()) {
                case MEMCPY, MEMSET -> expand(inst);
                case LOAD, STORE -> {
                    if (!accessBytes(inst)) continue;
                }
                default -> {
                    continue;
                }
            }
            changed = true;
        }
        return changed;
    }

    /** A kernel that only reads a struct argument shares it among all work-items. */
    private static boolean copyByValue(Function fn, Param param) {
        Param.ByValue struct = param.byValue();
        if (struct == null || (fn.isKernel() && isOnlyRead(param))) return false;
        BlockExpansion.copyOnEntry(fn, param, struct);
        if (!fn.isKernel()) param.setByValue(null);
        return true;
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

    private static void expand(Inst inst) {
        int unit = Math.clamp(inst.alignment(), 1, 4);
        new BlockExpansion(unit * ELEMENTS_A_PIECE, unit, unit, MOST_UNROLLED_PIECES).expand(inst);
    }

    /** Turns an access to an integer of unusual width into one to its bytes. */
    private static boolean accessBytes(Inst inst) {
        Type type = Pointee.accessedType(inst);
        if (!(type instanceof Type.Int) || (type.bits() >= 8 && Integer.bitCount(type.bits()) == 1))
            return false;
        int size = type.storeSize(64);
        Type bytes = Type.I8.withLanes(size);
        Type whole = Type.integer(8 * size);
        Builder b = Builder.before(inst);
        if (inst.op() == Op.STORE)
            inst.setOperand(1, b.cast(Op.BITCAST, b.resize(inst.operand(1), whole, false), bytes));
        else
            inst.replaceWith(
                    b.resize(
                            b.cast(Op.BITCAST, b.emitLike(inst, bytes, inst.operand(0)), whole),
                            type,
                            false));
        return true;
    }
}
