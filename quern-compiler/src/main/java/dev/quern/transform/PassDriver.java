package dev.quern.transform;

import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.TargetException;
import dev.quern.ir.text.IrPrinter;
import dev.quern.ir.verify.Verifier;
import dev.quern.source.BuildException;
import dev.quern.source.InternalCompilerException;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.function.Consumer;

/**
 * Runs passes. With the system property {@code quern.verify} set to {@code true} it verifies the IR
 * after each, and with {@code quern.dump} it prints what each one changed to standard error.
 */
public final class PassDriver {
    private final boolean verifies = Boolean.getBoolean("quern.verify");
    private final @Nullable Consumer<String> dump;

    public PassDriver() {
        dump = Boolean.getBoolean("quern.dump") ? System.err::print : null;
    }

    /** A driver that hands {@code dump} the text of whatever a pass has changed. */
    public PassDriver(Consumer<String> dump) {
        this.dump = dump;
    }

    /**
     * Runs the passes in order, and says whether any changed the module.
     *
     * @throws BuildException if the program is past one of the optimiser's limits
     * @throws InternalCompilerException if a pass fails
     */
    public boolean run(List<? extends Pass> passes, Module module) {
        boolean changed = false;
        for (Pass pass : passes) changed |= run(pass, module);
        return changed;
    }

    private boolean run(Pass pass, Module module) {
        try {
            boolean changed = pass.run(module, this);
            if (changed && dump != null && !(pass instanceof FunctionPass)) {
                dump.accept("; after " + pass.name() + "\n" + IrPrinter.printBrief(module) + "\n");
            }
            if (verifies) Verifier.require(module);
            return changed;
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            throw blame(pass, null, e);
        }
    }

    /** Runs a pass on one function, and says whether it changed. */
    public boolean run(FunctionPass pass, Function fn) {
        try {
            boolean changed = pass.run(fn, this);
            if (!changed || pass instanceof Repeat || pass instanceof WhileChanging) return changed;
            if (dump != null)
                dump.accept("; after " + pass.name() + "\n" + IrPrinter.print(fn) + "\n");
            if (verifies) Verifier.require(fn);
            return true;
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            throw blame(pass, fn, e);
        }
    }

    private static RuntimeException blame(Pass pass, @Nullable Function fn, Throwable cause) {
        if (cause instanceof TargetException explained) return explained;
        return InternalCompilerException.blame(
                "pass " + pass.name(), fn == null ? null : fn.name(), cause);
    }
}
