package dev.quern.cli.host;

import java.time.Duration;
import java.util.List;

/** The shortest and the median time of some launches, in milliseconds. */
public record Timing(double min, double median) {
    public static Timing of(List<Duration> launches) {
        double[] sorted = launches.stream().mapToDouble(Timing::millis).sorted().toArray();
        int count = sorted.length;
        return new Timing(sorted[0], (sorted[(count - 1) / 2] + sorted[count / 2]) / 2);
    }

    public static double millis(Duration time) {
        return (double) time.toNanos() / 1e6;
    }
}
