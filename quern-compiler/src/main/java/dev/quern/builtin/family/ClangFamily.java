package dev.quern.builtin.family;

import dev.quern.builtin.Family;
import dev.quern.builtin.Row;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The {@code __builtin_} functions of clang that rows can describe; {@link ClangForm} has the rest.
 * Each part knows its names without the prefix, and is loaded only for a name that has it.
 */
public final class ClangFamily implements Family {
    public static final String PREFIX = "__builtin_";

    private static List<Family> parts() {
        return List.of(
                new ClangIntegerFamily(),
                new ClangMathFamily(),
                new ClangVectorFamily(),
                new ClangStringFamily());
    }

    @Override
    public List<Row> rows(String name) {
        if (!name.startsWith(PREFIX)) return List.of();
        for (Family part : parts()) {
            List<Row> rows = part.rows(name.substring(PREFIX.length()));
            if (!rows.isEmpty()) return rows;
        }
        return List.of();
    }

    @Override
    public List<String> names() {
        var names = new ArrayList<String>();
        for (Family part : parts()) names.addAll(part.names());
        names.replaceAll(PREFIX::concat);
        return names;
    }

    /** Selects the row's body within a file, by defining the operation's name in capitals. */
    static Row picking(Row row, String file, String operation) {
        return row.definedIn("clang/" + file).with(operation.toUpperCase(Locale.ROOT), "1");
    }
}
