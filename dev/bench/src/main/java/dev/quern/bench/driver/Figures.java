package dev.quern.bench.driver;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the C program printed for one measure on one implementation, over all rounds. */
final class Figures {
    private final Map<String, List<Double>> byName = new HashMap<>();

    /** Adds a run, which began at this {@link System#nanoTime}. C's monotonic clock is the same. */
    void add(String output, long startNanos) {
        for (String line : output.lines().toList()) {
            String[] words = line.split(" ", 2);
            double value = Double.parseDouble(words[1]);
            if (words[0].equals("elapsed")) value -= startNanos / 1e3;
            byName.computeIfAbsent(words[0], _ -> new ArrayList<>()).add(value);
        }
    }

    double median(String name) {
        List<Double> sorted = byName.getOrDefault(name, List.of()).stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
}
