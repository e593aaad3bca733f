package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.Pointee;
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
import dev.quern.transform.FunctionPass;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Cuts very long blocks into pieces. LLVM selects instructions a block at a time, and moves each
 * constant along the sums and products that follow it, which takes cubic time. It also orders each
 * access against all others. It would join plain jumps again, so each cut is a branch on a volatile
 * zero.
 */
public final class CutLongBlocks implements FunctionPass {
    /** A cut costs a little speed, so an unrolled hash such as SHA-256 stays within both. */
    private static final int LONGEST = 6000;

    private static final int MOST_CONSTANTS_IN_A_CHAIN = 100;

    private static final int MOST_ACCESSES = 400;

    @Override
    public boolean run(Function fn) {
        var cuts = new ArrayList<Inst>();
        for (Block block : fn.blocks()) findCuts(block, cuts);
        if (cuts.isEmpty()) return false;
        Inst flag = newFlag(fn);
        // Last first, so that each instruction is moved once.
        for (Inst first : cuts.reversed()) cutBefore(first, flag);
        return true;
    }

    private static void findCuts(Block block, List<Inst> cuts) {
        var constants = new HashMap<Value, Integer>();
        int length = 0;
        int accesses = 0;
        for (Inst inst : block) {
            if (inst.op() == Op.PHI || inst.op() == Op.ALLOCA) continue;
            int count = constantsLeadingTo(inst, constants);
            if (Pointee.isAccess(inst)) accesses++;
            if (++length > LONGEST
                    || accesses > MOST_ACCESSES
                    || count > MOST_CONSTANTS_IN_A_CHAIN) {
                cuts.add(inst);
                constants.clear();
                length = 0;
                accesses = 0;
            } else if (count > 0) {
                constants.put(inst, count);
            }
        }
    }

    /** The most constants on any chain of linear operations that ends in an instruction. */
    private static int constantsLeadingTo(Inst inst, Map<Value, Integer> known) {
        Op op = inst.op();
        if (op != Op.ADD && op != Op.SUB && op != Op.MUL && op != Op.SHL) return 0;
        Value a = inst.operand(0);
        Value b = inst.operand(1);
        int own = a instanceof Constant || b instanceof Constant ? 1 : 0;
        return own + Math.max(known.getOrDefault(a, 0), known.getOrDefault(b, 0));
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
