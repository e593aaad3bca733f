package dev.quern.transform;

import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;

/** Estimates of code size, in scalar operations. */
public final class Costs {
    private static final int CALL = 4;
    private static final int CONVERGENT = 8;

    private Costs() {}

    public static int of(Inst inst) {
        return switch (inst.op()) {
            case PHI, ALLOCA, JUMP, RET, UNREACHABLE, BITCAST, ADDRSPACECAST, SHUFFLE -> 0;
            case EXTRACT, INSERT -> 1;
            case CALL -> CALL + inst.operandCount();
            case SWITCH -> inst.operandCount();
            case STORE -> inst.operand(1).type().lanes();
            case BARRIER, SUB_GROUP_BARRIER, SUB_GROUP_SHUFFLE, SUB_GROUP_BALLOT -> CONVERGENT;
            default -> inst.type().lanes();
        };
    }

    public static long of(Function fn) {
        long size = 0;
        for (Block block : fn.blocks()) {
            for (Inst inst : block) size += of(inst);
        }
        return size;
    }
}
