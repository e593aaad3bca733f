package dev.quern.builtin.family;

import static dev.quern.builtin.Row.pure;
import static dev.quern.builtin.Slot.S;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.TypeSet.FLOATS;

import dev.quern.builtin.Family;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.TypeSet;
import dev.quern.builtin.type.ScalarType;

import java.util.List;

/** Products, lengths and directions of vectors of up to four lanes. */
public final class GeometricFamily implements Family {
    @Override
    public List<Row> rows(String name) {
        return switch (name) {
            case "cross" -> row(FLOATS.widths(3, 4), T, T, T);
            case "dot", "distance" -> row(points(), S, T, T);
            case "length" -> row(points(), S, T);
            case "normalize" -> row(points(), T, T);
            case "fast_distance" -> row(floatPoints(), S, T, T);
            case "fast_length" -> row(floatPoints(), S, T);
            case "fast_normalize" -> row(floatPoints(), T, T);
            default -> List.of();
        };
    }

    @Override
    public List<String> names() {
        return Family.words(
                "cross dot distance length normalize fast_distance fast_length fast_normalize");
    }

    private static TypeSet points() {
        return FLOATS.widths(1, 2, 3, 4);
    }

    private static TypeSet floatPoints() {
        return TypeSet.of(ScalarType.FLOAT).widths(1, 2, 3, 4);
    }

    private static List<Row> row(TypeSet types, Slot result, Slot... parameters) {
        return List.of(
                pure(types).takes(parameters).gives(result).definedIn("geometric/geometric.cl"));
    }
}
