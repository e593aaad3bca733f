package dev.quern.shader.memory;

import dev.quern.analysis.Address;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.pass.FunctionPass;

/** Turns block copies, fills and structs passed by value into loads and stores. */
public final class ExpandBlockMemory implements FunctionPass {
    private static final int MOST_UNROLLED_PIECES = 32;

    @Override
    public boolean run(Function fn) {
        boolean changed = false;
        for (Param param : fn.params()) {
            Param.ByValue struct = param.byValue();
            if (struct == null || fn.isKernel()) continue;
            Builder b = Builder.before(fn.entry().afterPhis());
            Inst copy = b.alloca(struct.size(), struct.alignment());
            copy.setName(param.name());
            param.replaceUsesWith(b.cast(Op.ADDRSPACECAST, copy, param.type()));
            b.memcpy(copy, param, struct.size(), struct.alignment());
            param.setByValue(null);
        }
        for (Inst inst : fn.instructions().reversed()) {
            if (inst.op() != Op.MEMCPY && inst.op() != Op.MEMSET) continue;
            expand(inst);
            changed = true;
        }
        return changed;
    }

    private static void expand(Inst inst) {
        int alignment = alignment(inst, inst.operand(0));
        if (inst.op() == Op.MEMCPY)
            alignment = Math.min(alignment, alignment(inst, inst.operand(1)));
        int piece = alignment >= 16 ? 16 : Math.min(alignment, Integer.BYTES);
        long size = ((Constant.Scalar) inst.operand(2)).bits();
        long done = size / piece > MOST_UNROLLED_PIECES ? size / piece * piece : 0;
        if (done > 0) loop(inst, done, piece);
        Builder b = Builder.before(inst);
        while (done < size) {
            int bytes = (int) Long.highestOneBit(Math.min(piece, size - done));
            move(b, inst, Constant.of(inst.operand(2).type(), done), bytes);
            done += bytes;
        }
        inst.erase();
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

    private static void loop(Inst inst, long end, int piece) {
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
        b.branch(b.compare(Comparison.ULT, next, end / piece), body, after);
    }

    private static void move(Builder b, Inst inst, Value offset, int bytes) {
        Type element = Type.integer(8 * Math.min(bytes, Integer.BYTES));
        int lanes = Math.ceilDiv(bytes, Integer.BYTES);
        Value value =
                inst.op() == Op.MEMCPY
                        ? b.load(element.withLanes(lanes), b.ptrAdd(inst.operand(1), offset), bytes)
                        : b.splat(
                                b.op(Op.MUL, b.resize(inst.operand(1), element, false), 0x01010101),
                                lanes);
        b.store(b.ptrAdd(inst.operand(0), offset), value, bytes);
    }
}
