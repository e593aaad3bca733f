package dev.quern.transform;

import dev.quern.ir.Module;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** One entry in a target's list of {@link Steps}: what it runs, and where it may stand. */
public final class Step {
    public final String name;
    public final List<Form> needed = new ArrayList<>();
    public final List<Form> ensured = new ArrayList<>();
    public final List<Form> undone = new ArrayList<>();
    private boolean isEnabled = true;

    final List<? extends Pass> passes;
    final @Nullable UnaryOperator<Module> translation;

    Step(String name, List<? extends Pass> passes, @Nullable UnaryOperator<Module> translation) {
        this.name = name;
        this.passes = passes;
        this.translation = translation;
    }

    public Step needs(Form... forms) {
        Collections.addAll(needed, forms);
        return this;
    }

    public Step ensures(Form... forms) {
        Collections.addAll(ensured, forms);
        return this;
    }

    /** Names the forms that may be lost here. The step must keep every other. */
    public Step undoes(Form... forms) {
        Collections.addAll(undone, forms);
        return this;
    }

    /** Skips the step unless a condition holds. It stays in the list, to be named and checked. */
    public Step when(boolean condition) {
        isEnabled = condition;
        return this;
    }

    public boolean isEnabled() {
        return isEnabled;
    }

    /** Whether later steps may get another module than this one does. */
    public boolean replacesModule() {
        return translation != null;
    }

    /** Turns the forms that hold before this step into those that hold after it. */
    public void update(Set<Form> forms) {
        forms.removeAll(undone);
        forms.addAll(ensured);
    }
}
