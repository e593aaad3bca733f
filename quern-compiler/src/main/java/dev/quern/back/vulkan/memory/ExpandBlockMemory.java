package dev.quern.back.vulkan.memory;

import dev.quern.analysis.Address;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.legalize.BlockExpansion;

/** Turns block copies, fills and structs passed by value into loads and stores. */
public final class ExpandBlockMemory implements FunctionPass {
    private static final int MOST_UNROLLED_PIECES = 32;

    @Override
    public boolean run(Function fn) {
        boolean changed = BlockExpansion.copyByValue(fn, _ -> !fn.isKernel());
        return BlockExpansion.expandAll(fn, ExpandBlockMemory::expansion) || changed;
    }

    private static BlockExpansion expansion(Inst inst) {
        int alignment = alignment(inst, inst.operand(0));
        if (inst.op() == Op.MEMCPY)
            alignment = Math.min(alignment, alignment(inst, inst.operand(1)));
        int piece = alignment >= 16 ? 16 : Math.min(alignment, Integer.BYTES);
        return new BlockExpansion(piece, Integer.BYTES, piece, MOST_UNROLLED_PIECES);
    }

    /** Every variable starts on a word, whatever its type. */
    private static int alignment(Inst inst, Value pointer) {
        Address address = Address.of(pointer);
        boolean onWord =
                address.isInBounds(0)
                        && !(address.base() instanceof Param)
                        && address.offset() % Integer.BYTES == 0;
        return Math.max(inst.alignment(), onWord ? Integer.BYTES : 1);
    }
}
