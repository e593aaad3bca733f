package dev.quern.cli.profile;

import dev.quern.cli.profile.Roofline.Rate;
import dev.quern.cli.profile.SourceProfile.Line;

import java.util.List;
import java.util.stream.Collectors;

/** A profile for the terminal. The source comes first, so that the summary stays in view. */
public final class ReportText {
    private final StringBuilder out = new StringBuilder();

    private ReportText() {}

    public static String of(Report report) {
        var text = new ReportText();
        report.source().files().forEach(text::addFile);
        text.add("%s on %s".formatted(report.kernel(), report.summary()));
        List<Line> hottest = report.source().leaders();
        if (!hottest.isEmpty())
            text.add(
                    "hottest: %s"
                            .formatted(
                                    hottest.stream()
                                            .map(line ->
                                                    line.name()
                                                            + " ("
                                                            + Figures.percent(line.share())
                                                            + ")")
                                            .collect(Collectors.joining(", "))));
        text.addRoofline(report.roofline());
        return text.out.toString();
    }

    private void addFile(SourceProfile.File file) {
        add(file.name());
        for (int i = 0; i < file.lines().size(); i++) {
            Line line = file.lines().get(i);
            if (file.skipsTo(i)) add("%12s".formatted("..."));
            add(
                    "%6s %5s | %s"
                            .formatted(
                                    line.share() == 0 ? "" : Figures.percent(line.share()),
                                    line.number(),
                                    line.text()));
            String indent =
                    line.text()
                            .substring(
                                    0, line.text().length() - line.text().stripLeading().length());
            for (String remark : line.remarks()) add("%12s | %s^ %s".formatted("", indent, remark));
        }
        add("");
    }

    private void addRoofline(Roofline roofline) {
        String row = "%-18s %16s %16s %7s";
        add("");
        add(row.formatted("", "reached", "this machine", ""));
        for (Rate rate : roofline.rates()) {
            if (rate.count() == 0) continue;
            String name =
                    roofline.arithmetic().containsValue(rate) ? "  " + rate.name() : rate.name();
            add(
                    row.formatted(
                            name,
                            rate.format(rate.reached()),
                            rate.format(rate.peak()),
                            Figures.percent(rate.share())));
        }
        if (roofline.footprint() > 0) add(roofline.dataNote());
        add("");
        add("%s %s".formatted(roofline.verdict(), roofline.advice()));
    }

    /** Control characters in the user's text must not reach the terminal. */
    private void add(String line) {
        out.append(line.stripTrailing().replaceAll("[\\p{Cc}&&[^\\t]]", "?")).append('\n');
    }
}
