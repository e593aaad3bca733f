package dev.quern.transform.legalize;

import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/**
 * How a target turns a {@code memcpy} or {@code memset} into loads and stores.
 *
 * @param piece the most bytes that one access moves
 * @param element the most bytes in one of its lanes
 * @param alignment what both addresses are known to be multiples of
 * @param mostUnrolled past this many pieces, a loop moves them
 */
public record BlockExpansion(int piece, int element, int alignment, int mostUnrolled) {
    /** Makes explicit the copy that a function has of a struct passed by value. */
    public static void copyOnEntry(Function fn, Param param, Param.ByValue struct) {
        Builder b = Builder.before(fn.entry().afterPhis());
        Inst copy = b.alloca(struct.size(), struct.alignment());
        copy.setName(param.name());
        param.replaceUsesWith(b.cast(Op.ADDRSPACECAST, copy, param.type()));
        b.memcpy(copy, param, struct.size(), struct.alignment());
    }

    /** Replaces an instruction whose size is a constant. */
    public void expand(Inst inst) {
        long size = ((Constant.Scalar) inst.operand(2)).bits();
        long done = size / piece > mostUnrolled ? size / piece * piece : 0;
        if (done > 0) loop(inst, done / piece);
        Builder b = Builder.before(inst);
        while (done < size) {
            int bytes = (int) Long.highestOneBit(Math.min(piece, size - done));
            move(b, inst, Constant.of(inst.operand(2).type(), done), bytes);
            done += bytes;
        }
        inst.erase();
    }

    private void loop(Inst inst, long pieces) {
        Builder b = Builder.before(inst);
        Block before = inst.parent();
        Block after = before.splitAt(inst);
        Block body = before.function().addBlock();
        b.moveToEnd(before);
        b.jump(body);
        b.moveToEnd(body);
        Inst index = Builder.phi(body, inst.operand(2).type());
        move(b, inst, b.op(Op.MUL, index, piece), piece);
        Value next = b.op(Op.ADD, index, 1);
        index.add(Constant.zero(index.type()), before);
        index.add(next, body);
        b.branch(b.compare(Comparison.ULT, next, pieces), body, after);
    }

    private void move(Builder b, Inst inst, Value offset, int bytes) {
        Type lane = Type.integer(Byte.SIZE * Math.min(bytes, element));
        int lanes = Math.ceilDiv(bytes, element);
        int aligned = Math.min(bytes, alignment);
        int flags = inst.flags() & Flags.VOLATILE;
        Value value;
        if (inst.op() == Op.MEMCPY) {
            Inst load = b.load(lane.withLanes(lanes), b.ptrAdd(inst.operand(1), offset), aligned);
            load.setFlags(flags);
            value = load;
        } else {
            value =
                    b.splat(
                            b.op(Op.MUL, b.resize(inst.operand(1), lane, false), 0x01010101),
                            lanes);
        }
        b.store(b.ptrAdd(inst.operand(0), offset), value, aligned).setFlags(flags);
    }
}
