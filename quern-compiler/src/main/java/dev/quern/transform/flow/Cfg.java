package dev.quern.transform.flow;

import dev.quern.analysis.BlockOrder;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import java.util.BitSet;
import java.util.List;

/** Edits of the control-flow graph that keep the phis right. */
public final class Cfg {
    /** The flags that a back edge carries for its loop. */
    public static final int LOOP_FLAGS = Flags.UNROLL | Flags.NO_UNROLL;

    private static final int MAX_EDITED_PHI = 1024;

    private Cfg() {}

    /** Finding a phi's input is a search, so editing each edge into a huge join would be slow. */
    static boolean isHugeJoin(Block block) {
        Inst first = block.first();
        return first != null && first.op() == Op.PHI && first.operandCount() > MAX_EDITED_PHI;
    }

    /** Deletes the blocks that the entry does not reach, and says whether there were any. */
    public static boolean removeUnreachable(Function fn) {
        return retainOnly(fn, BlockOrder.reversePostorder(fn));
    }

    public static boolean retainOnly(Function fn, List<Block> reachable) {
        if (reachable.size() == fn.blocks().size()) return false;
        var kept = new BitSet();
        for (Block block : reachable) kept.set(block.id());
        return fn.removeBlocks(block -> !kept.get(block.id()));
    }

    /** Redirects some of a block's predecessors through a new block, which is returned. */
    public static Block splitPredecessors(Block block, List<Block> sources) {
        Block middle = block.function().addBlock();
        for (Inst phi : block.phis()) {
            Value input = phi.incoming(sources.getFirst());
            if (sources.size() > 1) {
                Inst merged = Builder.phi(middle, phi.type());
                for (Block source : sources) merged.add(phi.incoming(source), source);
                input = merged;
            }
            for (Block source : sources) phi.remove(phi.indexOf(source));
            phi.add(input, middle);
        }
        for (Block source : sources) source.terminator().replaceBlock(block, middle);
        new Builder(middle).jump(block);
        return middle;
    }

    /** Where a branch or switch goes for this condition. Undefined bits count as zeros. */
    public static Block target(Inst terminator, Constant condition) {
        long bits = Constant.bitsOf(condition, 0);
        if (terminator.op() == Op.BRANCH) return terminator.block(bits != 0 ? 0 : 1);
        for (int i = 1; i < terminator.operandCount(); i++) {
            if (((Constant.Scalar) terminator.operand(i)).bits() == bits)
                return terminator.block(i);
        }
        return terminator.block(0);
    }

    /** Turns a branch or switch on a constant into a jump, and says whether it was one. */
    public static boolean foldConstantBranch(Block block) {
        Inst terminator = block.terminator();
        if (terminator.op() != Op.BRANCH && terminator.op() != Op.SWITCH) return false;
        if (!(terminator.operand(0) instanceof Constant condition)) return false;
        jumpOnlyTo(block, target(terminator, condition));
        return true;
    }

    /** Replaces a block's terminator with a jump. The target's phis must have inputs from it. */
    static void jumpOnlyTo(Block block, Block target) {
        for (Block successor : block.successors()) {
            if (successor != target) successor.removePhiInputs(block);
        }
        Inst old = block.terminator();
        Builder.before(old).jump(target).setFlags(old.flags() & LOOP_FLAGS);
        old.erase();
    }

    /** Removes an unreachable block's outgoing edges, so that its successors can be simplified. */
    public static void disconnect(Block block) {
        for (Block successor : block.successors()) successor.removePhiInputs(block);
        block.terminator().erase();
        new Builder(block).unreachable();
    }
}
