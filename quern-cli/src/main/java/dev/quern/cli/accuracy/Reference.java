package dev.quern.cli.accuracy;

import org.jspecify.annotations.Nullable;

import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * The true value of one result of a builtin.
 *
 * @param plain the value in double arithmetic, with all special cases
 * @param precise the value to more bits than double has, asked for only where the arguments and the
 *     plain value are finite and nonzero; null if the plain value is exact or correctly rounded
 */
public record Reference(
        ToDoubleFunction<Arguments> plain, @Nullable Function<Arguments, Wide> precise) {

    /** The best value needed to judge a call, given its plain value, which is finite. */
    Wide refine(Arguments call, double plainValue) {
        boolean enough = call.precision() != Precision.DOUBLE || call.hasSpecialValue();
        if (enough || precise == null || plainValue == 0) return Wide.of(plainValue);
        return precise.apply(call);
    }
}
