package dev.quern.transform;

import dev.quern.ir.Function;
import dev.quern.ir.Module;

/** A pass that takes each defined function on its own. */
public interface FunctionPass extends Pass {
    /** Runs the pass on a function with a body, and says whether it changed anything. */
    boolean run(Function fn);

    /** The same, for a pass that runs others and wants them dumped and verified too. */
    default boolean run(Function fn, PassDriver driver) {
        return run(fn);
    }

    @Override
    default boolean run(Module module) {
        return run(module, new PassDriver());
    }

    @Override
    default boolean run(Module module, PassDriver driver) {
        boolean changed = false;
        for (Function fn : module.functions()) {
            if (!fn.isDeclaration()) changed |= driver.run(this, fn);
        }
        return changed;
    }
}
