package dev.quern.front.normalize;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/** Expands memmove, and memcpy or memset of a variable length, into loops. */
final class MemoryLoops {
    private MemoryLoops() {}

    /** Puts a loop ahead of a call of memcpy, memmove or memset, unless its types are wrong. */
    static boolean expand(Inst call, String name) {
        boolean fills = name.equals("memset");
        if (call.operandCount() != 4
                || !(call.operand(0).type() instanceof Type.Pointer)
                || !(fills
                        ? call.operand(1).type().equals(Type.I8)
                        : call.operand(1).type() instanceof Type.Pointer)
                || !(call.operand(2).type() instanceof Type.Int)) return false;
        Function fn = call.parent().function();
        Type size = fn.module().sizeType();
        Builder b = Builder.before(call);
        int step =
                Math.min(
                        Math.min(Math.max(call.alignment(), 1), Integer.BYTES),
                        divisor(call.operand(2)));
        Type unit = Type.integer(Byte.SIZE * step);
        Value length = b.resize(call.operand(2), size, false);
        Value backwards =
                name.equals("memmove") ? isAbove(b, call.operand(0), call.operand(1)) : null;
        Value pattern =
                fills ? b.op(Op.MUL, b.resize(call.operand(1), unit, false), 0x01010101) : null;

        Block head = call.parent();
        Block rest = head.splitAt(call);
        Block loop = fn.addBlock();
        b.moveToEnd(head);
        b.branch(b.compare(Comparison.NE, length, 0), loop, rest);
        b.moveToEnd(loop);
        Inst done = b.emit(Op.PHI, size);
        Value next = b.op(Op.ADD, done, step);
        Value offset = backwards == null ? done : b.select(backwards, b.sub(length, next), done);
        int flags = Constant.matches(call.operand(3), 1) ? Flags.VOLATILE : 0;
        if (pattern == null)
            pattern = b.load(unit, b.ptrAdd(call.operand(1), offset), step).withFlags(flags);
        b.store(b.ptrAdd(call.operand(0), offset), pattern, step).setFlags(flags);
        b.branch(b.compare(Comparison.ULT, next, length), loop, rest);
        done.add(Constant.zero(size), head);
        done.add(next, loop);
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
