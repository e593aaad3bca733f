package dev.quern.builtin;

import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.FunctionType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.Type;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** One signature of a builtin. */
public final class Overload implements Overloading.Candidate {
    private final String name;
    private final List<CType> parameters;
    private final CType result;
    private final Row row;
    private final Binding binding;
    private @Nullable String mangledName;

    Overload(String name, List<CType> parameters, CType result, Row row, Binding binding) {
        this.name = name;
        this.parameters = parameters;
        this.result = result;
        this.row = row;
        this.binding = binding;
    }

    public String name() {
        return name;
    }

    @Override
    public List<CType> parameters() {
        return parameters;
    }

    public CType result() {
        return result;
    }

    @Override
    public boolean variadic() {
        return row.isVariadic();
    }

    public FunctionType type() {
        return new FunctionType(result, parameters, variadic());
    }

    public Effect effect() {
        return row.effect();
    }

    public boolean isPure() {
        return effect() == Effect.PURE;
    }

    public Row row() {
        return row;
    }

    public Binding binding() {
        return binding;
    }

    /** The scalar type of {@code T}, in an overload on numbers or vectors. */
    public ScalarType scalar() {
        return Objects.requireNonNull(binding.first().scalar());
    }

    /** The symbol that clang gives this overload on a SPIR target. */
    public String mangledName() {
        // Threads that race here compute equal strings.
        String symbol = mangledName;
        if (symbol == null) {
            symbol = row.isMangled() ? Mangler.mangle(name, parameters) : name;
            mangledName = symbol;
        }
        return symbol;
    }

    /** The function of a module that stands for this overload, declared if it is not there yet. */
    public Function declareIn(Module module) {
        Function function = module.function(mangledName());
        if (function != null) return function;
        var types = new ArrayList<Type>();
        for (CType parameter : parameters) types.add(IrTypes.of(parameter));
        function = module.addFunction(mangledName(), IrTypes.of(result), types);
        if (isPure()) function.traits().add(Function.Trait.PURE);
        if (effect() == Effect.COLLECTIVE) function.traits().add(Function.Trait.CONVERGENT);
        if (variadic()) function.traits().add(Function.Trait.VARIADIC);
        return function;
    }

    /** The prototype, such as {@code float pow(float, float)}. */
    @Override
    public String toString() {
        return type().prototype(name);
    }
}
