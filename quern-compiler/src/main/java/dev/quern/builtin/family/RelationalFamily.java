package dev.quern.builtin.family;

import static dev.quern.builtin.Row.pure;
import static dev.quern.builtin.Slot.INT;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.TypeSet.FLOATS;
import static dev.quern.builtin.TypeSet.NUMBERS;
import static dev.quern.builtin.TypeSet.SIGNED_INTEGERS;

import dev.quern.builtin.Family;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;

import java.util.List;

/** Comparisons, classes of floats, and selection by masks. */
public final class RelationalFamily implements Family {
    private static final String FILE = "relational/relational.cl";

    @Override
    public List<Row> rows(String name) {
        return switch (name) {
            case "isequal",
                    "isnotequal",
                    "isgreater",
                    "isgreaterequal",
                    "isless",
                    "islessequal",
                    "islessgreater",
                    "isordered",
                    "isunordered" ->
                    test(T, T);
            case "isfinite", "isinf", "isnan", "isnormal", "signbit" -> test(T);
            case "any", "all" -> List.of(pure(SIGNED_INTEGERS).takes(T).gives(INT).definedIn(FILE));
            case "bitselect" -> List.of(choice(T));
            case "select" -> List.of(choice(T.signed()), choice(T.unsigned()));
            default -> List.of();
        };
    }

    @Override
    public List<String> names() {
        return Family.words(
                """
                isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater
                isordered isunordered isfinite isinf isnan isnormal signbit any all bitselect select
                """);
    }

    /** Truth is an int 1 for a scalar, and a lane of all ones for a vector. */
    private static List<Row> test(Slot... parameters) {
        return List.of(
                pure(FLOATS.scalars()).takes(parameters).gives(INT).definedIn(FILE),
                pure(FLOATS.vectors()).takes(parameters).gives(T.signed()).definedIn(FILE));
    }

    private static Row choice(Slot mask) {
        return pure(NUMBERS).takes(T, T, mask).gives(T).definedIn(FILE);
    }
}
