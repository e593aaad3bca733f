package dev.quern.cli.exec;

import dev.quern.driver.record.Tally;
import dev.quern.driver.record.Tally.Section;
import dev.quern.driver.record.Tally.Sum;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The tables of {@code --profile}, each with its longest time first. */
public final class ProfileTable {
    /** More would push the kernels off the screen: darktable has 36 programs. */
    private static final int NAMED_BUILDS = 8;

    private final Map<Tally.Key, Sum> sums;
    private final boolean namesDevices;

    private ProfileTable(Map<Tally.Key, Sum> sums) {
        this.sums = sums;
        namesDevices = sums.keySet().stream().map(Tally.Key::device).distinct().count() > 1;
    }

    public static void print(Map<Tally.Key, Sum> sums, PrintWriter out) {
        if (sums.isEmpty()) {
            out.println("quern: profile: the program built no kernel and ran no command");
            return;
        }
        var table = new ProfileTable(sums);
        out.println("quern: profile, with times in ms");
        table.print(
                Section.KERNEL, List.of("Kernels", "launches", "total", "mean", "compiling"), out);
        table.print(Section.BUILD, List.of("Builds", "count", "total", "mean"), out);
        table.print(Section.COPY, List.of("Copies", "count", "total", "mean", "bytes"), out);
    }

    private void print(Section section, List<String> heading, PrintWriter out) {
        // A kernel may have been compiled for a launch that never ended.
        List<Tally.Key> keys =
                sums.keySet().stream()
                        .map(key ->
                                key.section() == Section.COMPILATION
                                        ? in(Section.KERNEL, key)
                                        : key)
                        .filter(key -> key.section() == section)
                        .distinct()
                        .sorted(
                                Comparator.comparingLong((Tally.Key key) -> -sum(key).nanos())
                                        .thenComparing(this::name))
                        .toList();
        if (keys.isEmpty()) return;
        var rows = new ArrayList<>(List.of(heading));
        Sum all = Sum.ZERO;
        long compiling = 0;
        Sum others = Sum.ZERO;
        int named =
                section == Section.BUILD && keys.size() > NAMED_BUILDS + 1
                        ? NAMED_BUILDS
                        : keys.size();
        for (Tally.Key key : keys) {
            long own = sum(in(Section.COMPILATION, key)).nanos();
            if (rows.size() <= named) rows.add(row(section, name(key), sum(key), own));
            else others = others.plus(sum(key));
            all = all.plus(sum(key));
            compiling += own;
        }
        if (named < keys.size()) rows.add(row(section, "others", others, 0));
        if (keys.size() > 1) rows.add(row(section, "in all", all, compiling));
        out.println();
        align(rows, out);
    }

    private static Tally.Key in(Section section, Tally.Key key) {
        return new Tally.Key(section, key.device(), key.name());
    }

    private Sum sum(Tally.Key key) {
        return sums.getOrDefault(key, Sum.ZERO);
    }

    private String name(Tally.Key key) {
        return namesDevices ? key.name() + " on " + key.device() : key.name();
    }

    private static List<String> row(Section section, String name, Sum sum, long compiling) {
        var cells = new ArrayList<String>();
        cells.add("  " + name + (sum.failures() == 0 ? "" : " (" + sum.failures() + " failed)"));
        cells.add(Long.toString(sum.count()));
        cells.add(millis(3, (double) sum.nanos()));
        cells.add(sum.count() == 0 ? "-" : millis(4, (double) sum.nanos() / (double) sum.count()));
        if (section == Section.KERNEL) cells.add(millis(1, (double) compiling));
        if (section == Section.COPY) cells.add(Long.toString(sum.bytes()));
        return cells;
    }

    private static String millis(int places, double nanos) {
        return String.format(Locale.ROOT, "%." + places + "f", nanos / 1e6);
    }

    private static void align(List<List<String>> rows, PrintWriter out) {
        var widths = new int[rows.getFirst().size()];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++)
                widths[i] = Math.max(widths[i], row.get(i).length());
        }
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                String gap = " ".repeat(widths[i] - row.get(i).length());
                out.print(i == 0 ? row.get(i) + gap : "  " + gap + row.get(i));
            }
            out.println();
        }
    }
}
