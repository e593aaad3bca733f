package dev.quern.transform;

import dev.quern.ir.Function;

import java.util.List;

/** Cycles through passes until none of them has more to do, or for a limited number of rounds. */
public final class Repeat implements FunctionPass {
    /** Runs nothing. */
    public static final Repeat NOTHING = new Repeat(0);

    private final int maxRounds;
    private final List<FunctionPass> passes;

    public Repeat(int maxRounds, FunctionPass... passes) {
        this.maxRounds = maxRounds;
        this.passes = List.of(passes);
    }

    @Override
    public String name() {
        return "clean-up";
    }

    @Override
    public boolean run(Function fn) {
        return run(fn, new PassDriver());
    }

    @Override
    public boolean run(Function fn, PassDriver driver) {
        boolean changed = false;
        int count = passes.size();
        for (int step = 0, idle = 0; step < maxRounds * count && idle < count; step++) {
            boolean progress = driver.run(passes.get(step % count), fn);
            idle = progress ? 0 : idle + 1;
            changed |= progress;
        }
        return changed;
    }
}
