package dev.quern.transform.flow;

import dev.quern.analysis.BlockOrder;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

import java.util.BitSet;
import java.util.List;

/**
 * Removes needless control flow: folds branches, merges straight-line blocks, threads jumps through
 * empty blocks, and has {@link IfConversion} turn short branches into selects. It duplicates
 * nothing, and keeps loops apart and reducible.
 */
public final class SimplifyCfg implements FunctionPass {
    private static final int MAX_SWEEPS = 8;

    @Override
    public boolean run(Function fn) {
        if (fn.blocks().size() == 1) return false;
        boolean changed = false;
        for (int sweep = 0; ; sweep++) {
            List<Block> order = BlockOrder.reversePostorder(fn);
            changed |= Cfg.retainOnly(fn, order);
            if (sweep == MAX_SWEEPS || !sweep(order)) return changed;
            changed = true;
        }
    }

    private static boolean sweep(List<Block> order) {
        BitSet headers = loopHeaders(order);
        boolean changed = false;
        for (Block block : order) {
            if (block != order.getFirst() && block.predecessors().isEmpty()) {
                Cfg.disconnect(block);
                continue;
            }
            while (foldTerminator(block) || absorbSuccessor(block) || IfConversion.apply(block)) {
                changed = true;
            }
            if (block != order.getFirst() && !headers.get(block.id())) {
                changed |= bypassIfEmpty(block, headers) || threadKnownOutcomes(block, headers);
            }
        }
        return changed;
    }

    private static BitSet loopHeaders(List<Block> order) {
        var seen = new BitSet();
        var headers = new BitSet();
        for (Block block : order) {
            seen.set(block.id());
            Inst terminator = block.terminator();
            for (int i = 0; i < terminator.blockCount(); i++) {
                if (seen.get(terminator.block(i).id())) headers.set(terminator.block(i).id());
            }
        }
        return headers;
    }

    private static boolean foldTerminator(Block block) {
        Inst terminator = block.terminator();
        if (terminator.op() != Op.BRANCH && terminator.op() != Op.SWITCH) return false;
        if (Cfg.foldConstantBranch(block)) return true;
        if (block.successors().size() == 1) {
            Cfg.jumpOnlyTo(block, terminator.block(0));
            return true;
        }
        return terminator.op() == Op.SWITCH ? trimSwitch(terminator) : dropNegation(terminator);
    }

    private static boolean trimSwitch(Inst terminator) {
        int before = terminator.operandCount();
        for (int i = before - 1; i > 0; i--) {
            if (terminator.block(i) == terminator.block(0)) terminator.remove(i);
        }
        if (terminator.operandCount() != 2) return terminator.operandCount() < before;
        Builder b = Builder.before(terminator);
        Value matches = b.compare(Comparison.EQ, terminator.operand(0), terminator.operand(1));
        b.branch(matches, terminator.block(1), terminator.block(0)).setFlags(terminator.flags());
        terminator.erase();
        return true;
    }

    private static boolean dropNegation(Inst branch) {
        if (branch.has(Flags.LIKELY) || !(branch.operand(0) instanceof Inst not)) return false;
        if (not.op() != Op.XOR || !Constant.matches(not.operand(1), 1)) return false;
        // Only a block that has just become unreachable can hold a negation of itself.
        if (not.operand(0).is(Op.XOR)) return false;
        Block then = branch.block(0);
        branch.setOperand(0, not.operand(0));
        branch.setBlock(0, branch.block(1));
        branch.setBlock(1, then);
        return true;
    }

    private static boolean absorbSuccessor(Block block) {
        Inst jump = block.terminator();
        if (jump.op() != Op.JUMP) return false;
        Block next = jump.block(0);
        if (next == block || !next.hasOnePredecessor()) return false;
        for (Inst phi : next.phis()) phi.replaceWith(phi.operand(0));
        for (Block successor : next.successors()) successor.replacePhiSource(next, block);
        jump.erase();
        for (Inst inst : next) {
            inst.detach();
            block.insert(inst, null);
        }
        new Builder(next).unreachable();
        return true;
    }

    /** Redirects the predecessors of a block that holds only a jump to the jump's target. */
    private static boolean bypassIfEmpty(Block block, BitSet headers) {
        Inst jump = block.terminator();
        if (jump != block.first() || jump.op() != Op.JUMP || jump.flags() != 0) return false;
        Block target = jump.block(0);
        if (headers.get(target.id()) && !block.hasOnePredecessor()) return false;
        boolean changed = false;
        for (Block source : block.predecessors()) changed |= redirect(source, block, target);
        if (block.predecessors().isEmpty()) Cfg.disconnect(block);
        return changed;
    }

    /**
     * Jump threading: where a block only branches on a phi, predecessors that give a constant can
     * skip it.
     */
    private static boolean threadKnownOutcomes(Block block, BitSet headers) {
        Inst branch = block.terminator();
        Inst phi = branch.previous();
        if (branch.op() != Op.BRANCH || branch.flags() != 0) return false;
        if (phi == null || phi != block.first() || phi.op() != Op.PHI) return false;
        if (branch.operand(0) != phi || phi.useCount() != 1) return false;
        boolean changed = false;
        for (int i = phi.operandCount() - 1; i >= 0 && phi.operandCount() > 1; i--) {
            if (!(phi.operand(i) instanceof Constant outcome)) continue;
            Block target = Cfg.target(branch, outcome);
            if (headers.get(target.id()) || !redirect(phi.block(i), block, target)) continue;
            phi.remove(i);
            changed = true;
        }
        return changed;
    }

    /**
     * Redirects {@code source} past {@code skipped}, unless the target's phi inputs would conflict.
     */
    private static boolean redirect(Block source, Block skipped, Block target) {
        if (target == skipped || Cfg.isHugeJoin(target)) return false;
        List<Inst> phis = target.phis();
        boolean leadsThere = !phis.isEmpty() && phis.getFirst().indexOf(source) >= 0;
        for (Inst phi : phis) {
            if (!leadsThere) phi.add(phi.incoming(skipped), source);
            else if (!phi.incoming(source).equals(phi.incoming(skipped))) return false;
        }
        source.terminator().replaceBlock(skipped, target);
        return true;
    }
}
