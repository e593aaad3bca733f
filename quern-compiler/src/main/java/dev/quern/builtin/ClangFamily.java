package dev.quern.builtin;

import static dev.quern.builtin.Row.pure;
import static dev.quern.builtin.Slot.INT;
import static dev.quern.builtin.Slot.T;

import dev.quern.front.type.ScalarType;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The {@code __builtin_} functions of clang that are plain functions of their arguments. */
final class ClangFamily implements Family {
    private static final String PREFIX = "__builtin_";
    private static final String FILE = "clang/builtin.cl";
    private static final String COUNTS = "clz ctz popcount ffs parity";
    private static final String SIZED = "bswap bitreverse rotateleft rotateright";
    private static final String UNARY_MATH =
            "fabs sqrt floor ceil trunc rint round exp exp2 log log2 log10 sin cos tan";
    private static final String BINARY_MATH = "fmin fmax copysign pow fmod atan2";

    @Override
    public List<Row> rows(String fullName) {
        if (!fullName.startsWith(PREFIX)) return List.of();
        String name = fullName.substring(PREFIX.length());
        if (name.equals("abs")) return row(ScalarType.INT, "ABS", T, T);
        if (name.equals("labs") || name.equals("llabs")) return row(ScalarType.LONG, "ABS", T, T);
        for (String count : Family.words(COUNTS)) {
            if (name.equals(count)) return row(ScalarType.UINT, count, INT, T);
            if (name.equals(count + "l") || name.equals(count + "ll"))
                return row(ScalarType.ULONG, count, INT, T);
        }
        String stem = Widths.stem(name);
        return Family.words(SIZED).contains(stem)
                ? sized(stem, name.substring(stem.length()))
                : math(name);
    }

    private static List<Row> sized(String stem, String bits) {
        int index = List.of("8", "16", "32", "64").indexOf(bits);
        if (index < 0 || (index == 0 && stem.equals("bswap"))) return List.of();
        ScalarType scalar = ScalarType.integer(1 << index, false);
        return stem.startsWith("rotate") ? row(scalar, stem, T, T, T) : row(scalar, stem, T, T);
    }

    /** As in C, a final {@code f} names the float form. */
    private static List<Row> math(String name) {
        boolean single = name.endsWith("f");
        String function = single ? name.substring(0, name.length() - 1) : name;
        Row row =
                pure(TypeSet.of(single ? ScalarType.FLOAT : ScalarType.DOUBLE))
                        .gives(T)
                        .definedIn(FILE);
        if (Family.words(UNARY_MATH).contains(function))
            return List.of(row.takes(T).with("UNARY", function));
        if (Family.words(BINARY_MATH).contains(function))
            return List.of(row.takes(T, T).with("BINARY", function));
        return function.equals("fma") ? List.of(row.takes(T, T, T).with("FMA", "1")) : List.of();
    }

    /** The file picks the body by a macro that is the operation's name in capitals. */
    private static List<Row> row(
            ScalarType scalar, String operation, Slot result, Slot... parameters) {
        return List.of(
                pure(TypeSet.of(scalar))
                        .takes(parameters)
                        .gives(result)
                        .definedIn(FILE)
                        .with(operation.toUpperCase(Locale.ROOT), "1"));
    }

    @Override
    public List<String> names() {
        var names = new ArrayList<>(List.of("abs", "labs", "llabs"));
        for (String count : Family.words(COUNTS))
            names.addAll(List.of(count, count + "l", count + "ll"));
        for (String stem : Family.words(SIZED)) {
            if (!stem.equals("bswap")) names.add(stem + "8");
            names.addAll(List.of(stem + "16", stem + "32", stem + "64"));
        }
        for (String function : Family.words(UNARY_MATH + " " + BINARY_MATH + " fma")) {
            names.addAll(List.of(function, function + "f"));
        }
        names.replaceAll(name -> PREFIX + name);
        return names;
    }
}
