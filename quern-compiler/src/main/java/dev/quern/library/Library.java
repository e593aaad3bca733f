package dev.quern.library;

import dev.quern.builtin.Builtins;
import dev.quern.builtin.Overload;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.Value;
import dev.quern.options.Features;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The builtin library of one target. It keeps the bodies it has compiled; threads may share it. */
public final class Library {
    private final Features features;
    private final Builtins builtins;
    private final Bodies bodies;
    private final Map<String, Function> standalone = new ConcurrentHashMap<>();

    public Library(Features features) {
        this.features = features;
        builtins = Builtins.all(features);
        bodies = new Bodies(features, builtins);
    }

    public Features features() {
        return features;
    }

    /** The table that leads from a declared function's name to its overload. */
    public Builtins builtins() {
        return builtins;
    }

    /** Replaces or defines every builtin that a module calls. Returns whether there was any. */
    public boolean link(Module module) {
        return new Linker(module, builtins, bodies, null).run();
    }

    /** As {@link #link(Module)}, but the overloads to {@code keep} stay declarations. */
    public boolean link(Module module, Predicate<Overload> keep) {
        return new Linker(module, builtins, bodies, keep).run();
    }

    /** A fully linked function that computes an overload. It is shared, so only read it. */
    public Function standalone(Overload overload) {
        Function known = standalone.get(overload.mangledName());
        if (known != null) return known;
        var module = new Module(features.pointerBits());
        Function builtin = overload.declareIn(module);
        Function caller =
                module.addFunction("standalone", builtin.returnType(), builtin.parameterTypes());
        var builder = new Builder(caller.addBlock());
        Value result = builder.call(builtin, caller.params().toArray(new Value[0]));
        builder.ret(result.type().isVoid() ? new Value[0] : new Value[] {result});
        link(module);
        standalone.put(overload.mangledName(), caller);
        return caller;
    }
}
