package dev.quern.bench.speed;

import java.util.ArrayList;
import java.util.Locale;
import java.util.Map;

/** Draws each workload's speed against the faster peer as a bar on a logarithmic axis, in SVG. */
final class Chart {
    private static final int WIDTH = 760;
    private static final int ROW = 16;
    private static final int TOP = 48;

    /** Where 1x lies, and the distance to twice that. */
    private static final int EVEN = 230;

    private static final int DOUBLING = 80;

    private Chart() {}

    /** The ratios are by the workloads' names, which need no escaping. */
    static String of(Map<String, Double> ratios) {
        int height = TOP + ROW * ratios.size() + ROW;
        var svg = new StringBuilder();
        add(
                svg,
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>",
                WIDTH,
                height);
        add(svg, "<rect width='100%%' height='100%%' fill='white'/>");
        add(
                svg,
                "<text x='10' y='18' font-weight='bold'>Quern's speed over that of the faster peer</text>");
        for (int power = 0; EVEN + power * DOUBLING < WIDTH - DOUBLING / 2; power++) {
            int x = EVEN + power * DOUBLING;
            add(
                    svg,
                    "<path d='M%d %dV%d' stroke='%s'/>",
                    x,
                    TOP - 4,
                    height - ROW,
                    power == 0 ? "black" : "#ddd");
            add(svg, "<text x='%d' y='%d' text-anchor='middle'>%dx</text>", x, TOP - 9, 1 << power);
        }
        var rows = new ArrayList<>(ratios.entrySet());
        rows.sort(Map.Entry.<String, Double>comparingByValue().reversed());
        int y = TOP;
        for (Map.Entry<String, Double> row : rows) {
            double length = DOUBLING * Math.log(row.getValue()) / Math.log(2);
            add(svg, "<text x='10' y='%d'>%s</text>", y + 10, row.getKey());
            add(
                    svg,
                    "<rect x='%.0f' y='%d' width='%.0f' height='12' fill='%s'/>",
                    EVEN + Math.min(0, length),
                    y,
                    Math.abs(length),
                    length < 0 ? "#c60" : "#267");
            add(
                    svg,
                    "<text x='%.0f' y='%d'>%.2fx</text>",
                    EVEN + Math.max(0, length) + 5,
                    y + 10,
                    row.getValue());
            y += ROW;
        }
        return svg.append("</svg>\n").toString();
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency for one use.
    private static void add(StringBuilder svg, String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
