package dev.quern.builtin.library;

import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.type.CType;
import dev.quern.eval.Evaluator;
import dev.quern.ir.Constant;
import dev.quern.options.Features;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs the library's bodies on constants. */
final class Calls {
    private final Library library;
    private final Map<Overload, Evaluator> evaluators = new HashMap<>();

    Calls(Features features) {
        library = new Library(features);
    }

    /** Calls the overload whose parameters are all of one type. */
    Constant call(String name, CType type, List<Constant> arguments) {
        Overload overload =
                library.builtins().exactly(name, Collections.nCopies(arguments.size(), type));
        return evaluators
                .computeIfAbsent(
                        overload,
                        key ->
                                new Evaluator(
                                        library.standalone(key), library.features().fusedFma()))
                .call(arguments);
    }

    /** Puts each argument's bits in all lanes, and returns the bits of the result's last lane. */
    long call(String name, CType type, long... bits) {
        Constant result =
                call(
                        name,
                        type,
                        Arrays.stream(bits)
                                .mapToObj(value -> Constant.of(IrTypes.of(type), value))
                                .toList());
        return ((Constant.Scalar) result.lane(result.type().lanes() - 1)).bits();
    }
}
