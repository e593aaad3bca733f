package dev.quern.builtin.family;

import static dev.quern.builtin.Row.pure;
import static dev.quern.builtin.Row.writes;
import static dev.quern.builtin.Slot.S;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.Slot.lanesOf;
import static dev.quern.builtin.Slot.pointer;
import static dev.quern.builtin.TypeSet.FLOATS;

import dev.quern.builtin.Family;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.TypeSet;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Op;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** The math functions, each with the error that the full profile allows it. */
public final class MathFamily implements Family {
    private static final TypeSet FLOAT_ONLY = TypeSet.anyWidth(ScalarType.FLOAT);
    private static final TypeSet WIDE = TypeSet.of(ScalarType.FLOAT, ScalarType.DOUBLE);
    private static final TypeSet DOUBLE = TypeSet.of(ScalarType.DOUBLE);
    private static final Slot INTS = lanesOf(ScalarType.INT);
    private static final String RELAXED = "__relaxed_";
    private static final double HALF_FORM_ULPS = 8192;

    @Override
    public List<Row> rows(String name) {
        return switch (name) {
            case "fmin" -> withScalarOperand(Op.FMIN);
            case "fmax" -> withScalarOperand(Op.FMAX);
            case "ldexp" ->
                    List.of(
                            body("ldexp", T, INTS).exact(),
                            inFile(pure(FLOATS.vectors()), "ldexp")
                                    .takes(T, Slot.INT)
                                    .halfViaFloat()
                                    .exact());
            default -> {
                Row row = row(name);
                yield row == null ? List.of() : List.of(row);
            }
        };
    }

    private static @Nullable Row row(String name) {
        if (name.startsWith("native_")) return nativeForm(name.substring("native_".length()));
        if (name.startsWith("half_")) return halfForm(name.substring("half_".length()));
        if (name.startsWith(RELAXED)) return relaxedForm(name.substring(RELAXED.length()));
        Row exact = exactRow(name);
        if (exact != null) return exact.exact();
        Row row = approximateRow(name);
        if (row == null) return null;
        return switch (name) {
            case "exp", "exp2", "exp10", "log", "log2", "log10", "powr", "sin", "cos", "tan" ->
                    row.relaxedTo("native_" + name);
            case "pow", "pown", "rootn", "sincos" -> row.relaxedTo(RELAXED + name);
            default -> row;
        };
    }

    private static @Nullable Row relaxedForm(String base) {
        return switch (base) {
            case "pow" -> inFile(pure(FLOAT_ONLY), "relaxed").takes(T, T).internal();
            case "pown", "rootn" -> inFile(pure(FLOAT_ONLY), "relaxed").takes(T, INTS).internal();
            case "sincos" ->
                    inFile(writes(FLOAT_ONLY), "relaxed")
                            .takes(T, pointer(T))
                            .inWritableSpaces()
                            .internal();
            default -> null;
        };
    }

    private static @Nullable Row exactRow(String name) {
        return switch (name) {
            case "fabs" -> operation(Op.FABS, T);
            case "floor" -> operation(Op.FLOOR, T);
            case "ceil" -> operation(Op.CEIL, T);
            case "trunc" -> operation(Op.FTRUNC, T);
            case "rint" -> operation(Op.RINT, T);
            case "copysign" -> operation(Op.COPYSIGN, T, T);
            case "__fma" -> operation(Op.FMA, T, T, T).internal();
            case "__rounded_divide" -> inFile(pure(WIDE), "rounded").takes(T, T).internal();
            case "__rounded_sqrt" -> inFile(pure(WIDE), "rounded").takes(T).internal();
            case "__gradual_add", "__gradual_divide", "__gradual_multiply", "__gradual_rank" ->
                    inFile(pure(DOUBLE), "gradual").takes(T, T).internal();
            case "__gradual_sqrt" -> inFile(pure(DOUBLE), "gradual").takes(T).internal();
            case "fma" -> inFile(pure(FLOATS), "fma").takes(T, T, T);
            case "nan" -> inFile(pure(FLOATS), "bits").takes(T.unsigned());
            case "nextafter" -> inFile(pure(FLOATS), "bits").takes(T, T);
            case "fdim", "maxmag", "minmag" -> body("compare", T, T);
            case "round" -> body("whole", T);
            case "fract", "modf" -> withSecondResult("whole", T, pointer(T));
            case "fmod", "remainder" -> body("remainder", T, T);
            case "remquo" -> withSecondResult("remainder", T, T, pointer(INTS)).halfViaFloat();
            case "frexp" -> withSecondResult("frexp", T, pointer(INTS)).halfViaFloat();
            case "ilogb" -> body("frexp", T).gives(INTS);
            case "logb" -> body("frexp", T);
            default -> null;
        };
    }

    private static @Nullable Row approximateRow(String name) {
        return switch (name) {
            case "mad" -> operation(Op.FMULADD, T, T, T);
            // For bodies whose bounds need a quotient within 0.51 ulp, which / need not be.
            case "__divide" -> operation(Op.FDIV, T, T).internal();
            case "sqrt" -> operation(Op.SQRT, T).ulps(3, 0, 1.5);
            case "rsqrt" -> body(name, T).ulps(2, 2, 1);
            case "cbrt", "log1p" -> body(name, T).ulps(2, 2, 2);
            case "hypot" -> body(name, T, T).ulps(4, 4, 2);
            case "exp", "exp2", "exp10", "expm1" -> body(name, T).ulps(3, 3, 2);
            case "log", "log2", "log10" -> body(name, T).ulps(3, 3, 2);
            case "pow", "powr" -> body(name, T, T).ulps(16, 16, 4);
            case "pown", "rootn" -> body(name, T, INTS).ulps(16, 16, 4);
            case "sin", "cos" -> body("sin", T).ulps(4, 4, 2);
            case "sincos" -> withSecondResult(name, T, pointer(T)).halfViaFloat().ulps(4, 4, 2);
            case "tan" -> body("sincos", T).ulps(5, 5, 2.5);
            case "sinpi", "cospi" -> body("sinpi", T).ulps(4, 4, 2);
            case "tanpi" -> body("sinpi", T).ulps(6, 6, 2);
            case "asin", "acos" -> body("asin", T).ulps(4, 4, 2);
            case "asinpi", "acospi" -> body("asin", T).ulps(5, 5, 2);
            case "atan", "atanpi" -> body("atan", T).ulps(5, 5, 2);
            case "atan2", "atan2pi" -> body("atan", T, T).ulps(6, 6, 2);
            case "sinh", "cosh" -> body("hyperbolic", T).ulps(4, 4, 2);
            case "tanh" -> body(name, T).ulps(5, 5, 2);
            case "asinh", "acosh" -> body("area", T).ulps(4, 4, 2);
            case "atanh" -> body("area", T).ulps(5, 5, 2);
            case "erf", "erfc", "tgamma" -> body(name, T).ulps(16, 16, 4);
            case "lgamma" -> body(name, T);
            case "lgamma_r" -> withSecondResult("lgamma", T, pointer(INTS)).halfViaFloat();
            default -> null;
        };
    }

    private static @Nullable Row nativeForm(String base) {
        return reducedForm(
                base,
                switch (base) {
                    case "exp", "exp2", "exp10", "powr" -> "native_exp";
                    case "log", "log2", "log10" -> "native_log";
                    case "sin", "cos", "tan" -> "native_sin";
                    default -> "native";
                });
    }

    private static @Nullable Row halfForm(String base) {
        Row row = reducedForm(base, "half");
        return row == null ? null : row.ulps(HALF_FORM_ULPS, HALF_FORM_ULPS, HALF_FORM_ULPS);
    }

    private static @Nullable Row reducedForm(String base, String file) {
        return switch (base) {
            case "sqrt" -> pure(FLOAT_ONLY).takes(T).gives(T).as(Op.SQRT);
            case "divide" -> pure(FLOAT_ONLY).takes(T, T).gives(T).as(Op.FDIV);
            case "powr" -> inFile(pure(FLOAT_ONLY), file).takes(T, T);
            case "recip", "rsqrt", "sin", "cos", "tan" -> inFile(pure(FLOAT_ONLY), file).takes(T);
            case "exp", "exp2", "exp10", "log", "log2", "log10" ->
                    inFile(pure(FLOAT_ONLY), file).takes(T);
            default -> null;
        };
    }

    private static Row operation(Op op, Slot... parameters) {
        return pure(FLOATS).takes(parameters).gives(T).as(op);
    }

    private static List<Row> withScalarOperand(Op op) {
        Row spread = pure(FLOATS.vectors()).takes(T, S).gives(T).as(op);
        return List.of(operation(op, T, T).exact(), spread.exact());
    }

    /** A pure function with a body for float and double. */
    private static Row body(String file, Slot... parameters) {
        return inFile(pure(FLOATS), file).takes(parameters).halfViaFloat();
    }

    private static Row withSecondResult(String file, Slot... parameters) {
        return inFile(writes(FLOATS), file).takes(parameters).inWritableSpaces();
    }

    private static Row inFile(Row row, String file) {
        return row.gives(T).definedIn("math/" + file + ".cl").elementWise();
    }

    @Override
    public List<String> names() {
        return Family.words(
                """
                acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt ceil
                copysign cos cosh cospi erf erfc exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin
                fmod fract frexp hypot ilogb ldexp lgamma lgamma_r log log10 log1p log2 logb mad
                maxmag minmag modf nan nextafter pow pown powr remainder remquo rint rootn round
                rsqrt sin sincos sinh sinpi sqrt tan tanh tanpi tgamma trunc
                __divide __fma __relaxed_pow __relaxed_pown __relaxed_rootn __relaxed_sincos
                __gradual_add __gradual_divide __gradual_multiply __gradual_rank __gradual_sqrt
                __rounded_divide __rounded_sqrt
                half_cos half_divide half_exp half_exp10 half_exp2 half_log half_log10 half_log2
                half_powr half_recip half_rsqrt half_sin half_sqrt half_tan
                native_cos native_divide native_exp native_exp10 native_exp2 native_log
                native_log10 native_log2 native_powr native_recip native_rsqrt native_sin
                native_sqrt native_tan
                """);
    }
}
