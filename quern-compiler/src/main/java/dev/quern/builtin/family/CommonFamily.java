package dev.quern.builtin.family;

import static dev.quern.builtin.Row.pure;
import static dev.quern.builtin.Slot.S;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.TypeSet.FLOATS;
import static dev.quern.builtin.TypeSet.INTEGERS;
import static dev.quern.builtin.TypeSet.NUMBERS;

import dev.quern.builtin.Family;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.TypeSet;
import dev.quern.ir.Op;

import java.util.List;

/** The common functions, with the integer forms of {@code min}, {@code max} and {@code clamp}. */
public final class CommonFamily implements Family {
    private static final String FILE = "common/common.cl";

    @Override
    public List<Row> rows(String name) {
        return switch (name) {
            case "min" -> extreme(Op.SMIN, Op.UMIN, Op.FMIN);
            case "max" -> extreme(Op.SMAX, Op.UMAX, Op.FMAX);
            case "clamp" -> List.of(row(NUMBERS, T, T, T), row(NUMBERS.vectors(), T, S, S));
            case "degrees", "radians", "sign" -> List.of(row(FLOATS, T));
            case "mix" -> List.of(row(FLOATS, T, T, T), row(FLOATS.vectors(), T, T, S));
            case "step" -> List.of(row(FLOATS, T, T), row(FLOATS.vectors(), S, T));
            case "smoothstep" -> List.of(row(FLOATS, T, T, T), row(FLOATS.vectors(), S, S, T));
            default -> List.of();
        };
    }

    @Override
    public List<String> names() {
        return Family.words("min max clamp degrees radians sign mix step smoothstep");
    }

    private static Row row(TypeSet types, Slot... parameters) {
        return pure(types).takes(parameters).gives(T).definedIn(FILE);
    }

    /** A NaN gives an undefined result, but kernels written on GPUs count on its being ignored. */
    private static List<Row> extreme(Op signed, Op unsigned, Op floating) {
        return List.of(
                pure(INTEGERS).takes(T, T).gives(T).as(signed, unsigned),
                pure(FLOATS).takes(T, T).gives(T).as(floating),
                pure(INTEGERS.vectors()).takes(T, S).gives(T).as(signed, unsigned),
                pure(FLOATS.vectors()).takes(T, S).gives(T).as(floating));
    }
}
