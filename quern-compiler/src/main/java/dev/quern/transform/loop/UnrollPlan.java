package dev.quern.transform.loop;

import dev.quern.analysis.Loop;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.Costs;
import dev.quern.transform.flow.Cfg;
import dev.quern.transform.scalar.rules.ConstantFolder;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A loop's iterations, found by running it on what is constant. Any way of counting works, as do
 * early exits; the run ends with the first iteration that cannot go round again.
 */
final class UnrollPlan {
    private static final int MAX_ITERATIONS = 1024;

    /** The blocks that one iteration may run, in order, and its values that are constant. */
    record Iteration(List<Block> blocks, Map<Inst, Constant> constants) {}

    private final Loop loop;
    private final List<Iteration> iterations = new ArrayList<>();
    private int cost;

    /** For each block that the current iteration reaches, the blocks that it is reached from. */
    private Map<Block, List<Block>> sources = new HashMap<>();

    private UnrollPlan(Loop loop) {
        this.loop = loop;
    }

    /** The plan, or null if constants do not bound the loop within this much code. */
    static @Nullable UnrollPlan of(Loop loop, int budget) {
        if (budget <= 0) return null;
        var plan = new UnrollPlan(loop);
        Map<Inst, Constant> previous = Map.of();
        List<Block> entries = loop.entries();
        while (!entries.isEmpty()) {
            if (plan.iterations.size() == MAX_ITERATIONS) return null;
            Iteration iteration = plan.runIteration(entries, previous);
            if (iteration == null || plan.cost > budget) return null;
            plan.iterations.add(iteration);
            entries = plan.sources.getOrDefault(loop.header(), List.of());
            if (!entries.isEmpty() && iteration.constants().equals(previous)) return null;
            previous = iteration.constants();
        }
        return plan;
    }

    List<Iteration> iterations() {
        return iterations;
    }

    /** The size of the unrolled loop. */
    int cost() {
        return cost;
    }

    private @Nullable Iteration runIteration(List<Block> entries, Map<Inst, Constant> previous) {
        var iteration = new Iteration(new ArrayList<>(), new LinkedHashMap<>());
        Map<Inst, Constant> known = iteration.constants();
        Set<Block> passed = new HashSet<>();
        sources = new HashMap<>();
        for (Block block : loop.blocks()) {
            boolean isHeader = block == loop.header();
            List<Block> from = isHeader ? entries : sources.get(block);
            if (from != null) {
                iteration.blocks().add(block);
                // An inner loop's header is also reached from blocks that are still to come.
                if (isHeader || passed.containsAll(block.predecessors())) {
                    runPhis(block, from, isHeader ? previous : known, known);
                }
                runBody(block, known);
            }
            passed.add(block);
        }
        // Only a cycle with two entries can reach a block after its turn has passed.
        int reached = sources.size() + (sources.containsKey(loop.header()) ? 0 : 1);
        return reached == iteration.blocks().size() ? iteration : null;
    }

    private static void runPhis(
            Block block, List<Block> from, Map<Inst, Constant> inputs, Map<Inst, Constant> known) {
        for (Inst phi : block.phis()) {
            Constant common = constantOf(phi.incoming(from.getFirst()), inputs);
            for (Block source : from) {
                if (common != null && !common.equals(constantOf(phi.incoming(source), inputs))) {
                    common = null;
                }
            }
            if (common != null) known.put(phi, common);
        }
    }

    private void runBody(Block block, Map<Inst, Constant> known) {
        for (Inst inst : block) {
            if (inst.op().isTerminator()) {
                follow(inst, known);
                continue;
            }
            Constant value = inst.op().isPure() ? evaluate(inst, known) : null;
            if (value != null) known.put(inst, value);
            else if (!isConstantOffset(inst, known)) cost += Costs.of(inst);
        }
    }

    private static boolean isConstantOffset(Inst inst, Map<Inst, Constant> known) {
        return inst.op() == Op.PTRADD && constantOf(inst.operand(1), known) != null;
    }

    private void follow(Inst terminator, Map<Inst, Constant> known) {
        Block block = terminator.parent();
        Constant condition =
                terminator.blockCount() > 1 ? constantOf(terminator.operand(0), known) : null;
        if (condition == null) cost += Costs.of(terminator);
        for (Block target :
                condition == null
                        ? block.successors()
                        : List.of(Cfg.target(terminator, condition))) {
            if (loop.contains(target))
                sources.computeIfAbsent(target, _ -> new ArrayList<>()).add(block);
        }
    }

    private static @Nullable Constant evaluate(Inst inst, Map<Inst, Constant> known) {
        Value[] operands = inst.operands();
        for (int i = 0; i < operands.length; i++) {
            Constant constant = constantOf(operands[i], known);
            if (constant == null) continue;
            operands[i] = constant;
            // One side can decide a merged exit condition.
            if (inst.op() == Op.AND && Constant.matches(constant, 0)) return constant;
            if (inst.op() == Op.OR && Constant.matches(constant, -1)) return constant;
        }
        return ConstantFolder.fold(inst, operands);
    }

    private static @Nullable Constant constantOf(Value value, Map<Inst, Constant> known) {
        if (value instanceof Constant constant) return constant;
        return value instanceof Inst inst ? known.get(inst) : null;
    }
}
