package dev.quern.builtin;

import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ImageType;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * What a mangled name says: the function's name and its parameters' types, as OpenCL C spells them.
 * An image in the old spelling has no access qualifier.
 */
public record Signature(String name, List<String> parameters) {
    public Signature {
        parameters = List.copyOf(parameters);
    }

    /** The signature of a symbol; null if it is not mangled, or is past what Quern can read. */
    public static @Nullable Signature of(String symbol) {
        return Demangler.demangle(symbol);
    }

    /** The qualified name of a C++ variable; null if the symbol is not one. */
    public static @Nullable String ofVariable(String symbol) {
        return Demangler.demangleVariable(symbol);
    }

    /** Whether this names an overload, given the right access qualifier where it has none. */
    public boolean names(Overload overload) {
        int count = overload.parameters().size();
        if (!name.equals(overload.name())
                || parameters.size() != count + (overload.variadic() ? 1 : 0)) return false;
        for (int i = 0; i < count; i++) {
            CType type = overload.parameters().get(i);
            boolean isOldImage =
                    type instanceof ImageType image
                            && parameters.get(i).equals(image.shape().keyword());
            if (!isOldImage && !parameters.get(i).equals(type.toString())) return false;
        }
        return true;
    }

    @Override
    public String toString() {
        return name + "(" + String.join(", ", parameters) + ")";
    }
}
