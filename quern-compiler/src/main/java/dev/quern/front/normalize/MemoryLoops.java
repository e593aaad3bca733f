package dev.quern.front.normalize;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.legalize.BlockExpansion;

import org.jspecify.annotations.Nullable;

/** Expands memmove, and memcpy or memset of a variable length, into loops. */
final class MemoryLoops {
    private MemoryLoops() {}

    /** If this is a well-typed call of memcpy, memmove or memset, puts a loop ahead of it. */
    static boolean expand(Inst call, String name) {
        boolean fills = name.equals("memset");
        if (!(fills || name.equals("memcpy") || name.equals("memmove"))
                || call.operandCount() != 4
                || !(call.operand(0).type() instanceof Type.Pointer)
                || !(fills
                        ? call.operand(1).type().equals(Type.I8)
                        : call.operand(1).type() instanceof Type.Pointer)
                || !(call.operand(2).type() instanceof Type.Int)) return false;
        Builder b = Builder.before(call);
        int step = Math.clamp(call.alignment(), 1, divisor(call.operand(2)));
        Value length = b.resize(call.operand(2), b.function().module().sizeType(), false);
        Value pieces = b.op(Op.LSHR, length, Integer.numberOfTrailingZeros(step));
        Value backwards =
                name.equals("memmove") ? isAbove(b, call.operand(0), call.operand(1)) : null;
        call.setFlags(Constant.matches(call.operand(3), 1) ? Flags.VOLATILE : 0);
        new BlockExpansion(step, step, step, 0).loop(call, pieces, backwards);
        return true;
    }

    /** A power of two, at most 4, that is known to divide the length. */
    private static int divisor(Value length) {
        long multiple = 1;
        if (length instanceof Constant.Scalar known) multiple = known.bits();
        if (length instanceof Inst inst
                && inst.operandCount() == 2
                && inst.operand(1) instanceof Constant.Scalar by) {
            if (inst.op() == Op.SHL) multiple = 1L << Math.min(by.bits() & 63, 2);
            if (inst.op() == Op.MUL || inst.op() == Op.AND) multiple = by.bits();
        }
        return (int) Long.lowestOneBit(multiple | Integer.BYTES);
    }

    /** Whether the destination may start inside the source; null if the two cannot overlap. */
    private static @Nullable Value isAbove(Builder b, Value to, Value from) {
        AddressSpace target = ((Type.Pointer) to.type()).space();
        AddressSpace source = ((Type.Pointer) from.type()).space();
        if (!target.encloses(source) && !source.encloses(target)) return null;
        Type common = target.encloses(source) ? to.type() : from.type();
        return b.compare(
                Comparison.UGT,
                b.cast(Op.ADDRSPACECAST, to, common),
                b.cast(Op.ADDRSPACECAST, from, common));
    }
}
