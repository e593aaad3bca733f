package dev.quern.back.simd.prepare;

import dev.quern.analysis.IntRange;
import dev.quern.analysis.Ranges;
import dev.quern.back.simd.plan.ChunkRanges;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.back.simd.plan.Variant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

/**
 * Drops the checks of accesses to memory of a known size, where the range of the offset shows that
 * they cannot fail.
 */
record ProveAccesses(Variant variant) implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        Ranges ranges = null;
        boolean changed = false;
        for (Inst inst : fn.instructions()) {
            if (!Pointee.isAccess(inst) || inst.has(Flags.PROVEN)) continue;
            Pointee address = Pointee.of(inst);
            long last = room(address.origin(), inst) - inst.accessType().storeSize(64);
            if (last < 0) continue;
            if (ranges == null) ranges = new Ranges(fn, new ChunkRanges(variant));
            IntRange offsets = Ranges.of(address.offset());
            if (!isWithin(offsets, last)) offsets = ranges.at(address.offset(), inst.parent());
            if (!isWithin(offsets, last)) continue;
            inst.setFlags(inst.flags() | Flags.PROVEN);
            changed = true;
        }
        return changed;
    }

    private static boolean isWithin(IntRange offsets, long last) {
        return offsets.min() >= 0 && offsets.max() <= last;
    }

    /** The bytes from an origin that an access is sure to be allowed. */
    private long room(Value origin, Inst access) {
        if (origin instanceof Global global)
            return global.isReadOnly() && !access.is(Op.LOAD) ? 0 : global.size();
        if (origin instanceof Param param
                && access.parent().function().isKernel()
                && variant.arguments().get(param.index()) instanceof Variant.Room(long size))
            return size;
        return origin.is(Op.ALLOCA) ? ((Inst) origin).size() : 0;
    }
}
