package dev.quern.transform;

import dev.quern.ir.Function;

/** Runs a pass and, only if it changed something, tidies up and tries again. */
public record WhileChanging(int maxRounds, FunctionPass pass, FunctionPass cleanUp)
        implements FunctionPass {
    @Override
    public String name() {
        return pass.name();
    }

    @Override
    public boolean run(Function fn) {
        return run(fn, new PassDriver());
    }

    @Override
    public boolean run(Function fn, PassDriver driver) {
        int rounds = 0;
        while (rounds < maxRounds && driver.run(pass, fn)) {
            rounds++;
            if (!driver.run(cleanUp, fn)) break;
        }
        return rounds > 0;
    }
}
