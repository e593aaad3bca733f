package dev.quern.transform.scalar;

import dev.quern.analysis.Address;
import dev.quern.analysis.DominatorWalk;
import dev.quern.analysis.Dominators;
import dev.quern.analysis.VariableAccess;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.flow.Cfg;
import dev.quern.transform.memory.KnownMemory;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * Reuses what is already known: an equal computation in a dominating place, the value last loaded
 * from or stored to an address, and the outcome of a condition that a dominating branch tested.
 */
public final class NumberValues implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        var dominators = new Dominators(fn);
        boolean pruned = Cfg.retainOnly(fn, dominators.order());
        var numbering = new Numbering(fn, dominators);
        numbering.walk(dominators);
        return pruned || numbering.changed;
    }

    private static final class Numbering extends DominatorWalk {
        private final Dominators dominators;
        private final AvailableValues available;

        /** By id, the outcome of a condition; and how many are known. */
        private final @Nullable Constant[] outcomes;

        private int outcomeCount;

        /** What has been learned, in order: a condition, or null for an available value. */
        private final List<@Nullable Local> learned = new ArrayList<>();

        private final KnownMemory memory;
        boolean changed;

        Numbering(Function fn, Dominators dominators) {
            this.dominators = dominators;
            int count = 0;
            for (Block block : fn.blocks()) {
                for (Inst inst = block.first(); inst != null; inst = inst.next()) count++;
            }
            available = new AvailableValues(count);
            outcomes = new Constant[fn.valueLimit()];
            memory = new KnownMemory(fn, dominators);
        }

        @Override
        protected void visit(Block block) {
            learnOutcome(block);
            memory.enter(block);
            for (Inst inst : block) {
                if (outcomeCount > 0 && inst.op() != Op.PHI) applyOutcomes(inst);
                Value known = isRepeatable(inst) ? earlier(inst) : memory.step(inst);
                if (known == null) continue;
                inst.replaceWith(known);
                changed = true;
            }
        }

        private static boolean isRepeatable(Inst inst) {
            return switch (inst.op()) {
                case PHI -> true;
                case CALL -> !inst.hasEffects();
                case LOAD ->
                        VariableAccess.isPlain(inst) && Address.of(inst.operand(0)).isReadOnly();
                default -> inst.op().isPure();
            };
        }

        private @Nullable Inst earlier(Inst inst) {
            Inst earlier = available.findOrPush(inst);
            if (earlier == null) learned.add(null);
            // It now stands for both, so it keeps only the freedoms that both have.
            else
                earlier.setFlags(
                        earlier.flags() & (inst.flags() | ~(Flags.FAST | Flags.NO_SIGNED_WRAP)));
            return earlier;
        }

        private void learnOutcome(Block block) {
            Block source = dominators.parent(block);
            if (source == null || !block.hasOnePredecessor()) return;
            Inst branch = source.terminator();
            if (branch.op() != Op.BRANCH) return;
            if (branch.operand(0) instanceof Local condition && condition.id() < outcomes.length) {
                outcomes[condition.id()] = Constant.bool(branch.block(0) == block);
                outcomeCount++;
                learned.add(condition);
            }
        }

        private void applyOutcomes(Inst inst) {
            for (int i = 0; i < inst.operandCount(); i++) {
                if (!(inst.operand(i) instanceof Local operand) || operand.id() >= outcomes.length)
                    continue;
                Constant outcome = outcomes[operand.id()];
                if (outcome == null) continue;
                inst.setOperand(i, outcome);
                changed = true;
            }
        }

        @Override
        protected int mark() {
            return learned.size();
        }

        @Override
        protected void forgetSince(int mark) {
            while (learned.size() > mark) {
                Local condition = learned.removeLast();
                if (condition == null) {
                    available.pop();
                } else {
                    outcomes[condition.id()] = null;
                    outcomeCount--;
                }
            }
        }
    }
}
