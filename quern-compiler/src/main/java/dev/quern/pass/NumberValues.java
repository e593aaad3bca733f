package dev.quern.pass;

import dev.quern.analysis.Address;
import dev.quern.analysis.Dominators;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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

    /** An instruction as a key: equal to any other that is sure to give the same value. */
    private static final class Expression {
        final Inst inst;
        private final int hash;

        Expression(Inst inst) {
            this.inst = inst;
            int operands = 0;
            for (int i = 0; i < inst.operandCount(); i++) {
                boolean ordered = i > 1 || !inst.op().isCommutative();
                operands = (ordered ? 31 * operands : operands) + mix(inst.operand(i));
            }
            hash = 127 * operands + inst.op().ordinal();
        }

        private static int mix(Value value) {
            int plain =
                    value instanceof Constant.Scalar c
                            ? ~Long.hashCode(c.bits())
                            : value.hashCode();
            int spread = plain * 0x9e3779b1;
            return spread ^ (spread >>> 15);
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public boolean equals(@Nullable Object object) {
            if (!(object instanceof Expression expression)) return false;
            Inst other = expression.inst;
            return inst.op() == other.op()
                    && inst.operandCount() == other.operandCount()
                    && inst.type().equals(other.type())
                    && sameDetail(other)
                    && (sameOperands(other, false)
                            || (inst.op().isCommutative() && sameOperands(other, true)));
        }

        private boolean sameDetail(Inst other) {
            return switch (inst.op()) {
                case ICMP, FCMP -> inst.comparison() == other.comparison();
                case CALL -> inst.callee() == other.callee();
                case PHI -> inst.parent() == other.parent();
                default -> true;
            };
        }

        private boolean sameOperands(Inst other, boolean swapped) {
            for (int i = 0; i < inst.operandCount(); i++) {
                if (!inst.operand(i).equals(other.operand(swapped && i < 2 ? 1 - i : i)))
                    return false;
                if (inst.op() == Op.PHI && inst.block(i) != other.block(i)) return false;
            }
            return true;
        }
    }

    private static final class Numbering extends DominatorWalk {
        private final Map<Expression, Inst> available = new HashMap<>();
        private final Map<Local, Constant> outcomes = new HashMap<>();

        /** The keys of both maps, in the order they were added. */
        private final List<Object> added = new ArrayList<>();

        private final KnownMemory memory;
        boolean changed;

        Numbering(Function fn, Dominators dominators) {
            memory = new KnownMemory(fn, dominators);
        }

        @Override
        void visit(Block block) {
            learnOutcome(block);
            memory.enter(block);
            for (Inst inst : block) {
                if (!outcomes.isEmpty() && inst.op() != Op.PHI) applyOutcomes(inst);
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
                case LOAD -> Access.isPlain(inst) && Address.of(inst.operand(0)).isReadOnly();
                default -> inst.op().isPure();
            };
        }

        private @Nullable Inst earlier(Inst inst) {
            var key = new Expression(inst);
            Inst earlier = available.putIfAbsent(key, inst);
            if (earlier == null) added.add(key);
            // It now stands for both, so it keeps only the freedoms that both have.
            else
                earlier.setFlags(
                        earlier.flags() & (inst.flags() | ~(Flags.FAST | Flags.NO_SIGNED_WRAP)));
            return earlier;
        }

        private void learnOutcome(Block block) {
            List<Block> sources = block.predecessors();
            if (sources.size() != 1) return;
            Inst branch = sources.getFirst().terminator();
            if (branch.op() != Op.BRANCH || branch.block(0) == branch.block(1)) return;
            if (branch.operand(0) instanceof Local condition) {
                outcomes.put(condition, Constant.bool(branch.block(0) == block));
                added.add(condition);
            }
        }

        private void applyOutcomes(Inst inst) {
            for (int i = 0; i < inst.operandCount(); i++) {
                if (!(inst.operand(i) instanceof Local operand) || !Type.I1.equals(operand.type()))
                    continue;
                Constant outcome = outcomes.get(operand);
                if (outcome == null) continue;
                inst.setOperand(i, outcome);
                changed = true;
            }
        }

        @Override
        int mark() {
            return added.size();
        }

        @Override
        void forgetSince(int mark) {
            while (added.size() > mark) {
                Object key = added.removeLast();
                if (key instanceof Expression expression) available.remove(expression);
                else outcomes.remove((Local) key);
            }
        }
    }
}
