package dev.quern.cli.tune;

import dev.quern.cli.host.Timing;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The times of some launches, in milliseconds. Half of them lie between the quartiles. */
public record Times(
        int count, double min, double lowQuartile, double median, double highQuartile, double max) {
    public static Times of(List<Duration> launches) {
        double[] sorted = launches.stream().mapToDouble(Timing::millis).sorted().toArray();
        int last = sorted.length - 1;
        return new Times(
                sorted.length,
                sorted[0],
                sorted[last / 4],
                Timing.of(launches).median(),
                sorted[last - last / 4],
                sorted[last]);
    }

    /** A time to three figures, or to the millisecond. */
    static String format(double millis) {
        int decimals = Math.clamp(2 - (long) Math.floor(Math.log10(Math.max(millis, 1e-6))), 0, 6);
        return String.format(Locale.ROOT, "%." + decimals + "f", millis);
    }

    void addTo(Map<String, Object> json) {
        json.put("launches", count);
        json.put("min_ms", min);
        json.put("q1_ms", lowQuartile);
        json.put("median_ms", median);
        json.put("q3_ms", highQuartile);
        json.put("max_ms", max);
    }
}
