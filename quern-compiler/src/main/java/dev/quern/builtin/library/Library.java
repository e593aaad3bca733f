package dev.quern.builtin.library;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.builtin.type.PointerType;
import dev.quern.eval.Evaluator;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.Features;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The builtin library of one target. It keeps the bodies it has compiled; threads may share it. */
public final class Library {
    private final Features features;
    private final Builtins builtins;
    private final Bodies bodies;
    private final Map<String, List<Evaluator>> evaluators = new ConcurrentHashMap<>();
    private final Map<String, Function> standalone = new ConcurrentHashMap<>();

    public Library(Features features) {
        this.features = features;
        builtins = Builtins.all(features);
        bodies = new Bodies(features, builtins);
    }

    public Features features() {
        return features;
    }

    /** The table that maps a declared function's name to its overload. */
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
        Value result = builder.call(builtin, caller.params());
        builder.ret(result.type().isVoid() ? new Value[0] : new Value[] {result});
        link(module);
        standalone.put(overload.mangledName(), caller);
        return caller;
    }

    /**
     * What a call with these fast-math flags gives for constants: its result and, if its last
     * parameter points to a second result, that too. Empty if it depends on anything else.
     */
    public List<Constant> evaluate(Overload overload, int flags, List<Constant> arguments) {
        Overload serving = builtins.serving(overload, flags);
        List<Evaluator> known = evaluators.get(serving.mangledName());
        if (known == null) {
            known = evaluatorsOf(serving);
            evaluators.put(serving.mangledName(), known);
        }
        var results = new ArrayList<Constant>();
        for (Evaluator evaluator : known) {
            Constant result = evaluator.call(arguments);
            if (result == null) return List.of();
            results.add(result);
        }
        return results;
    }

    private List<Evaluator> evaluatorsOf(Overload overload) {
        if (!overload.row().hasBody()) return List.of();
        if (!(overload.parameters().getLast() instanceof PointerType pointer)) {
            if (!overload.isPure()) return List.of();
            return List.of(new Evaluator(standalone(overload), features.fusedFma()));
        }
        var parameters = new ArrayList<>(overload.parameters());
        parameters.set(
                parameters.size() - 1, PointerType.to(pointer.target(), AddressSpace.PRIVATE));
        Overload inPrivate = builtins.exactly(overload.name(), parameters);
        if (!overload.row().isElementWise() || inPrivate == null) return List.of();
        Type stored = IrTypes.of(pointer.target());
        return List.of(oneResultOf(inPrivate, stored, false), oneResultOf(inPrivate, stored, true));
    }

    private Evaluator oneResultOf(Overload overload, Type stored, boolean second) {
        var module = new Module(features.pointerBits());
        Function builtin = overload.declareIn(module);
        List<Type> numbers = builtin.parameterTypes().subList(0, builtin.params().size() - 1);
        Function caller =
                module.addFunction("standalone", second ? stored : builtin.returnType(), numbers);
        var builder = new Builder(caller.addBlock());
        int bytes = IrTypes.alignment(stored);
        var arguments = new ArrayList<Value>(caller.params());
        arguments.add(builder.alloca(bytes, bytes));
        Value first = builder.call(builtin, arguments);
        builder.ret(second ? builder.load(stored, arguments.getLast(), bytes) : first);
        link(module);
        return new Evaluator(caller, features.fusedFma());
    }
}
