package dev.quern.transform.loop;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.ir.Block;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.transform.Costs;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.PassDriver;
import dev.quern.transform.Repeat;
import dev.quern.transform.flow.Cfg;
import dev.quern.transform.memory.PromoteLocals;

import java.util.HashSet;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * Fully unrolls loops that constants bound, inner ones first. The result must be small, unless the
 * source asks for it or it may let a private array live in registers.
 */
public final class UnrollLoops implements FunctionPass {
    private static final int SMALL_LOOP = 200;
    private static final int LARGE_LOOP = 10_000;
    private static final int GROWTH_PER_FUNCTION = 30_000;
    private static final int MAX_ROUNDS = 6;

    private final FunctionPass cleanUp;
    private final ToIntFunction<Loop> allowance;

    public UnrollLoops() {
        this(Repeat.NOTHING);
    }

    /** An unroller that runs {@code cleanUp} after each level of a nest. */
    public UnrollLoops(FunctionPass cleanUp) {
        this(cleanUp, _ -> 0);
    }

    /** The same, for a target that allows some loops to grow to a size of its own choosing. */
    public UnrollLoops(FunctionPass cleanUp, ToIntFunction<Loop> allowance) {
        this.cleanUp = cleanUp;
        this.allowance = allowance;
    }

    @Override
    public boolean run(Function fn) {
        return run(fn, new PassDriver());
    }

    @Override
    public boolean run(Function fn, PassDriver driver) {
        if (fn.blocks().size() == 1) return false;
        boolean changed = Cfg.removeUnreachable(fn);
        long limit = Costs.of(fn) + GROWTH_PER_FUNCTION;
        for (int round = 0; round < MAX_ROUNDS && unrollLevel(fn, limit); round++) {
            changed = true;
            Cfg.removeUnreachable(fn);
            new PromoteLocals().run(fn);
            driver.run(cleanUp, fn);
        }
        return changed;
    }

    /** Unrolls the innermost loops that qualify. Those around them wait for the next round. */
    private boolean unrollLevel(Function fn, long limit) {
        List<Loop> loops = new Loops(fn, new Dominators(fn)).innerFirst();
        if (loops.isEmpty()) return false;
        var indexing = new ArrayIndexing(fn);
        var outdated = new HashSet<Loop>();
        long room = limit - Costs.of(fn);
        for (Loop loop : loops) {
            if (!outdated.contains(loop)) {
                var plan = UnrollPlan.of(loop, (int) Math.min(room, budget(loop, indexing)));
                if (plan == null) continue;
                room -= plan.cost();
                Unrolling.unroll(loop, plan);
                outdated.add(loop);
            }
            if (loop.parent() != null) outdated.add(loop.parent());
        }
        return !outdated.isEmpty();
    }

    private int budget(Loop loop, ArrayIndexing indexing) {
        int flags = 0;
        for (Block latch : loop.latches()) flags |= latch.terminator().flags();
        if ((flags & Flags.NO_UNROLL) != 0) return 0;
        if ((flags & Flags.UNROLL) != 0 || indexing.wantsUnrolled(loop)) return LARGE_LOOP;
        return loop.children().isEmpty() ? Math.max(SMALL_LOOP, allowance.applyAsInt(loop)) : 0;
    }
}
