package dev.quern.builtin.library;

import dev.quern.builtin.Binding;
import dev.quern.builtin.Overload;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.options.BuildOptions.MacroOption;
import dev.quern.options.Features;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The macros that tell a library file which overload is wanted, and for what target. */
final class BodyMacros {
    private final List<MacroOption> macros = new ArrayList<>();

    private BodyMacros() {}

    static List<MacroOption> of(Overload overload, Features features) {
        var all = new BodyMacros();
        all.utilities();
        all.target(features);
        all.signature(overload);
        for (Map.Entry<String, String> macro : overload.row().macros().entrySet()) {
            all.define(macro.getKey(), macro.getValue());
        }
        return all.macros;
    }

    private void utilities() {
        define("CONCAT_EXPANDED(a, b)", "a##b");
        define("CONCAT(a, b)", "CONCAT_EXPANDED(a, b)");
        define("AS(type, x)", "CONCAT(as_, type)(x)");
        define("CONVERT(type, x)", "CONCAT(convert_, type)(x)");
    }

    private void target(Features features) {
        flag("HAS_DOUBLE", features.hasDouble());
        flag("HAS_HALF", features.hasHalf());
        flag("HAS_INT64", features.hasInt64());
        flag("HAS_FUSED_FMA", features.fusedFma());
    }

    private void signature(Overload overload) {
        Binding binding = overload.binding();
        CType first = binding.first();
        define("NAME", overload.name());
        define("RESULT", overload.result());
        define("SPACE", binding.space().keyword());
        define("T", first);
        define("N", first.lanes());
        define("U", binding.second());
        define("U_LANES", binding.second().lanes());
        List<CType> parameters = overload.parameters();
        if (overload.row().macros().containsKey("EXPRESSION"))
            define(
                    "PARAMETERS",
                    parameters.getFirst()
                            + (parameters.size() > 1 ? " x, " + parameters.get(1) + " y" : " x"));
        ScalarType scalar = first.scalar();
        if (scalar == null) return;
        define("S", scalar);
        define("T_BITS", scalar.bits());
        flag("T_IS_FLOAT", scalar.isFloating());
        flag("T_IS_SIGNED", scalar.isSigned());
        define("SIGNED_T", scalar.toSigned().withLanes(first.lanes()));
        define("UNSIGNED_T", scalar.toUnsigned().withLanes(first.lanes()));
    }

    private void flag(String name, boolean value) {
        define(name, value ? 1 : 0);
    }

    private void define(String name, Object body) {
        macros.add(new MacroOption(true, name, body.toString()));
    }
}
