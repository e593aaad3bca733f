package dev.quern.transform.loop;

import dev.quern.analysis.Loop;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.transform.flow.Cfg;
import dev.quern.transform.loop.UnrollPlan.Iteration;
import dev.quern.transform.memory.PromoteLocals;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Lays out a loop's iterations one after another. It leaves the loop itself unreachable, and the
 * values that outlive it in new variables for {@link PromoteLocals}.
 */
final class Unrolling {
    private final Loop loop;
    private final Block header;
    private final Function fn;

    /** The copy of the latest iteration. At first it maps everything to itself. */
    private Cloner previous;

    /** The originals of the blocks that lead to the next iteration. */
    private List<Block> entries;

    private Unrolling(Loop loop) {
        this.loop = loop;
        header = loop.header();
        fn = header.function();
        previous = new Cloner(fn);
        entries = loop.entries();
    }

    static void unroll(Loop loop, UnrollPlan plan) {
        var unrolling = new Unrolling(loop);
        for (Block block : loop.blocks()) {
            for (Inst inst : block) unrolling.spillIfUsedLater(inst);
        }
        for (Iteration iteration : plan.iterations()) unrolling.append(iteration);
    }

    private void spillIfUsedLater(Inst value) {
        Inst variable = null;
        for (Inst user : List.copyOf(value.users())) {
            for (int i = 0; i < user.operandCount(); i++) {
                Inst place = user.op() == Op.PHI ? user.block(i).terminator() : user;
                if (user.operand(i) != value || loop.contains(place.parent())) continue;
                if (variable == null) variable = spill(value);
                user.setOperand(i, Builder.before(place).load(value.type(), variable, 1));
            }
        }
    }

    private Inst spill(Inst value) {
        Inst after = value.op() == Op.PHI ? value.parent().afterPhis() : value.next();
        Builder b = Builder.before(Objects.requireNonNull(after));
        Inst variable = b.alloca(value.type().storeSize(fn.module().pointerBits()), 1);
        variable.setName(value.name());
        b.store(variable, value, 1);
        return variable;
    }

    private void append(Iteration iteration) {
        var cloner = new Cloner(fn);
        iteration.constants().forEach(cloner::map);
        cloner.copyBlocks(iteration.blocks());
        var latches = new ArrayList<Block>();
        for (Block original : iteration.blocks()) {
            Block copy = cloner.copyOf(original);
            Cfg.foldConstantBranch(copy);
            dropInputsFromOriginals(copy);
            addExitInputs(original, cloner);
            Inst terminator = copy.terminator();
            if (terminator.indexOf(cloner.copyOf(header)) < 0) continue;
            terminator.setFlags(terminator.flags() & ~Cfg.LOOP_FLAGS);
            latches.add(original);
        }
        enter(cloner);
        previous = cloner;
        entries = latches;
    }

    /** A block that this iteration does not run has no copy, so phis still name the original. */
    private void dropInputsFromOriginals(Block copy) {
        for (Inst phi : copy.phis()) {
            for (int i = phi.operandCount() - 1; i >= 0; i--) {
                if (loop.contains(phi.block(i))) phi.remove(i);
            }
        }
    }

    private void addExitInputs(Block original, Cloner cloner) {
        Block copy = cloner.copyOf(original);
        for (Block exit : original.successors()) {
            if (loop.contains(exit) || copy.terminator().indexOf(exit) < 0) continue;
            for (Inst phi : exit.phis()) phi.add(cloner.copyOf(phi.incoming(original)), copy);
        }
    }

    /** Leads the previous iteration, or the code ahead of the loop, into this one. */
    private void enter(Cloner cloner) {
        for (Inst phi : header.phis()) {
            if (!(cloner.copyOf(phi) instanceof Inst copy)) continue;
            while (copy.operandCount() > 0) copy.remove(copy.operandCount() - 1);
            for (Block entry : entries) {
                copy.add(previous.copyOf(phi.incoming(entry)), previous.copyOf(entry));
            }
        }
        for (Block entry : entries) {
            previous.copyOf(entry)
                    .terminator()
                    .replaceBlock(previous.copyOf(header), cloner.copyOf(header));
        }
    }
}
