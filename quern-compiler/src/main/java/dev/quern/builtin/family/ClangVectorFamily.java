package dev.quern.builtin.family;

import static dev.quern.builtin.Row.pure;
import static dev.quern.builtin.Slot.S;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.TypeSet.FLOATS;
import static dev.quern.builtin.TypeSet.INTEGERS;
import static dev.quern.builtin.TypeSet.NUMBERS;
import static dev.quern.builtin.TypeSet.SIGNED_INTEGERS;

import dev.quern.builtin.Family;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.TypeSet;
import dev.quern.builtin.type.ScalarType;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** clang's functions that work on each lane of a vector, or combine its lanes. */
final class ClangVectorFamily implements Family {
    private static final String ELEMENTWISE = "elementwise_";
    private static final String REDUCE = "reduce_";
    private static final String REDUCTIONS = "add mul and or xor min max";
    private static final String UNARY_MATH =
            """
            acos asin atan ceil cos cosh exp exp2 floor log log10 log2 nearbyint rint round
            roundeven sin sinh sqrt tan tanh trunc
            """;

    @Override
    public List<Row> rows(String name) {
        if (name.startsWith(ELEMENTWISE)) return elementwise(name.substring(ELEMENTWISE.length()));
        return name.startsWith(REDUCE) ? reduction(name.substring(REDUCE.length())) : List.of();
    }

    @Override
    public List<String> names() {
        var names = new ArrayList<>(Family.words(UNARY_MATH));
        names.addAll(
                Family.words(
                        "abs add_sat bitreverse canonicalize copysign fma max min pow sub_sat"));
        names.replaceAll(ELEMENTWISE::concat);
        for (String operation : Family.words(REDUCTIONS)) names.add(REDUCE + operation);
        return names;
    }

    private static List<Row> elementwise(String operation) {
        // A lone integer is promoted first.
        TypeSet signed = TypeSet.of(ScalarType.INT, ScalarType.LONG);
        TypeSet words =
                TypeSet.of(ScalarType.INT, ScalarType.UINT, ScalarType.LONG, ScalarType.ULONG);
        TypeSet vectors = INTEGERS.vectors();
        if (Family.words(UNARY_MATH).contains(operation))
            return calling(ClangMathFamily.inOpenCl(operation), 1, FLOATS);
        return switch (operation) {
            case "copysign", "pow" -> calling(operation, 2, FLOATS);
            case "fma" -> calling(operation, 3, FLOATS);
            case "canonicalize" ->
                    List.of(pure(FLOATS).takes(T).gives(T).returns(ClangMathFamily.CANONICAL));
            case "add_sat", "sub_sat" -> calling(operation, 2, words, vectors);
            case "bitreverse" -> calling("bit_reverse", 1, words, vectors);
            case "abs" -> {
                List<Row> rows = calling(operation, 1, signed, SIGNED_INTEGERS.vectors());
                rows.addAll(calling("fabs", 1, FLOATS));
                yield rows;
            }
            case "min", "max" -> {
                List<Row> rows = calling(operation, 2, words, vectors);
                rows.addAll(calling("f" + operation, 2, FLOATS));
                yield rows;
            }
            default -> List.of();
        };
    }

    private static List<Row> calling(String callee, int operands, TypeSet... sets) {
        Slot[] parameters = Collections.nCopies(operands, T).toArray(new Slot[0]);
        var rows = new ArrayList<Row>();
        for (TypeSet types : sets) rows.add(pure(types).takes(parameters).gives(T).calls(callee));
        return rows;
    }

    private static List<Row> reduction(String operation) {
        if (!Family.words(REDUCTIONS).contains(operation)) return List.of();
        TypeSet types = operation.equals("min") || operation.equals("max") ? NUMBERS : INTEGERS;
        Row row = pure(types.vectors()).takes(T).gives(S);
        return List.of(ClangFamily.picking(row, "reduce.cl", operation));
    }
}
