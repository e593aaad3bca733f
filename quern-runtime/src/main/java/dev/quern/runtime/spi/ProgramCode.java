package dev.quern.runtime.spi;

import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;

import java.util.List;

/** A program as the front end leaves it: unoptimised, with builtins as calls to declarations. */
public final class ProgramCode {
    private final Module module;
    private final BuildOptions options;
    private final Features features;

    public ProgramCode(Module module, BuildOptions options, Features features) {
        this.module = module;
        this.options = options;
        this.features = features;
    }

    /**
     * The module, which threads share and nothing may change. Its printf calls have already become
     * stores to one of its globals.
     */
    public Module module() {
        return module;
    }

    public BuildOptions options() {
        return options;
    }

    public Features features() {
        return features;
    }

    /** A module to work on: a copy of one kernel and of all it calls, with the same globals. */
    public Module extract(Function kernel) {
        return Cloner.extract(module, List.of(kernel));
    }

    /** Gives a body to each builtin that {@code copy} calls. This may append globals to it. */
    public void link(Module copy) {}
}
