package dev.quern.bench.driver;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A line of the report.
 *
 * @param measure the C program's argument, or {@link #COLD}
 * @param figure the name of the lines of its output to take the median of
 */
record Row(String title, String measure, String figure, Unit unit) {
    /** The measure {@code first}, with every kernel cache emptied beforehand. */
    static final String COLD = "cold";

    private static final String COLUMNS = "%-14s%-40s%10s%10s%10s %-2s%7s";
    static final String HEADER = COLUMNS.formatted("", "", "quern", "pocl", "intel", "", "ratio");

    enum Unit {
        MICROSECONDS("us", 1),
        MILLISECONDS("ms", 1000),
        MEGABYTES("MB", 1),
        /** A difference, which a ratio would say nothing about. */
        MORE_MEGABYTES("MB", 1),
        YES_OR_NO("", 1);

        final String symbol;
        final double size;

        Unit(String symbol, double size) {
            this.symbol = symbol;
            this.size = size;
        }
    }

    /** The line for Quern's figures, which come first, and its peers'. */
    String text(List<Figures> all) {
        double quern = all.get(0).median(figure);
        double pocl = all.get(1).median(figure);
        double intel = all.get(2).median(figure);
        boolean hasRatio = unit != Unit.MORE_MEGABYTES && unit != Unit.YES_OR_NO;
        String ratio = hasRatio ? number(quern / Math.min(pocl, intel)) : "";
        return COLUMNS.formatted(
                measure, title, cell(quern), cell(pocl), cell(intel), unit.symbol, ratio);
    }

    private String cell(double value) {
        if (unit == Unit.YES_OR_NO) return value == 1 ? "yes" : "no";
        return number(value / unit.size);
    }

    private static String number(double value) {
        return String.format(Locale.ROOT, "%.2f", value);
    }

    static List<Row> all() {
        var rows = new ArrayList<Row>();
        rows.add(
                new Row(
                        "start to first result, nothing cached",
                        COLD,
                        "elapsed",
                        Unit.MILLISECONDS));
        rows.add(new Row("  resident then", COLD, "resident", Unit.MEGABYTES));
        rows.add(
                new Row(
                        "start to first result, kernel cached",
                        "first",
                        "elapsed",
                        Unit.MILLISECONDS));
        rows.add(new Row("  resident then", "first", "resident", Unit.MEGABYTES));
        rows.add(
                new Row(
                        "growth over the first 100,000 objects",
                        "objects",
                        "settling",
                        Unit.MORE_MEGABYTES));
        rows.add(new Row("  over the next million", "objects", "million", Unit.MORE_MEGABYTES));
        rows.add(new Row("  over a million more", "objects", "another", Unit.MORE_MEGABYTES));

        addFreshToo(rows, "empty kernel, clFinish", "finish", Unit.MICROSECONDS);
        addFreshToo(rows, "empty kernel, clWaitForEvents", "event", Unit.MICROSECONDS);
        rows.add(micros("empty kernel, clFlush and clFinish", "flush"));
        rows.add(micros("empty kernel, polled", "poll"));
        rows.add(micros("empty kernel, profiled", "profile"));
        rows.add(micros("empty kernel, out of order", "unordered"));
        rows.add(micros("small kernel with a loop, clFinish", "loop"));
        addFreshToo(rows, "10,000 small kernels, clFinish", "chain", Unit.MILLISECONDS);
        addFreshToo(rows, "10,000 with new arguments", "arguments", Unit.MILLISECONDS);
        addFreshToo(rows, "10,000 with a loop", "loops", Unit.MILLISECONDS);
        rows.add(millis("10,000 out of order, by wait lists", "graph"));
        rows.add(micros("small write, kernel and read", "write-read"));
        rows.add(micros("small fill, kernel and map", "fill-map"));

        rows.add(new Row("a mapping is the buffer itself", "copies", "mapped", Unit.YES_OR_NO));
        rows.add(micros("  map and unmap 4 KiB", "map-small"));
        rows.add(micros("  map and unmap 256 MiB", "map-large"));
        rows.add(new Row("a host pointer is used in place", "copies", "wrapped", Unit.YES_OR_NO));
        rows.add(micros("  make, use and map 4 KiB", "wrap-small"));
        rows.add(micros("  make, use and map 256 MiB", "wrap-large"));
        rows.add(micros("new buffer of 4 KiB, used once", "small-buffer"));
        rows.add(micros("new buffer of 1 MiB, used once", "medium-buffer"));
        rows.add(micros("new buffer of 16 MiB, used once", "large-buffer"));
        for (String transfer : List.of("write", "read", "copy", "fill"))
            rows.add(millis(transfer + " 256 MiB", transfer));
        return rows;
    }

    private static void addFreshToo(List<Row> rows, String title, String measure, Unit unit) {
        rows.add(new Row(title, measure, "steady", unit));
        rows.add(new Row("  in a fresh process", measure, "fresh", unit));
    }

    private static Row micros(String title, String measure) {
        return new Row(title, measure, "steady", Unit.MICROSECONDS);
    }

    private static Row millis(String title, String measure) {
        return new Row(title, measure, "steady", Unit.MILLISECONDS);
    }
}
