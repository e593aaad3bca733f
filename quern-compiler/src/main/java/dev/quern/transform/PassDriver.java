package dev.quern.transform;

import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.TargetException;
import dev.quern.ir.text.IrPrinter;
import dev.quern.ir.verify.Verifier;
import dev.quern.source.BuildException;
import dev.quern.source.InternalCompilerException;

import org.jspecify.annotations.Nullable;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Runs passes. With the system property {@code quern.verify} set to {@code true} it verifies the IR
 * after each, along with the forms that earlier steps have ensured, and with {@code quern.dump} it
 * prints what each one changed to standard error.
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
        for (Pass pass : passes) changed |= run(pass.name(), pass, module);
        return changed;
    }

    /** Runs the enabled steps of a list, and returns the module that the last one leaves. */
    public Module run(Steps steps, Module module) {
        Set<Form> forms = new LinkedHashSet<>();
        for (Step step : steps.list()) {
            if (!step.isEnabled()) continue;
            try {
                module = run(step, module);
                if (verifies) verify(step, forms, module);
            } catch (RuntimeException | AssertionError | StackOverflowError e) {
                throw blame(step.name, null, e);
            }
        }
        return module;
    }

    private Module run(Step step, Module module) {
        for (Pass pass : step.passes) {
            run(step.passes.size() == 1 ? step.name : pass.name(), pass, module);
        }
        if (step.translation == null) return module;
        Module result = step.translation.apply(module);
        if (result != module) dump(step.name, result);
        if (verifies) Verifier.require(result);
        return result;
    }

    private static void verify(Step step, Set<Form> forms, Module module) {
        // A list may take over from another, which has ensured what this step needs.
        forms.addAll(step.needed);
        step.update(forms);
        for (Function fn : module.definitions()) {
            for (Form form : forms) {
                if (form.isBrokenIn(fn))
                    throw new AssertionError(fn.name() + " is not in the form " + form);
            }
        }
    }

    private boolean run(String name, Pass pass, Module module) {
        try {
            boolean changed = pass.run(module, this);
            if (changed && !(pass instanceof FunctionPass)) dump(name, module);
            if (verifies) Verifier.require(module);
            return changed;
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            throw blame(name, null, e);
        }
    }

    private void dump(String name, Module module) {
        if (dump != null)
            dump.accept("; after " + name + "\n" + IrPrinter.printBrief(module) + "\n");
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
            throw blame(pass.name(), fn, e);
        }
    }

    private static RuntimeException blame(String pass, @Nullable Function fn, Throwable cause) {
        if (cause instanceof TargetException || cause instanceof LimitException)
            return (RuntimeException) cause;
        return InternalCompilerException.blame(
                "pass " + pass, fn == null ? null : fn.name(), cause);
    }
}
