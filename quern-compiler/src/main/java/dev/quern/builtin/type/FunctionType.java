package dev.quern.builtin.type;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.StringJoiner;

/** The type of a function. Parameters have lost their qualifiers, and arrays have decayed. */
public record FunctionType(CType result, List<CType> parameters, boolean variadic)
        implements CType {
    public FunctionType {
        parameters = List.copyOf(parameters);
    }

    @Override
    public boolean isComplete() {
        return false;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FunctionType that
                && variadic == that.variadic
                && result.equals(that.result)
                && parameters.equals(that.parameters);
    }

    @Override
    public int hashCode() {
        return result.hashCode() * 31 + parameters.hashCode();
    }

    /** The prototype of a function of this type, such as {@code float pow(float, float)}. */
    public String prototype(String name) {
        var list = new StringJoiner(", ", result + " " + name + "(", ")");
        for (CType parameter : parameters) {
            list.add(parameter.toString());
        }
        if (variadic) {
            list.add("...");
        }
        return list.toString();
    }

    @Override
    public String toString() {
        return prototype("");
    }
}
