package dev.quern.runtime.spi;

import dev.quern.runtime.Range;

import java.util.List;

/**
 * One run of a kernel.
 *
 * @param range never empty; without a local size, the device chooses one
 * @param arguments one for each parameter
 * @param hasTimeout whether a time limit may cancel it, as an interruption always may
 */
public record Launch(
        Range range, List<Argument> arguments, Cancellation cancellation, boolean hasTimeout) {
    /**
     * The range with a local size: its own, or else one of at most {@code maxItems} work-items that
     * divides the global size, as wide as can be in the first dimension.
     */
    public Range groupedRange(int maxItems) {
        if (range.hasLocal()) return range;
        var local = new long[range.dimensions()];
        long room = maxItems;
        for (int d = 0; d < local.length; d++) {
            local[d] = Math.min(room, range.global(d));
            while (range.global(d) % local[d] != 0) local[d]--;
            room /= local[d];
        }
        return range.withLocal(local);
    }
}
