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

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.function.Predicate;

/**
 * How a target turns a {@code memcpy} or {@code memset} into loads and stores.
 *
 * @param piece the most bytes that one access moves
 * @param element the most bytes in one of its lanes
 * @param alignment what both addresses are known to be multiples of
 * @param mostUnrolled past this many pieces, a loop moves them
 */
public record BlockExpansion(int piece, int element, int alignment, int mostUnrolled) {
    private static final long EVERY_BYTE = 0x01010101;

    /** Chooses the expansion of a {@code memcpy} or {@code memset}, or null to keep it. */
    public interface Choice {
        @Nullable BlockExpansion of(Inst inst);
    }

    /** Expands a function's copies and fills, and says whether it changed anything. */
    public static boolean expandAll(Function fn, Choice choice) {
        boolean changed = false;
        // Last first, so that splitting a block for a loop never moves much of it.
        for (Inst inst : fn.instructions().reversed()) {
            if (!inst.is(Op.MEMCPY) && !inst.is(Op.MEMSET)) continue;
            BlockExpansion expansion = choice.of(inst);
            if (expansion != null) expansion.expand(inst);
            changed |= expansion != null;
        }
        return changed;
    }

    /**
     * Gives a function an explicit copy of each chosen struct that it takes by value, and says
     * whether there was one. A kernel keeps the attribute, which tells how the host passes it.
     */
    public static boolean copyByValue(Function fn, Predicate<Param> isChosen) {
        boolean changed = false;
        for (Param param : fn.params()) {
            if (param.byValue() == null || !isChosen.test(param)) continue;
            List<Inst> users = List.copyOf(param.users());
            Value copy = copyFor(param, param, Builder.before(fn.entry().afterPhis()));
            for (Inst user : users) user.replaceOperand(param, copy);
            if (!fn.isKernel()) param.setByValue(null);
            changed = true;
        }
        return changed;
    }

    /**
     * What a parameter receives: the argument, or a private copy of it if it is passed by value.
     */
    public static Value copyFor(Param param, Value argument, Builder b) {
        Param.ByValue struct = param.byValue();
        if (struct == null) return argument;
        Inst copy = b.alloca(struct.size(), struct.alignment());
        copy.setName(param.name());
        b.memcpy(copy, argument, struct.size(), struct.alignment());
        return b.cast(Op.ADDRSPACECAST, copy, param.type());
    }

    private void expand(Inst inst) {
        long size = ((Constant.Scalar) inst.operand(2)).bits();
        long done = size / piece > mostUnrolled ? size / piece * piece : 0;
        if (done > 0) loop(inst, Constant.of(inst.operand(2).type(), done / piece), null);
        Builder b = Builder.before(inst);
        while (done < size) {
            int bytes = (int) Long.highestOneBit(Math.min(piece, size - done));
            move(b, inst, Constant.of(inst.operand(2).type(), done), bytes);
            done += bytes;
        }
        inst.erase();
    }

    /**
     * Puts a loop over whole pieces ahead of a copy or fill, which may also be a call with the same
     * first two operands. It starts from the last piece if {@code backwards} is true.
     */
    public void loop(Inst inst, Value pieces, @Nullable Value backwards) {
        Builder b = Builder.before(inst);
        Block before = inst.parent();
        Block after = before.splitAt(inst);
        Block body = before.function().addBlock();
        b.moveToEnd(before);
        if (pieces instanceof Constant.Scalar known && known.bits() != 0) b.jump(body);
        else b.branch(b.compare(Comparison.NE, pieces, 0), body, after);
        b.moveToEnd(body);
        Inst index = Builder.phi(body, pieces.type());
        Value place = index;
        if (backwards != null) place = b.select(backwards, b.add(pieces, b.not(index)), index);
        move(b, inst, b.op(Op.MUL, place, piece), piece);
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
        if (inst.operand(1).type().isPointer()) {
            value =
                    b.load(lane.withLanes(lanes), b.ptrAdd(inst.operand(1), offset), aligned)
                            .withFlags(flags);
        } else {
            Value pattern =
                    inst.operand(1) instanceof Constant.Scalar known
                            ? Constant.of(lane, known.bits() * EVERY_BYTE)
                            : b.op(Op.MUL, b.resize(inst.operand(1), lane, false), EVERY_BYTE);
            value = b.splat(pattern, lanes);
        }
        b.store(b.ptrAdd(inst.operand(0), offset), value, aligned).setFlags(flags);
    }
}
