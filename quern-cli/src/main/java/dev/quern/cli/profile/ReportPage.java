package dev.quern.cli.profile;

import dev.quern.cli.profile.Roofline.Rate;
import dev.quern.cli.profile.SourceProfile.Line;
import dev.quern.cpu.profile.Instruction;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A profile as one page, which has no script and loads nothing. */
public final class ReportPage {
    private final Markup out = new Markup();
    private final Report report;
    private final List<Line> hottest;

    private ReportPage(Report report) {
        this.report = report;
        hottest = report.source().leaders();
    }

    public static String of(Report report) {
        return new ReportPage(report).write();
    }

    private String write() {
        out.add(
                """
                <!DOCTYPE html>
                <html lang="en">
                <meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
                <title>Profile of %s</title>
                """,
                report.kernel());
        out.addTrusted("<style>\n" + Resources.text("page.css") + "</style>\n");
        out.add(
                "<h1>Profile of <code>%s</code></h1>\n<p class='note'>%s</p>\n",
                report.kernel(), report.summary());
        out.add("<section class='overview'><div>\n");
        addLimits(report.roofline());
        addHottest();
        out.add("</div>\n");
        RooflineChart.draw(report.roofline(), out);
        out.add("</section>\n");
        report.source().files().forEach(this::addFile);
        addBuiltins();
        out.add("</html>\n");
        return out.toString();
    }

    private void addLimits(Roofline roofline) {
        out.add("<p><strong>%s</strong> %s</p>\n", roofline.verdict(), roofline.advice());
        out.add("<table><tr><th><th>reached<th>this machine<th></tr>\n");
        for (Rate rate : roofline.rates()) {
            if (rate.count() == 0) continue;
            out.add(
                    "<tr class='%s'><td>%s<td>%s<td>%s",
                    roofline.arithmetic().containsValue(rate) ? "kind" : "",
                    rate.name(),
                    rate.format(rate.reached()),
                    rate.format(rate.peak()));
            out.add(
                    "<td class='meter' style='--share:%.3f'>%s</tr>\n",
                    rate.share(), Figures.percent(rate.share()));
        }
        out.add("</table>\n");
        if (roofline.footprint() > 0) out.add("<p class='note'>%s</p>\n", roofline.dataNote());
    }

    private void addHottest() {
        if (hottest.isEmpty()) return;
        out.add("<p>Hottest:");
        for (int i = 0; i < hottest.size(); i++) {
            Line line = hottest.get(i);
            out.add(
                    "%s <a href='#hot%d'>%s</a>&nbsp;(%s)",
                    i == 0 ? "" : ",", i, line.name(), Figures.percent(line.share()));
        }
        out.add("</p>\n");
    }

    private void addFile(SourceProfile.File file) {
        out.add(
                "<section class='file'><h2>%s <span class='note'>%s of the time. Click a line for its assembly.</span></h2>\n",
                file.name(), Figures.percent(file.share()));
        for (int i = 0; i < file.lines().size(); i++) {
            if (file.skipsTo(i)) out.add("<div class='gap'>&#8943;</div>\n");
            addLine(file.lines().get(i));
        }
        out.add("</section>\n");
    }

    private void addLine(Line line) {
        boolean hasCode = !line.code().isEmpty();
        int rank = hottest.indexOf(line);
        if (hasCode) out.add(rank == 0 ? "<details open>" : "<details>");
        out.add("<%s class='line' style='--share:%.3f'", hasCode ? "summary" : "div", line.share());
        if (rank >= 0) out.add(" id='hot%d'", rank);
        out.add(
                "><span class='meter'>%s</span><span class='number'>%d</span><code>%s</code>",
                percentOrBlank(line.share()), line.number(), line.text());
        for (String remark : line.remarks()) out.add("<span class='remark'>%s</span>", remark);
        if (hasCode) addAssembly(line.code());
        else out.add("</div>\n");
    }

    private void addBuiltins() {
        if (report.source().builtins().isEmpty()) return;
        out.add(
                "<section class='file'><h2>Builtins that are called <span class='note'>Their time is in the lines that call them.</span></h2>\n");
        report.source()
                .builtins()
                .forEach((name, code) -> {
                    out.add(
                            "<details><summary class='line'><span></span><span class='number'></span><code>%s</code>",
                            name);
                    addAssembly(code);
                });
        out.add("</section>\n");
    }

    /** Ends a summary, and the details that it heads. */
    private void addAssembly(List<Instruction> code) {
        out.add("</summary><pre>");
        boolean hasSeveral = code.stream().map(Instruction::function).distinct().count() > 1;
        Instruction top = Collections.max(code, Comparator.comparingLong(Instruction::samples));
        String function = "";
        for (Instruction each : code) {
            if (hasSeveral && !each.function().equals(function))
                out.add("<i>%s:</i>\n", each.function());
            function = each.function();
            double share = report.source().shareOf(each.samples());
            String row = "%6s %5x  %s";
            if (share >= SourceProfile.NOTABLE_SHARE)
                row = (each == top ? "<b class='top'>" : "<b>") + row + "</b>";
            out.add(row + "\n", percentOrBlank(share), each.offset(), each.text());
        }
        out.add("</pre></details>\n");
    }

    private static String percentOrBlank(double share) {
        return share == 0 ? "" : Figures.percent(share);
    }
}
