package dev.quern.back.simd.prepare;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.flow.Cfg;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What can be said, ahead of a loop, about its first iteration. */
public final class FirstIteration {
    private static final int LARGEST_EXPRESSION = 40;

    private final Loop loop;
    private final Dominators dominators;
    private final Block latch;
    private final List<Block> exiting = new ArrayList<>();
    private final Map<Value, Value> copies = new HashMap<>();
    private Block entry;

    private FirstIteration(Loop loop, Dominators dominators) {
        this.loop = loop;
        this.dominators = dominators;
        latch = loop.latches().getFirst();
        entry = loop.entries().getFirst();
        for (Block block : loop.blocks()) {
            if (!block.successors().stream().allMatch(loop::contains)) exiting.add(block);
        }
    }

    /** Null unless the loop has one entry edge and one latch. */
    static @Nullable FirstIteration of(Loop loop, Dominators dominators) {
        return loop.entries().size() == 1 && loop.latches().size() == 1
                ? new FirstIteration(loop, dominators)
                : null;
    }

    Block latch() {
        return latch;
    }

    /** Whether a two-way branch in the header is the only way out. */
    boolean leavesByHeader() {
        return exiting.equals(List.of(loop.header()))
                && loop.header().terminator().op() == Op.BRANCH;
    }

    /** Whether a block runs in every iteration that gets past the header. */
    boolean alwaysRuns(Block block) {
        for (Block other : exiting) {
            if (other != loop.header() && !dominators.dominates(block, other)) return false;
        }
        return dominators.dominates(block, latch);
    }

    /** Whether the loop may end before it reaches this block, which {@link #alwaysRuns}. */
    boolean maySkip(Block block) {
        return block != loop.header() && exiting.contains(loop.header());
    }

    /** Whether {@link #entered} can be asked. */
    boolean knowsEntry() {
        Inst test = loop.header().terminator();
        return test.op() == Op.BRANCH && knows(test.operand(0));
    }

    /** Whether the first iteration gets past the header. */
    Value entered() {
        Inst test = loop.header().terminator();
        Value condition = valueOf(test.operand(0));
        return loop.contains(test.block(0)) ? condition : ahead().not(condition);
    }

    /** Whether {@link #valueOf} can be asked. */
    boolean knows(Value value) {
        var pending = new ArrayDeque<>(List.of(value));
        for (int steps = 0; !pending.isEmpty(); steps++) {
            if (!(pending.pop() instanceof Inst inst) || !loop.defines(inst) || isCarried(inst))
                continue;
            if (!inst.op().isPure() || steps > LARGEST_EXPRESSION) return false;
            pending.addAll(List.of(inst.operands()));
        }
        return true;
    }

    private boolean isCarried(Inst inst) {
        return inst.op() == Op.PHI && inst.parent() == loop.header();
    }

    /** Computes, ahead of the loop, what a value is in the first iteration. */
    Value valueOf(Value value) {
        // Asking for a builder may add a block.
        if (!(value instanceof Inst inst) || !loop.defines(inst)) return value;
        return isCarried(inst) ? inst.incoming(entry) : valueOf(value, ahead(), copies);
    }

    /** Computes what the induction variables are after some iterations. */
    Map<Value, Value> phisAt(Builder b, Value iteration) {
        var strides = new Strides(loop, b);
        var values = new HashMap<Value, Value>();
        for (Inst phi : loop.header().phis()) {
            if (!Strides.exist(phi, loop, _ -> true)) continue;
            Value distance = b.mul(b.resize(iteration, phi.type(), false), strides.of(phi));
            values.put(phi, b.add(phi.incoming(entry), distance));
        }
        return values;
    }

    /** Computes a value of the iteration whose phis are {@code known}, and adds to that map. */
    Value valueOf(Value value, Builder b, Map<Value, Value> known) {
        if (!(value instanceof Inst inst) || !loop.defines(inst)) return value;
        Value copy = known.get(inst);
        if (copy != null) return copy;
        if (isCarried(inst)) return inst.incoming(entry);
        Value[] operands = inst.operands();
        Arrays.setAll(operands, i -> valueOf(operands[i], b, known));
        copy = b.emitLike(inst, inst.type(), operands);
        known.put(inst, copy);
        return copy;
    }

    /** A builder just ahead of the loop. */
    Builder ahead() {
        if (entry.terminator().op() != Op.JUMP)
            entry = Cfg.splitPredecessors(loop.header(), List.of(entry));
        return Builder.before(entry.terminator());
    }

    /** A builder ahead of the loop, for code that runs only if the condition holds. */
    Builder aheadIf(Value condition) {
        Builder b = ahead();
        if (Constant.matches(condition, 1)) return b;
        b = onlyIf(condition, entry.terminator());
        entry = b.block().terminator().block(0);
        return b;
    }

    /** The same, after a loop that {@link #leavesByHeader}. */
    Builder behindIf(Value condition) {
        Block exit = Cfg.splitPredecessors(loop.exits().getFirst(), List.of(loop.header()));
        return onlyIf(condition, exit.terminator());
    }

    /**
     * Runs a copy of a loop that {@link #leavesByHeader} in its place, unless the condition holds.
     * Later changes are made only to the original.
     */
    Cloner copyUnless(Value condition) {
        Block header = loop.header();
        Block test = ahead().block();
        entry = Cfg.splitPredecessors(header, List.of(test));
        Block exit = Cfg.splitPredecessors(loop.exits().getFirst(), List.of(header));
        for (Inst inst : header) {
            List<Inst> outside = inst.users().stream().filter(user -> !loop.defines(user)).toList();
            if (outside.isEmpty()) continue;
            Inst result = Builder.phi(exit, inst.type());
            for (Inst user : outside) user.replaceOperand(inst, result);
            result.add(inst, header);
        }

        Block otherEntry = header.function().addBlock();
        var cloner = new Cloner(header.function());
        cloner.map(entry, otherEntry);
        cloner.copyBlocks(loop.blocks());
        new Builder(otherEntry).jump(cloner.copyOf(header));
        for (Inst result : exit.phis())
            result.add(cloner.copyOf(result.operand(0)), cloner.copyOf(header));
        test.terminator().erase();
        new Builder(test).branch(condition, entry, otherEntry).setFlags(Flags.LIKELY);
        return cloner;
    }

    private static Builder onlyIf(Value condition, Inst before) {
        Block test = before.parent();
        Block rest = test.splitAt(before);
        Block body = test.function().addBlock();
        new Builder(test).branch(condition, body, rest);
        return Builder.before(new Builder(body).jump(rest));
    }

    /** Makes a variable of the loop that starts at 0 and grows by {@code step}. */
    Inst count(Value step) {
        Inst counter = Builder.phi(loop.header(), step.type());
        counter.add(Constant.zero(step.type()), entry);
        counter.add(Builder.before(latch.terminator()).op(Op.ADD, counter, step), latch);
        return counter;
    }
}
