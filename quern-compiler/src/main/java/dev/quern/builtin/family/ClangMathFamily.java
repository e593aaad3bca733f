package dev.quern.builtin.family;

import static dev.quern.builtin.Row.pure;
import static dev.quern.builtin.Row.writes;
import static dev.quern.builtin.Slot.INT;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.Slot.pointer;
import static dev.quern.builtin.TypeSet.FLOATS;
import static dev.quern.builtin.TypeSet.ONCE;

import dev.quern.builtin.Family;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.TypeSet;
import dev.quern.builtin.type.ScalarType;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** C's math functions and classes of floats, as clang names them. */
public final class ClangMathFamily implements Family {

    // These have a name for each precision.
    private static final String UNARY =
            """
            acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs
            floor lgamma log log10 log1p log2 logb nearbyint rint round roundeven sin sinh sqrt tan
            tanh tgamma trunc
            """;
    private static final String BINARY =
            "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder";
    private static final String OTHERS =
            """
            canonicalize fma frexp ilogb ldexp llrint llround lrint lround modf nexttoward powi
            remquo scalbln scalbn
            """;

    // These take any precision.
    private static final String CLASSES = "isfinite isinf isnan isnormal signbit";
    private static final String COMPARISONS =
            "isgreater isgreaterequal isless islessequal islessgreater isunordered";
    private static final String OWN_CLASSES = "isinf_sign issignaling issubnormal iszero";

    /** Only a signalling NaN has another encoding, which arithmetic gives. */
    static final String CANONICAL = "isnan(x) ? x + x : x";

    /** OpenCL C's name for a function of C. It has only one rounding mode. */
    static String inOpenCl(String function) {
        return switch (function) {
            case "nearbyint", "roundeven" -> "rint";
            case "scalbn" -> "ldexp";
            case "powi" -> "pown";
            default -> function;
        };
    }

    /** Whether a name is that of a math function for {@code long double} or {@code __float128}. */
    public static boolean isTooPrecise(String name) {
        String suffix = name.endsWith("l") ? "l" : "f128";
        if (!name.endsWith(suffix)) return false;
        String function = name.substring(0, name.length() - suffix.length());
        return inPrecision(function, ScalarType.DOUBLE) != null
                || Family.words("huge_val inf nan nans signbit").contains(function);
    }

    @Override
    public List<Row> rows(String name) {
        if (name.equals("isfpclass")) {
            Row vector = pure(FLOATS.vectors()).takes(T, INT).gives(T.signed());
            return List.of(own(test(T, INT), name), own(vector, name));
        }
        Row row = inAnyPrecision(name);
        // Some names end in an f of their own: erf, modf.
        if (row == null) row = inPrecision(name, ScalarType.DOUBLE);
        if (row == null && name.endsWith("f"))
            row = inPrecision(name.substring(0, name.length() - 1), ScalarType.FLOAT);
        if (row == null && name.endsWith("f16"))
            row = inPrecision(name.substring(0, name.length() - 3), ScalarType.HALF);
        return row == null ? List.of() : List.of(row);
    }

    @Override
    public List<String> names() {
        var names = new ArrayList<>(List.of("isfpclass", "fpclassify", "signbitf"));
        for (String group : List.of(CLASSES, COMPARISONS, OWN_CLASSES))
            names.addAll(Family.words(group));
        for (String group : List.of(UNARY, BINARY, OTHERS)) {
            for (String function : Family.words(group))
                names.addAll(List.of(function, function + "f", function + "f16"));
        }
        return names;
    }

    private static @Nullable Row inAnyPrecision(String name) {
        if (Family.words(CLASSES).contains(name)) return test(T).calls(name);
        if (Family.words(COMPARISONS).contains(name)) return test(T, T).calls(name);
        return switch (name) {
            case "signbitf" -> pure(ONCE).takes(Slot.FLOAT).gives(INT).calls("signbit");
            case "isinf_sign" -> test(T).returns("!isinf(x) ? 0 : signbit(x) ? -1 : 1");
            case "issignaling" -> inClass("__FPCLASS_SNAN");
            case "issubnormal" -> inClass("__FPCLASS_NEGSUBNORMAL | __FPCLASS_POSSUBNORMAL");
            case "iszero" -> inClass("__FPCLASS_NEGZERO | __FPCLASS_POSZERO");
            case "fpclassify" -> own(test(INT, INT, INT, INT, INT, T), name);
            default -> null;
        };
    }

    private static Row inClass(String classes) {
        return test(T).returns("__builtin_isfpclass(x, " + classes + ")");
    }

    private static Row test(Slot... parameters) {
        return pure(FLOATS.scalars()).takes(parameters).gives(INT);
    }

    private static @Nullable Row inPrecision(String function, ScalarType precision) {
        TypeSet type = TypeSet.of(precision);
        Row row = pure(type).gives(T);
        Row storing = writes(type).inWritableSpaces().gives(T).calls(function);
        String same = inOpenCl(function);
        if (Family.words(UNARY).contains(function)) return row.takes(T).calls(same);
        if (Family.words(BINARY).contains(function)) return row.takes(T, T).calls(same);
        Slot wide = Slot.type(ScalarType.LONG);
        return switch (function) {
            case "fma" -> row.takes(T, T, T).calls(same);
            case "ilogb" -> row.takes(T).gives(INT).calls(same);
            case "ldexp", "scalbn", "powi" -> row.takes(T, INT).calls(same);
            case "frexp" -> storing.takes(T, pointer(INT));
            case "modf" -> storing.takes(T, pointer(T));
            case "remquo" -> storing.takes(T, T, pointer(INT));
            case "canonicalize" -> row.takes(T).returns(CANONICAL);
            case "scalbln" -> row.takes(T, wide).returns("ldexp(x, convert_int_sat(y))");
            case "nexttoward" ->
                    row.takes(T, Slot.type(ScalarType.DOUBLE))
                            .returns(
                                    "nextafter(x, y > x ? (T)INFINITY : y < x ? (T)-INFINITY : (T)y)");
            case "lrint", "llrint" -> row.takes(T).gives(wide).returns("rint(x)");
            case "lround", "llround" -> row.takes(T).gives(wide).returns("round(x)");
            default -> null;
        };
    }

    private static Row own(Row row, String operation) {
        return ClangFamily.picking(row, "math.cl", operation);
    }
}
