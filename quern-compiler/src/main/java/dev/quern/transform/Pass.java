package dev.quern.transform;

import dev.quern.ir.Module;

/** A transformation of a module. */
public interface Pass {
    /** Runs the pass, and says whether it changed anything. */
    boolean run(Module module);

    /** The same, for a pass that runs others and wants them dumped and verified too. */
    default boolean run(Module module, PassDriver driver) {
        return run(module);
    }

    /** The name on the command line: {@code simplify-cfg} for the class {@code SimplifyCfg}. */
    default String name() {
        var name = new StringBuilder();
        for (char c : getClass().getSimpleName().toCharArray()) {
            if (Character.isUpperCase(c) && !name.isEmpty()) name.append('-');
            name.append(Character.toLowerCase(c));
        }
        return name.toString();
    }
}
