package dev.quern.transform.memory;

import dev.quern.analysis.DominatorWalk;
import dev.quern.analysis.Dominators;
import dev.quern.analysis.VariableAccess;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.flow.Cfg;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;

/**
 * Turns private variables into SSA values, where they are only loaded and stored whole, as one
 * type.
 *
 * <p>This is the construction of Cytron and others: a phi goes at the iterated dominance frontier
 * of a variable's stores, and one walk of the dominator tree connects each load to its value.
 * Variables that no block reads before writing get no phis, and unused phis are dropped.
 */
public final class PromoteLocals implements FunctionPass {
    /**
     * Where more edges than this meet, a useless phi costs more than finding that it is useless.
     */
    private static final int MANY_EDGES = 16;

    @Override
    public boolean run(Function fn) {
        var variables = new ArrayList<Variable>();
        for (Inst inst : fn.entry()) {
            Type type = inst.op() == Op.ALLOCA ? promotedType(inst) : null;
            if (type != null) variables.add(new Variable(inst, type));
        }
        if (variables.isEmpty()) return false;
        var dominators = new Dominators(fn);
        Cfg.retainOnly(fn, dominators.order());
        new Construction(fn, dominators, variables).run();
        return true;
    }

    /** The one type that an alloca is used as (void if it is unused), or null if there is none. */
    static @Nullable Type promotedType(Inst alloca) {
        Type type = Type.VOID;
        for (Inst user : alloca.users()) {
            boolean whole =
                    user.op() == Op.LOAD || (user.op() == Op.STORE && user.operand(1) != alloca);
            if (!whole || !VariableAccess.isPlain(user)) return null;
            Type used = user.accessType();
            if (type.isVoid() ? VariableAccess.sizeOf(user) > alloca.size() : !type.equals(used))
                return null;
            type = used;
        }
        return type;
    }

    private static final class Variable {
        final Inst alloca;
        final Type type;
        final List<Block> writers = new ArrayList<>(2);

        /** The blocks that read it before they write it. */
        final List<Block> readers = new ArrayList<>(2);

        Value current;

        Variable(Inst alloca, Type type) {
            this.alloca = alloca;
            this.type = type;
            current = Constant.undefined(type);
        }
    }

    /** A variable with a value: its phi in some block, or what it held before a store. */
    private record Binding(Variable variable, Value value) {}

    private static final class Construction extends DominatorWalk {
        private final Function fn;
        private final Dominators dominators;
        private final List<Variable> variables;
        private final @Nullable Variable[] byAlloca;
        private final int firstPhiId;
        private final List<Inst> phis = new ArrayList<>();
        private final List<Binding> overwritten = new ArrayList<>();

        /** The blocks that lead to a read of any variable. Found on first use. */
        private @Nullable BitSet beforeReads;

        // These two go by a block's position in the dominators' order.
        private final List<List<Block>> frontiers = new ArrayList<>();
        private final List<List<Binding>> phisByBlock = new ArrayList<>();

        Construction(Function fn, Dominators dominators, List<Variable> variables) {
            this.fn = fn;
            this.dominators = dominators;
            this.variables = variables;
            firstPhiId = fn.valueLimit();
            byAlloca = new Variable[firstPhiId];
            for (Variable variable : variables) byAlloca[variable.alloca.id()] = variable;
        }

        void run() {
            findFrontiers();
            findWriters();
            var lastWithPhi = new Variable[fn.blockLimit()];
            for (Variable variable : variables) {
                if (!variable.readers.isEmpty()) placePhis(variable, lastWithPhi);
            }
            walk(dominators);
            for (Variable variable : variables) variable.alloca.erase();
            dropUnusedPhis();
        }

        private void findFrontiers() {
            for (int i = 0; i < dominators.order().size(); i++) {
                frontiers.add(new ArrayList<>());
                phisByBlock.add(new ArrayList<>());
            }
            for (Block join : dominators.order()) {
                Block stop = dominators.parent(join);
                for (Block source : join.predecessors()) {
                    for (Block at = source; at != null && at != stop; at = dominators.parent(at)) {
                        List<Block> frontier = frontiers.get(dominators.position(at));
                        if (!frontier.isEmpty() && frontier.getLast() == join) break;
                        frontier.add(join);
                    }
                }
            }
        }

        private @Nullable Variable accessedBy(Inst inst) {
            if (inst.op() != Op.LOAD && inst.op() != Op.STORE) return null;
            return inst.operand(0) instanceof Inst pointer && pointer.id() < firstPhiId
                    ? byAlloca[pointer.id()]
                    : null;
        }

        private void findWriters() {
            for (Block block : dominators.order()) {
                for (Inst inst : block) {
                    Variable variable = accessedBy(inst);
                    if (variable == null) continue;
                    if (!variable.writers.isEmpty() && variable.writers.getLast() == block)
                        continue;
                    if (inst.op() == Op.LOAD) variable.readers.add(block);
                    else variable.writers.add(block);
                }
            }
        }

        /** Most wide joins are ways out, which spares finding where each variable is live. */
        private boolean leadsToRead(Block block) {
            if (beforeReads == null)
                beforeReads =
                        liveness(
                                variables.stream().flatMap(each -> each.readers.stream()).toList(),
                                List.of());
            return beforeReads.get(block.id());
        }

        /** The blocks on entry to which a variable may yet be read. */
        private static BitSet liveness(List<Block> readers, List<Block> writers) {
            var writes = new HashSet<>(writers);
            var live = new BitSet();
            var pending = new ArrayDeque<>(readers);
            while (!pending.isEmpty()) {
                Block block = pending.pop();
                if (live.get(block.id())) continue;
                live.set(block.id());
                for (Block source : block.predecessors()) {
                    if (!writes.contains(source)) pending.push(source);
                }
            }
            return live;
        }

        private void placePhis(Variable variable, Variable[] lastWithPhi) {
            var pending = new ArrayList<>(variable.writers);
            BitSet live = null;
            while (!pending.isEmpty()) {
                for (Block join : frontiers.get(dominators.position(pending.removeLast()))) {
                    if (lastWithPhi[join.id()] == variable) continue;
                    lastWithPhi[join.id()] = variable;
                    if (join.edgeCount() > MANY_EDGES) {
                        if (!leadsToRead(join)) continue;
                        if (live == null) live = liveness(variable.readers, variable.writers);
                        if (!live.get(join.id())) continue;
                    }
                    Inst phi = Builder.phi(join, variable.type);
                    phi.setName(variable.alloca.name());
                    phis.add(phi);
                    phisByBlock.get(dominators.position(join)).add(new Binding(variable, phi));
                    pending.add(join);
                }
            }
        }

        @Override
        protected void visit(Block block) {
            for (Binding phi : phisByBlock.get(dominators.position(block))) {
                assign(phi.variable(), phi.value());
            }
            for (Inst inst : block) {
                Variable variable = accessedBy(inst);
                if (variable == null) continue;
                if (inst.op() == Op.LOAD) inst.replaceUsesWith(variable.current);
                else assign(variable, inst.operand(1));
                inst.erase();
            }
            for (Block successor : block.successors()) {
                for (Binding phi : phisByBlock.get(dominators.position(successor))) {
                    ((Inst) phi.value()).add(phi.variable().current, block);
                }
            }
        }

        private void assign(Variable variable, Value value) {
            overwritten.add(new Binding(variable, variable.current));
            variable.current = value;
        }

        @Override
        protected int mark() {
            return overwritten.size();
        }

        @Override
        protected void forgetSince(int mark) {
            while (overwritten.size() > mark) {
                Binding old = overwritten.removeLast();
                old.variable().current = old.value();
            }
        }

        private void dropUnusedPhis() {
            var used = new BitSet();
            var pending = new ArrayDeque<Inst>();
            for (Inst phi : phis) {
                for (Inst user : phi.users()) {
                    if (user.id() < firstPhiId) pending.push(phi);
                }
            }
            while (!pending.isEmpty()) {
                Inst phi = pending.pop();
                if (used.get(phi.id())) continue;
                used.set(phi.id());
                for (Value input : phi.operands()) {
                    if (input instanceof Inst other && other.id() >= firstPhiId)
                        pending.push(other);
                }
            }
            for (Inst phi : phis) {
                if (!used.get(phi.id())) phi.erase();
            }
        }
    }
}
