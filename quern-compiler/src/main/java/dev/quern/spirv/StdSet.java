package dev.quern.spirv;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The numbers of the functions in the extended instruction set {@code OpenCL.std}. */
public final class StdSet {
    /** A number, then the functions that count up from it. */
    private static final Map<String, Integer> NUMBERS =
            numbered(
                    """
                    0 acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil
                    copysign cos cosh cospi erfc erf exp exp2 exp10 expm1 fabs fdim floor fma fmax
                    fmin fmod fract frexp hypot ilogb ldexp lgamma lgamma_r log log2 log10 log1p
                    logb mad maxmag minmag modf nan nextafter pow pown powr remainder remquo rint
                    rootn round rsqrt sin sincos sinh sinpi sqrt tan tanh tanpi tgamma trunc
                    67 half_cos half_divide half_exp half_exp2 half_exp10 half_log half_log2
                    half_log10 half_powr half_recip half_rsqrt half_sin half_sqrt half_tan
                    81 native_cos native_divide native_exp native_exp2 native_exp10 native_log
                    native_log2 native_log10 native_powr native_recip native_rsqrt native_sin
                    native_sqrt native_tan
                    95 fclamp degrees fmax_common fmin_common mix radians step smoothstep sign
                    104 cross distance length normalize fast_distance fast_length fast_normalize
                    141 s_abs s_abs_diff s_add_sat u_add_sat s_hadd u_hadd s_rhadd u_rhadd s_clamp
                    u_clamp clz ctz s_mad_hi u_mad_sat s_mad_sat s_max u_max s_min u_min s_mul_hi
                    rotate s_sub_sat u_sub_sat u_upsample s_upsample popcount s_mad24 u_mad24
                    s_mul24 u_mul24
                    171 vloadn vstoren vload_half vload_halfn vstore_half vstore_half_r
                    vstore_halfn vstore_halfn_r vloada_halfn vstorea_halfn vstorea_halfn_r
                    182 shuffle shuffle2 printf prefetch bitselect select
                    201 u_abs u_abs_diff u_mul_hi u_mad_hi
                    """);

    private StdSet() {}

    public static boolean has(String name) {
        return NUMBERS.containsKey(name);
    }

    /** The function with a number, or null. */
    public static @Nullable String name(int number) {
        for (Map.Entry<String, Integer> entry : NUMBERS.entrySet()) {
            if (entry.getValue() == number) return entry.getKey();
        }
        return null;
    }

    public static int number(String name) {
        return Objects.requireNonNull(NUMBERS.get(name), name);
    }

    private static Map<String, Integer> numbered(String table) {
        var numbers = new HashMap<String, Integer>();
        int next = 0;
        for (String word : table.strip().replace('\n', ' ').split(" ", -1)) {
            if (Character.isDigit(word.charAt(0))) next = Integer.parseInt(word);
            else numbers.put(word, next++);
        }
        return Map.copyOf(numbers);
    }
}
