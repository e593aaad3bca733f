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
    private static final String LEAST_NORMAL =
            "(S)(T_BITS == 16 ? 0x1p-14 : T_BITS == 32 ? 0x1p-126 : 0x1p-1022)";

    @Override
    public List<Row> rows(String name) {
        return switch (name) {
            case "isequal" -> test("x == y", T, T);
            case "isnotequal" -> test("x != y", T, T);
            case "isgreater" -> test("x > y", T, T);
            case "isgreaterequal" -> test("x >= y", T, T);
            case "isless" -> test("x < y", T, T);
            case "islessequal" -> test("x <= y", T, T);
            case "islessgreater" -> test("(x < y) | (x > y)", T, T);
            case "isordered" -> test("(x == x) & (y == y)", T, T);
            case "isunordered" -> test("(x != x) | (y != y)", T, T);
            case "isfinite" -> test("fabs(x) < (T)(S)INFINITY", T);
            case "isinf" -> test("fabs(x) == (T)(S)INFINITY", T);
            case "isnan" -> test("x != x", T);
            case "signbit" -> test("AS(SIGNED_T, x) < (SIGNED_T)0", T);
            case "isnormal" -> test("(fabs(x) >= (T)" + LEAST_NORMAL + ") & isfinite(x)", T);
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

    /** True is an int 1 for a scalar and all ones in a vector's lane, as C's operators give. */
    private static List<Row> test(String expression, Slot... parameters) {
        return List.of(
                pure(FLOATS.scalars()).takes(parameters).gives(INT).returns(expression),
                pure(FLOATS.vectors()).takes(parameters).gives(T.signed()).returns(expression));
    }

    private static Row choice(Slot mask) {
        return pure(NUMBERS).takes(T, T, mask).gives(T).definedIn(FILE);
    }
}
