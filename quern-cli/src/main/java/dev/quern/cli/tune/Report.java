package dev.quern.cli.tune;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Where tuning stands.
 *
 * @param trials in the order in which they were tried
 * @param leaders the fastest and the first, timed again side by side; empty until then
 */
public record Report(Space space, List<Trial> trials, List<Trial.Timed> leaders) {
    /** How many of the fastest are timed again, and shown. */
    public static final int LEADERS = 4;

    private static final int MOST_VALUES_NAMED = 12;

    /** The fastest and the first that ran, with their latest times. */
    public List<Trial.Timed> standing() {
        if (!leaders.isEmpty()) return Trial.ranked(leaders);
        List<Trial.Timed> ranked = Trial.ranked(trials);
        var rows = new ArrayList<>(ranked.subList(0, Math.min(LEADERS, ranked.size())));
        ranked.stream().filter(trial -> isFirst(trial) && !rows.contains(trial)).forEach(rows::add);
        return rows;
    }

    private boolean isFirst(Trial trial) {
        return trials.stream()
                .filter(Trial.Timed.class::isInstance)
                .limit(1)
                .anyMatch(first -> first.combination().equals(trial.combination()));
    }

    private Trial.Timed first(List<Trial.Timed> rows) {
        return rows.stream().filter(this::isFirst).findFirst().orElseThrow();
    }

    private static double gain(Trial.Timed trial, Trial.Timed first) {
        return first.times().median() / trial.times().median();
    }

    private static boolean isClearlyFaster(Trial.Timed best, Trial.Timed first) {
        return best.times().highQuartile() < first.times().lowQuartile();
    }

    public void print(PrintWriter out, boolean wasInterrupted) {
        List<Trial.Timed> rows = standing();
        long dropped = trials.stream().filter(Trial.Dropped.class::isInstance).count();
        out.printf(
                Locale.ROOT,
                "Tried %d of %d combinations, and dropped %d.%n",
                trials.size(),
                space.size(),
                dropped);
        printDropped(out);
        printUntried(out, wasInterrupted);
        if (rows.isEmpty()) return;

        Trial.Timed first = first(rows);
        String columns = "%9s  %-19s  %8s  %6s  %s%n";
        out.printf("%n" + columns, "median ms", "middle half", "launches", "gain", "combination");
        for (Trial.Timed row : rows) {
            Times times = row.times();
            out.printf(
                    columns,
                    Times.format(times.median()),
                    Times.format(times.lowQuartile()) + " to " + Times.format(times.highQuartile()),
                    times.count(),
                    String.format(Locale.ROOT, "%.2fx", gain(row, first)),
                    row.combination().label() + (row.equals(first) ? " (the first)" : ""));
        }
        Trial.Timed best = rows.getFirst();
        out.printf(
                "%n%s takes %s%s:%n",
                wasInterrupted ? "The best so far" : "The best",
                best.outcome(),
                verdict(best, first));
        String options = best.sizes().options();
        out.println("  " + (options.isEmpty() ? "(no options)" : options));
    }

    private static String verdict(Trial.Timed best, Trial.Timed first) {
        if (best.equals(first)) return ", and is the first";
        if (!isClearlyFaster(best, first)) return ", but its times overlap the first's";
        return String.format(
                Locale.ROOT, ", and is %.2f times as fast as the first", gain(best, first));
    }

    /** One line for each cause. The progress has had a line for each combination. */
    private void printDropped(PrintWriter out) {
        for (Trial.Cause cause : Trial.Cause.values()) {
            List<Trial> same =
                    trials.stream()
                            .filter(trial ->
                                    trial instanceof Trial.Dropped drop && drop.cause() == cause)
                            .toList();
            if (same.isEmpty()) continue;
            String others = same.size() == 1 ? "" : " (and " + (same.size() - 1) + " more)";
            out.println(
                    "  "
                            + same.getFirst().combination().label()
                            + others
                            + " "
                            + same.getFirst().outcome());
        }
    }

    private void printUntried(PrintWriter out, boolean wasInterrupted) {
        long untried = space.size() - trials.size();
        if (untried == 0) return;
        out.print(
                "Not tried: "
                        + untried
                        + (wasInterrupted
                                ? ", on interruption."
                                : ", for lack of time (--seconds gives more)."));
        List<String> values = space.valuesOutside(trials);
        if (!values.isEmpty()) {
            int named = Math.min(values.size(), MOST_VALUES_NAMED);
            out.print(" No trial had " + String.join(", ", values.subList(0, named)));
            out.print(
                    named < values.size()
                            ? " or " + (values.size() - named) + " other values."
                            : ".");
        }
        out.println();
    }

    public Map<String, Object> toJson(boolean wasInterrupted) {
        var json = new LinkedHashMap<String, Object>();
        json.put("combinations", space.size());
        json.put("not_tried", space.size() - trials.size());
        json.put("values_not_tried", space.valuesOutside(trials));
        json.put("interrupted", wasInterrupted);
        List<Trial.Timed> rows = standing();
        if (!rows.isEmpty()) {
            json.put("best", toJson(rows.getFirst()));
            json.put("first", toJson(first(rows)));
            json.put("gain", gain(rows.getFirst(), first(rows)));
            json.put("gain_is_clear", isClearlyFaster(rows.getFirst(), first(rows)));
        }
        json.put("leaders", rows.stream().map(Report::toJson).toList());
        json.put("trials", trials.stream().map(Report::toJson).toList());
        return json;
    }

    private static Map<String, Object> toJson(Trial trial) {
        var json = new LinkedHashMap<String, Object>();
        json.put("label", trial.combination().label());
        json.put("macros", trial.combination().tuned());
        switch (trial) {
            case Trial.Timed(var _, Sizes sizes, Times times) -> {
                json.put("global", sizes.global());
                json.put("local", sizes.local());
                json.put("options", sizes.options());
                times.addTo(json);
            }
            case Trial.Dropped(var _, Trial.Cause cause, String detail) -> {
                json.put("dropped", cause.name().toLowerCase(Locale.ROOT));
                json.put("reason", detail);
            }
        }
        return json;
    }
}
