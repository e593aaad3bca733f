package dev.quern.front.c.pp;

import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.options.Flag;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** The bodies of the macros that OpenCL C defines before the first line of a program. */
final class Predefined {
    private final BuildOptions options;
    private final Features features;

    Predefined(BuildOptions options, Features features) {
        this.options = options;
        this.features = features;
    }

    /** The parameter list of a predefined macro; empty for one that takes none. */
    static String parameters(String name) {
        return switch (name) {
            case "kernel_exec", "__kernel_exec" -> "(size, type)";
            case "ATOMIC_VAR_INIT" -> "(value)";
            default -> "";
        };
    }

    /** The replacement text of a name, or null if it is not predefined for this build. */
    @Nullable String body(String name) {
        if (name.startsWith("cl_") || name.startsWith("cles_"))
            return when(features.has(name), "1");
        if (name.startsWith("__opencl_c_")) {
            boolean visible = options.version().number() >= 200 || name.equals("__opencl_c_int64");
            return when(visible && features.has(name), "1");
        }
        if (name.startsWith("__")) return environment(name);
        if (name.startsWith("CLK_")) return ClkMacros.body(name);
        if (name.startsWith("M_")) return mathConstant(name);
        if (name.startsWith("FLT_")) return limit(name, 0);
        if (name.startsWith("DBL_")) return when(features.hasDouble(), limit(name, 1));
        if (name.startsWith("HALF_")) return when(features.hasHalf(), limit(name, 2));
        return general(name);
    }

    private static @Nullable String when(boolean condition, @Nullable String body) {
        return condition ? body : null;
    }

    private @Nullable String environment(String name) {
        boolean wide = features.pointerBits() == 64;
        return switch (name) {
            case "__QUERN__", "__STDC__", "__ENDIAN_LITTLE__", "__LITTLE_ENDIAN__" -> "1";
            case "__STDC_VERSION__" -> "199901L";
            case "__STDC_HOSTED__" -> "0";
            case "__OPENCL_VERSION__" -> "300";
            case "__OPENCL_C_VERSION__" -> Integer.toString(options.version().number());
            case "__IMAGE_SUPPORT__" -> when(features.hasImages(), "1");
            case "__FAST_RELAXED_MATH__" -> when(options.has(Flag.FAST_RELAXED_MATH), "1");
            case "__FINITE_MATH_ONLY__" -> options.has(Flag.FINITE_MATH_ONLY) ? "1" : "0";
            // Fixed, so that a build gives the same result at any time.
            case "__DATE__" -> "\"Jan  1 1970\"";
            case "__TIME__" -> "\"00:00:00\"";
            case "__BYTE_ORDER__", "__ORDER_LITTLE_ENDIAN__" -> "1234";
            case "__ORDER_BIG_ENDIAN__" -> "4321";
            case "__SIZEOF_POINTER__", "__SIZEOF_SIZE_T__" -> wide ? "8" : "4";
            case "__SIZE_TYPE__", "__UINTPTR_TYPE__" -> wide ? "unsigned long" : "unsigned int";
            case "__PTRDIFF_TYPE__", "__INTPTR_TYPE__" -> wide ? "long" : "int";
            case "__CHAR_BIT__" -> "8";
            case "__INT_MAX__", "__LONG_MAX__", "__FLT_MAX__", "__FLT_MIN__", "__FLT_EPSILON__" ->
                    body(name.substring(2, name.length() - 2));
            case "__kernel_exec" -> general("kernel_exec");
            default -> ClangMacros.body(name);
        };
    }

    private @Nullable String general(String name) {
        return switch (name) {
            case "NULL" -> "((void*)0)";
            case "kernel_exec" ->
                    "__kernel __attribute__((work_group_size_hint(size, 1, 1)))"
                            + " __attribute__((vec_type_hint(type)))";
            case "ATOMIC_VAR_INIT" -> when(options.version().number() >= 200, "(value)");
            case "ATOMIC_FLAG_INIT" -> when(options.version().number() >= 200, "0");
            case "CL_VERSION_1_0" -> "100";
            case "CL_VERSION_1_1" -> "110";
            case "CL_VERSION_1_2" -> "120";
            case "CL_VERSION_2_0" -> "200";
            case "CL_VERSION_3_0" -> "300";
            case "CHAR_BIT" -> "8";
            case "CHAR_MAX", "SCHAR_MAX" -> "127";
            case "CHAR_MIN", "SCHAR_MIN" -> "(-128)";
            case "UCHAR_MAX" -> "255";
            case "SHRT_MAX" -> "32767";
            case "SHRT_MIN" -> "(-32768)";
            case "USHRT_MAX" -> "65535";
            case "INT_MAX", "FP_ILOGBNAN" -> "2147483647";
            case "INT_MIN", "FP_ILOGB0" -> "(-2147483647-1)";
            case "UINT_MAX" -> "0xffffffff";
            case "LONG_MAX" -> "0x7fffffffffffffffL";
            case "LONG_MIN" -> "(-0x7fffffffffffffffL-1)";
            case "ULONG_MAX" -> "0xffffffffffffffffUL";
            case "MAXFLOAT" -> body("FLT_MAX");
            case "INFINITY", "HUGE_VALF" -> "(__builtin_inff())";
            case "NAN" -> "(__builtin_nanf(\"\"))";
            case "HUGE_VAL" -> when(features.hasDouble(), "(__builtin_huge_val())");
            case "FP_FAST_FMAF" -> when(features.fusedFma(), "1");
            case "FP_FAST_FMA" -> when(features.fusedFma() && features.hasDouble(), "1");
            default -> null;
        };
    }

    /** A limit such as {@code FLT_MAX}. The type is 0 for float, 1 for double and 2 for half. */
    private static @Nullable String limit(String name, int type) {
        List<String> bodies =
                switch (name.substring(name.indexOf('_') + 1)) {
                    case "DIG" -> List.of("6", "15", "3");
                    case "MANT_DIG" -> List.of("24", "53", "11");
                    case "MAX_10_EXP" -> List.of("+38", "+308", "+4");
                    case "MAX_EXP" -> List.of("+128", "+1024", "+16");
                    case "MIN_10_EXP" -> List.of("-37", "-307", "-4");
                    case "MIN_EXP" -> List.of("-125", "-1021", "-13");
                    case "RADIX" -> List.of("2", "2", "2");
                    case "MAX" ->
                            List.of("0x1.fffffep127f", "0x1.fffffffffffffp1023", "0x1.ffcp15h");
                    case "MIN" -> List.of("0x1.0p-126f", "0x1.0p-1022", "0x1.0p-14h");
                    case "EPSILON" -> List.of("0x1.0p-23f", "0x1.0p-52", "0x1.0p-10h");
                    default -> null;
                };
        return bodies == null ? null : bodies.get(type);
    }

    private @Nullable String mathConstant(String name) {
        boolean single = name.endsWith("_F");
        boolean half = name.endsWith("_H");
        String digits = digits(single || half ? name.substring(0, name.length() - 2) : name);
        if (digits == null) return null;
        if (single) return digits + "f";
        return half ? when(features.hasHalf(), digits + "h") : when(features.hasDouble(), digits);
    }

    private static @Nullable String digits(String name) {
        return switch (name) {
            case "M_E" -> "2.718281828459045235360";
            case "M_LOG2E" -> "1.442695040888963407360";
            case "M_LOG10E" -> "0.434294481903251827651";
            case "M_LN2" -> "0.693147180559945309417";
            case "M_LN10" -> "2.302585092994045684018";
            case "M_PI" -> "3.141592653589793238463";
            case "M_PI_2" -> "1.570796326794896619231";
            case "M_PI_4" -> "0.785398163397448309616";
            case "M_1_PI" -> "0.318309886183790671538";
            case "M_2_PI" -> "0.636619772367581343076";
            case "M_2_SQRTPI" -> "1.128379167095512573896";
            case "M_SQRT2" -> "1.414213562373095048802";
            case "M_SQRT1_2" -> "0.707106781186547524401";
            default -> null;
        };
    }
}
