package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.table.Builtins;
import dev.quern.builtin.type.DataModel;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.options.LanguageVersion;

import org.jspecify.annotations.Nullable;

/**
 * The language that a program is checked against.
 *
 * @param library whether this is a builtin's body: all functions are overloadable, {@code local}
 *     variables may be anywhere, and nothing is contracted
 * @param evaluator null if no call of a builtin is to count as constant
 */
public record Dialect(
        BuildOptions options,
        Features features,
        boolean library,
        Builtins builtins,
        @Nullable BuiltinEvaluator evaluator) {
    /** The language of a user's program. */
    public static Dialect of(
            BuildOptions options, Features features, @Nullable BuiltinEvaluator evaluator) {
        return new Dialect(
                options,
                features,
                false,
                new Builtins(features, options.version(), false),
                evaluator);
    }

    public DataModel model() {
        return DataModel.ofPointerBits(features.pointerBits());
    }

    /** The language version, such as 120. */
    int version() {
        return options.version().number();
    }

    /** Whether {@code -cl-std} names a version. */
    public boolean isExplicit() {
        return options.version() != LanguageVersion.DEFAULT;
    }

    public boolean hasGenericSpace() {
        return version() >= 200 && features.hasGenericAddressSpace();
    }

    /** Where a pointer points if its declaration does not say. */
    AddressSpace defaultPointeeSpace() {
        return hasGenericSpace() ? AddressSpace.GENERIC : AddressSpace.PRIVATE;
    }

    boolean hasGlobalVariables() {
        return version() >= 200 && features.has("__opencl_c_program_scope_global_variables");
    }

    /** Whether a name is a type without being declared. */
    public boolean isPredeclaredType(String name) {
        return Predeclared.type(name, this) != null;
    }
}
