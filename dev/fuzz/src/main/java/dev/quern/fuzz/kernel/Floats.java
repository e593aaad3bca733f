package dev.quern.fuzz.kernel;

import dev.quern.abi.ScalarType;
import dev.quern.fuzz.kernel.Layout.Numeric;

import java.util.List;

/**
 * Operations that keep floats whole and within the limit. Every step is exact, but for some sums
 * and products of halves, which round once and cannot be fused, and for quotients and roots, whose
 * error is rounded away.
 */
final class Floats {
    static final int LIMIT = 2047;

    /** Templates over three operands, in which {@code T} is their type. */
    private static final List<String> OPERATIONS =
            List.of(
                    "clamp($0 + $1, (T)-2047, (T)2047)",
                    "fmin(fmax($0 - $1, (T)-2047), (T)2047)",
                    "trunc($0 * ($1 * (T)0x1p-11f))",
                    "floor(($0 + $1) * (T)0.5f)",
                    "ceil(($0 - $1) * (T)0.25f)",
                    "rint(($0 + $1) * (T)0.25f)",
                    "round($0 * (T)0.5f)",
                    "fmin($0, $1)",
                    "fmax($0, $1)",
                    "fabs($0)",
                    "(-$0)",
                    "copysign($0, $1 + (T)0.5f)",
                    "step($0, $1)",
                    "sign($0)");

    /** Those whose products a half cannot hold. */
    private static final List<String> PRODUCTS =
            List.of(
                    "trunc(($0 * $1 + $2) * (T)0x1p-11f)",
                    "trunc(mad($0, $1, $2) * (T)0x1p-11f)",
                    "trunc(fma($0, $1, -$2) * (T)0x1p-11f)",
                    "rint($0 * (fabs($1) + (T)1) / (fabs($1) + (T)1))",
                    "rint(sqrt($0 * $0))");

    private Floats() {}

    static String operation(Numeric type, Dice dice) {
        return dice.among(type.bits() > 16 && dice.percent(25) ? PRODUCTS : OPERATIONS);
    }

    /** Converts any integer, with the same number of lanes. */
    static Code fromInteger(Code value, Numeric from, Numeric to) {
        if (from.bits() == 8) return Code.of(to, "convert_$0($1)", to, value);
        int excess = from.bits() - 11;
        return Code.of(to, "convert_$0($1 >> $2)", to, value, excess);
    }

    static Code toInteger(Code value, Numeric from, Numeric to, Dice dice) {
        if (to.scalar().isSigned() && to.bits() > 8 && dice.percent(70)) {
            String rounding = dice.among("", "", "_rte", "_rtn", "_rtp");
            return Code.of(to, "convert_$0$1($2 * ($3)0.75f)", to, rounding, value, from);
        }
        if (dice.percent(30)) return Code.of(to, "convert_$0_sat($1)", to, value);
        return Code.of(to, "convert_$0(convert_$1($2))", to, to.with(ScalarType.INT), value);
    }
}
