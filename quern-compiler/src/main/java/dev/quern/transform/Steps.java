package dev.quern.transform;

import dev.quern.ir.Module;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A target's pipeline, as a list of named steps. A test checks what each needs against the steps
 * before it, and with {@code quern.verify} the driver holds later steps to what each ensures.
 */
public final class Steps {
    /** The name of the last step, which does nothing but state what the writer needs. */
    public static final String OUTPUT = "output";

    private final List<Step> list = new ArrayList<>();

    public List<Step> list() {
        return list;
    }

    public Step add(Pass pass) {
        return add(pass.name(), pass);
    }

    public Step add(String name, Pass pass) {
        return add(name, List.of(pass));
    }

    public Step add(String name, List<? extends Pass> passes) {
        list.add(new Step(name, passes, null));
        return list.getLast();
    }

    /** Adds a step whose result is the module that later steps work on. */
    public Step translate(String name, UnaryOperator<Module> translation) {
        list.add(new Step(name, List.of(), translation));
        return list.getLast();
    }

    /** Adds a general optimisation, which knows nothing of the forms that a target sets last. */
    public Step optimise(Pass pass) {
        return add(pass)
                .undoes(
                        Form.UNOPTIMISED,
                        Form.LEGAL_OPERATIONS,
                        Form.GUARDED_DIVISIONS,
                        Form.ONE_EXIT,
                        Form.SIMPLE_LOOPS,
                        Form.REBASED_POINTERS);
    }

    public void optimise(List<Pass> passes) {
        for (Pass pass : passes) optimise(pass);
    }

    /** Ends the list with the forms that the target's writer needs. */
    public Steps output(Form... needed) {
        add(OUTPUT, List.of()).needs(needed);
        return this;
    }

    public Steps then(Steps others) {
        list.addAll(others.list);
        return this;
    }
}
