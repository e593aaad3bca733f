package dev.quern.cpu.vector;

import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.pass.FunctionPass;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Cuts very long blocks into pieces. LLVM selects instructions a block at a time, and on long
 * chains of arithmetic that takes cubic time. It would join plain jumps again, so each cut is a
 * branch on a volatile zero.
 */
public final class CutLongBlocks implements FunctionPass {
    private static final int LONGEST = 1000;
    private static final int PIECE = 200;

    @Override
    public boolean run(Function fn) {
        Inst flag = null;
        for (Block block : List.copyOf(fn.blocks())) {
            var movable = new ArrayList<Inst>();
            for (Inst inst : block) {
                if (inst.op() == Op.ALLOCA) movable.clear();
                else if (inst.op() != Op.PHI) movable.add(inst);
            }
            if (movable.size() <= LONGEST) continue;
            if (flag == null) flag = newFlag(fn);
            // Last first, so that each instruction is moved once.
            for (int at = movable.size() - PIECE; at >= PIECE / 2; at -= PIECE)
                cutBefore(movable.get(at), flag);
        }
        return flag != null;
    }

    private static Inst newFlag(Function fn) {
        Builder b = Builder.before(fn.entry().afterPhis());
        Inst flag = b.alloca(1, 1);
        clear(Builder.before(Objects.requireNonNull(flag.next())), flag);
        return flag;
    }

    private static void cutBefore(Inst first, Inst flag) {
        Block head = first.parent();
        Block rest = head.splitAt(first);
        Block never = head.function().addBlock();
        var b = new Builder(head);
        Inst value = b.load(Type.I8, flag, 1);
        value.setFlags(Flags.VOLATILE);
        b.branch(b.compare(Comparison.EQ, value, 0), rest, never).setFlags(Flags.LIKELY);
        b.moveToEnd(never);
        clear(b, flag);
        b.jump(rest);
    }

    private static void clear(Builder b, Inst flag) {
        b.store(flag, Constant.zero(Type.I8), 1).setFlags(Flags.VOLATILE);
    }
}
