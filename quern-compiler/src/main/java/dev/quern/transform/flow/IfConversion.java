package dev.quern.transform.flow;

import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.Costs;

import java.util.List;

/**
 * Replaces a branch around a few pure instructions with selects. Loads and effects are never
 * speculated, and a branch that is marked likely stays.
 *
 * <pre>
 *   diamond    triangle    chain
 *     head       head       head
 *     /  \       | \        | \
 *    a    b      |  a       |  a
 *     \  /       | /        | / \
 *     join       join      join  other
 * </pre>
 */
final class IfConversion {
    private static final int MAX_ARM_COST = 8;
    private static final int MAX_SELECT_COST = 16;
    private static final int DIVISION_COST = 6;

    private IfConversion() {}

    /** Converts the branch that ends {@code head} if it can, and says whether it did. */
    static boolean apply(Block head) {
        Inst branch = head.terminator();
        if (branch.op() != Op.BRANCH || branch.has(Flags.LIKELY)) return false;
        Block then = branch.block(0);
        Block otherwise = branch.block(1);
        boolean cheapThen = isCheapArm(then, head);
        boolean cheapOtherwise = isCheapArm(otherwise, head);
        if (cheapThen && jumpsTo(then, otherwise)) return flatten(head, then, head, otherwise);
        if (cheapOtherwise && jumpsTo(otherwise, then)) return flatten(head, head, otherwise, then);
        if (cheapThen && cheapOtherwise && then.terminator().op() == Op.JUMP) {
            Block join = then.terminator().block(0);
            if (jumpsTo(otherwise, join)) return flatten(head, then, otherwise, join);
        }
        return (cheapThen && mergeChain(head, then, otherwise))
                || (cheapOtherwise && mergeChain(head, otherwise, then));
    }

    private static boolean jumpsTo(Block block, Block target) {
        return block.terminator().op() == Op.JUMP && block.terminator().block(0) == target;
    }

    private static boolean isCheapArm(Block arm, Block head) {
        if (arm == head || !arm.hasOnePredecessor()) return false;
        int cost = 0;
        for (Inst inst : arm) {
            if (inst.op().isTerminator()) return true;
            cost += isDivision(inst) ? DIVISION_COST * Costs.of(inst) : Costs.of(inst);
            if (!inst.op().isPure() || cost > MAX_ARM_COST) return false;
        }
        return false;
    }

    private static boolean isDivision(Inst inst) {
        return switch (inst.op()) {
            case FDIV, SQRT -> true;
            case SDIV, UDIV, SREM, UREM -> !(inst.operand(1) instanceof Constant);
            default -> false;
        };
    }

    /**
     * The join is reached from {@code ifTrue} and {@code ifFalse}, one of which may be the head.
     */
    private static boolean flatten(Block head, Block ifTrue, Block ifFalse, Block join) {
        if (!mergeInputs(head, ifTrue, ifFalse, join)) return false;
        int loopFlags = ifTrue.terminator().flags() | ifFalse.terminator().flags();
        Cfg.jumpOnlyTo(head, join);
        head.terminator().setFlags(loopFlags & Cfg.LOOP_FLAGS);
        if (ifTrue != head) Cfg.disconnect(ifTrue);
        if (ifFalse != head) Cfg.disconnect(ifFalse);
        return true;
    }

    /** Moves both arms into the head, and gives the join's phis one input from there for both. */
    private static boolean mergeInputs(Block head, Block ifTrue, Block ifFalse, Block join) {
        if (Cfg.isHugeJoin(join)) return false;
        List<Inst> phis = join.phis();
        int cost = 0;
        for (Inst phi : phis) {
            if (!phi.incoming(ifTrue).equals(phi.incoming(ifFalse))) cost += phi.type().lanes();
        }
        if (cost > MAX_SELECT_COST) return false;
        hoist(ifTrue, head);
        hoist(ifFalse, head);
        Builder b = Builder.before(head.terminator());
        for (Inst phi : phis) {
            Value merged = phi.incoming(ifTrue);
            if (!merged.equals(phi.incoming(ifFalse))) {
                merged = b.select(head.terminator().operand(0), merged, phi.incoming(ifFalse));
            }
            int index = phi.indexOf(head);
            if (index < 0) phi.add(merged, head);
            else phi.setOperand(index, merged);
        }
        return true;
    }

    private static void hoist(Block arm, Block head) {
        if (arm == head) return;
        for (Inst inst : arm) {
            if (inst.op().isTerminator()) return;
            inst.detach();
            head.insert(inst, head.terminator());
        }
    }

    /** Makes one branch of the two that {@code a && b} or {@code a || b} gives. */
    private static boolean mergeChain(Block head, Block arm, Block join) {
        Inst first = head.terminator();
        Inst second = arm.terminator();
        if (second.op() != Op.BRANCH || second.has(Flags.LIKELY)) return false;
        int joinSide = second.indexOf(join);
        if (joinSide < 0 || second.block(0) == second.block(1)) return false;
        Block other = second.block(1 - joinSide);
        boolean armIfTrue = first.block(0) == arm;
        if (!mergeInputs(head, armIfTrue ? arm : head, armIfTrue ? head : arm, join)) return false;
        Builder b = Builder.before(first);
        // The first condition is made to lead to the join on the same outcome as the second.
        Value lead = first.indexOf(join) == joinSide ? first.operand(0) : b.not(first.operand(0));
        Value both = b.op(joinSide == 0 ? Op.OR : Op.AND, lead, second.operand(0));
        b.branch(both, second.block(0), second.block(1)).setFlags(first.flags() | second.flags());
        first.erase();
        other.replacePhiSource(arm, head);
        Cfg.disconnect(arm);
        return true;
    }
}
