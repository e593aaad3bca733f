package dev.quern.builtin.family;

import static dev.quern.builtin.Row.collective;
import static dev.quern.builtin.Slot.INT;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.Slot.UINT;
import static dev.quern.builtin.TypeSet.INTEGERS;
import static dev.quern.builtin.TypeSet.NUMBERS;
import static dev.quern.builtin.TypeSet.ONCE;

import dev.quern.builtin.Family;
import dev.quern.builtin.Row;
import dev.quern.builtin.TypeSet;
import dev.quern.builtin.type.ScalarType;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Khronos's extensions for sub-groups whose lanes need not all take part, and for clusters. */
public final class SubGroupExtensionFamily implements Family {
    private static final String PREFIX = "sub_group_";
    private static final String CLUSTERED = "clustered_reduce_";
    private static final List<String> KINDS =
            List.of(
                    "non_uniform_reduce_",
                    "non_uniform_scan_inclusive_",
                    "non_uniform_scan_exclusive_",
                    CLUSTERED);

    @Override
    public List<Row> rows(String name) {
        if (!name.startsWith(PREFIX)) return List.of();
        String operation = name.substring(PREFIX.length());
        Row row =
                switch (operation) {
                    case "elect" -> vote(ONCE);
                    case "non_uniform_all", "non_uniform_any" -> vote(ONCE).takes(INT);
                    case "non_uniform_all_equal" -> vote(NUMBERS.scalars()).takes(T);
                    case "rotate" -> rotation().takes(T, INT);
                    case "clustered_rotate" -> rotation().takes(T, INT, UINT);
                    default -> combining(operation);
                };
        return row == null ? List.of() : List.of(row.needs("cl_khr_subgroups"));
    }

    @Override
    public List<String> names() {
        var names =
                new ArrayList<>(
                        Family.words(
                                "elect non_uniform_all non_uniform_any non_uniform_all_equal rotate clustered_rotate"));
        for (String kind : KINDS) {
            for (String combiner :
                    Family.words("add min max mul and or xor logical_and logical_or logical_xor"))
                names.add(kind + combiner);
        }
        names.replaceAll(PREFIX::concat);
        return names;
    }

    private static Row vote(TypeSet types) {
        return collective(types)
                .gives(INT)
                .definedIn("group/vote.cl")
                .needs("cl_khr_subgroup_non_uniform_vote");
    }

    private static Row rotation() {
        return collective(NUMBERS.scalars())
                .gives(T)
                .definedIn("group/shuffle.cl")
                .needs("cl_khr_subgroup_rotate");
    }

    private static @Nullable Row combining(String operation) {
        for (String kind : KINDS) {
            String combiner = operation.startsWith(kind) ? operation.substring(kind.length()) : "";
            TypeSet types = typesOf(combiner);
            if (types == null) continue;
            Row row =
                    collective(types)
                            .gives(T)
                            .definedIn("group/sub_group.cl")
                            .with("COMBINER", combiner);
            row.with("IS_" + combiner.toUpperCase(Locale.ROOT), "1");
            return kind.equals(CLUSTERED)
                    ? row.takes(T, UINT).needs("cl_khr_subgroup_clustered_reduce")
                    : row.takes(T)
                            .needs("cl_khr_subgroup_non_uniform_arithmetic")
                            .with("NON_UNIFORM", "1");
        }
        return null;
    }

    private static @Nullable TypeSet typesOf(String combiner) {
        return switch (combiner) {
            case "add", "min", "max", "mul" -> NUMBERS.scalars();
            case "and", "or", "xor" -> INTEGERS.scalars();
            case "logical_and", "logical_or", "logical_xor" -> TypeSet.of(ScalarType.INT);
            default -> null;
        };
    }
}
