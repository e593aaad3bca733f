package dev.quern.bench.speed;

import dev.quern.cli.host.Timing;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The table of times and ratios. A ratio is a peer's median time over Quern's. */
final class Report {
    private static final int NAME_WIDTH = 24;
    private static final int TIME_WIDTH = 18;
    private static final int RATIO_WIDTH = 11;

    private final PrintWriter out;
    private final List<String> hosts;
    private final Map<String, List<List<Double>>> ratiosByGroup = new LinkedHashMap<>();

    private final Map<String, Double> againstFaster = new LinkedHashMap<>();

    /** The first host is Quern, and the others are peers. */
    Report(PrintWriter out, List<String> hosts) {
        this.out = out;
        this.hosts = hosts;
    }

    void printHeader() {
        out.println(
                "Milliseconds a launch, as median (minimum). Above 1x, Quern's median is faster.");
        var rivals = new ArrayList<>(hosts.subList(1, hosts.size()));
        if (rivals.size() > 1) rivals.add("faster");
        rivals.replaceAll(rival -> "vs " + rival);
        printRow("", hosts, rivals);
    }

    void add(Workload workload, List<Timing> timings) {
        double ours = timings.getFirst().median();
        var ratios = new ArrayList<Double>();
        for (Timing peer : timings.subList(1, timings.size())) ratios.add(peer.median() / ours);
        if (ratios.size() > 1) ratios.add(ratios.stream().min(Double::compare).orElseThrow());
        if (!ratios.isEmpty())
            againstFaster.put(workload.group() + "/" + workload.name(), ratios.getLast());
        ratiosByGroup.computeIfAbsent(workload.group(), _ -> new ArrayList<>()).add(ratios);
        List<String> times =
                timings.stream()
                        .map(t -> String.format(Locale.ROOT, "%.2f (%.2f)", t.median(), t.min()))
                        .toList();
        printRow(workload.group() + "/" + workload.name(), times, format(ratios));
    }

    String chart() {
        return Chart.of(againstFaster);
    }

    void printMeans() {
        if (hosts.size() == 1 || ratiosByGroup.isEmpty()) return;
        out.println();
        out.println("Geometric means:");
        ratiosByGroup.forEach(this::printMean);
        if (ratiosByGroup.size() > 1) {
            printMean("all", ratiosByGroup.values().stream().flatMap(List::stream).toList());
            if (ratiosByGroup.containsKey(ImageWorkloads.GROUP)) {
                var others = new LinkedHashMap<>(ratiosByGroup);
                others.remove(ImageWorkloads.GROUP);
                printMean(
                        "all but images", others.values().stream().flatMap(List::stream).toList());
            }
        }
    }

    private void printMean(String label, List<List<Double>> rows) {
        var means = new ArrayList<Double>();
        for (int column = 0; column < rows.getFirst().size(); column++) {
            double logs = 0;
            for (List<Double> row : rows) logs += Math.log(row.get(column));
            means.add(Math.exp(logs / rows.size()));
        }
        printRow(
                label + " (" + rows.size() + ")",
                hosts.stream().map(_ -> "").toList(),
                format(means));
    }

    private static List<String> format(List<Double> ratios) {
        return ratios.stream().map(ratio -> String.format(Locale.ROOT, "%.2fx", ratio)).toList();
    }

    private void printRow(String name, List<String> times, List<String> ratios) {
        var row = new StringBuilder(name).append(padding(name, NAME_WIDTH));
        for (String time : times) row.append(padding(time, TIME_WIDTH)).append(time);
        for (String ratio : ratios) row.append(padding(ratio, RATIO_WIDTH)).append(ratio);
        out.println(row);
    }

    private static String padding(String cell, int width) {
        return " ".repeat(Math.max(1, width - cell.length()));
    }
}
