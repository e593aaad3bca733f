package dev.quern.runtime.spi;

import dev.quern.builtin.library.Library;
import dev.quern.ir.Global;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.transform.Remarks;

import org.jspecify.annotations.Nullable;

/** A program as the front end leaves it: unoptimised, with builtins as calls to declarations. */
public final class ProgramCode {
    private final Module module;
    private final @Nullable Global printfVariable;
    private final BuildOptions options;
    private final Library library;
    private final Remarks remarks;

    public ProgramCode(
            Module module,
            @Nullable Global printfVariable,
            BuildOptions options,
            Library library,
            Remarks remarks) {
        this.module = module;
        this.printfVariable = printfVariable;
        this.options = options;
        this.library = library;
        this.remarks = remarks;
    }

    /**
     * The module, which threads share and nothing may change. Its printf calls have already become
     * stores to one of its globals.
     */
    public Module module() {
        return module;
    }

    /**
     * That global, if the program prints. Each launch brings its own {@link Launch#printf} for it.
     */
    public @Nullable Global printfVariable() {
        return printfVariable;
    }

    public BuildOptions options() {
        return options;
    }

    public Features features() {
        return library.features();
    }

    /** The device's builtin library, which keeps the bodies that it has compiled. */
    public Library library() {
        return library;
    }

    /** Where a device says how it has compiled a kernel, for users who give {@code --remarks}. */
    public Remarks remarks() {
        return remarks;
    }

    /** Gives a body to each builtin that {@code copy} calls. This may append globals to it. */
    public void link(Module copy) {
        library.link(copy);
    }
}
