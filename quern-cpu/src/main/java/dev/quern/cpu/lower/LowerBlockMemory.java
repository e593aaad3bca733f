package dev.quern.cpu.lower;

import dev.quern.cpu.plan.Pointee;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.pass.FunctionPass;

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
        Builder b = Builder.before(fn.entry().afterPhis());
        Inst copy = b.alloca(struct.size(), struct.alignment());
        copy.setName(param.name());
        param.replaceUsesWith(copy);
        b.memcpy(copy, param, struct.size(), struct.alignment());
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
        long size = ((Constant.Scalar) inst.operand(2)).bits();
        int piece = unit * ELEMENTS_A_PIECE;
        long done = size / piece > MOST_UNROLLED_PIECES ? size / piece * piece : 0;
        if (done > 0) loop(inst, done, unit);
        Builder b = Builder.before(inst);
        while (done < size) {
            int bytes = (int) Long.highestOneBit(Math.min(piece, size - done));
            int element = Math.min(unit, bytes);
            move(b, inst, Constant.i64(done), element, bytes / element);
            done += bytes;
        }
        inst.erase();
    }

    private static void loop(Inst inst, long end, int unit) {
        Builder b = Builder.before(inst);
        Block before = inst.parent();
        Block after = before.splitAt(inst);
        Block body = before.function().addBlock();
        b.moveToEnd(before);
        b.jump(body);
        b.moveToEnd(body);
        Inst offset = Builder.phi(body, Type.I64);
        move(b, inst, offset, unit, ELEMENTS_A_PIECE);
        Value next = b.op(Op.ADD, offset, (long) unit * ELEMENTS_A_PIECE);
        offset.add(Constant.i64(0), before);
        offset.add(next, body);
        b.branch(b.compare(Comparison.ULT, next, end), body, after);
    }

    private static void move(Builder b, Inst inst, Value offset, int elementSize, int count) {
        Type element = Type.integer(8 * elementSize);
        Value value =
                inst.op() == Op.MEMCPY
                        ? b.load(
                                element.withLanes(count),
                                b.ptrAdd(inst.operand(1), offset),
                                elementSize)
                        : b.splat(
                                b.op(Op.MUL, b.resize(inst.operand(1), element, false), 0x01010101),
                                count);
        b.store(b.ptrAdd(inst.operand(0), offset), value, elementSize);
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
