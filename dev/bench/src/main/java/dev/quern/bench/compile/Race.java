package dev.quern.bench.compile;

import dev.quern.cli.host.Timing;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Sums each contestant's time over some jobs. A job's time is the median of its rounds. */
final class Race {
    static final String QUERN = "quern";

    /** Does a job once, and says how long it took. */
    @FunctionalInterface
    interface Attempt {
        Duration run() throws IOException;
    }

    record Entrant(String name, Attempt attempt) {}

    private final int rounds;
    private final Map<String, Double> millis = new LinkedHashMap<>();

    Race(int rounds) {
        this.rounds = rounds;
    }

    static Duration time(Runnable action) {
        long start = System.nanoTime();
        action.run();
        return Duration.ofNanos(System.nanoTime() - start);
    }

    /**
     * Runs one job. Entrants take turns, so that drift in the machine's speed touches all alike.
     */
    void add(Entrant... entrants) throws IOException {
        var times = new LinkedHashMap<String, List<Duration>>();
        for (int round = 0; round < rounds; round++) {
            for (Entrant entrant : entrants) {
                times.computeIfAbsent(entrant.name(), _ -> new ArrayList<>())
                        .add(entrant.attempt().run());
            }
        }
        times.forEach((name, all) -> millis.merge(name, Timing.of(all).median(), Double::sum));
    }

    /** Each total, and Quern's as a share of its fastest rival's. */
    @Override
    public String toString() {
        var text = new StringBuilder();
        double fastest = Double.POSITIVE_INFINITY;
        for (var total : millis.entrySet()) {
            text.append(
                    String.format(Locale.ROOT, "  %s %.1f ms", total.getKey(), total.getValue()));
            if (!total.getKey().equals(QUERN)) fastest = Math.min(fastest, total.getValue());
        }
        return String.format(
                Locale.ROOT, "%5.2f%s", millis.getOrDefault(QUERN, 0.0) / fastest, text);
    }
}
