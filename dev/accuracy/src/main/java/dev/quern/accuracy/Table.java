package dev.quern.accuracy;

import dev.quern.cli.accuracy.Configuration;
import dev.quern.cli.accuracy.Definition;
import dev.quern.cli.accuracy.Measurement;
import dev.quern.cli.accuracy.Precision;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Measurements by function: for each precision, the bound and the errors fused and unfused. */
final class Table {
    private record Entry(boolean fused, Measurement measurement) {}

    private final List<Precision> precisions;
    private final Set<Definition> rows = new LinkedHashSet<>();
    private final List<Entry> entries = new ArrayList<>();

    Table(List<Precision> precisions) {
        this.precisions = List.copyOf(precisions);
    }

    List<Precision> precisions() {
        return precisions;
    }

    void add(Configuration configuration, Measurement measurement) {
        rows.add(measurement.definition());
        entries.add(new Entry(configuration == Configuration.FULL, measurement));
    }

    boolean isWithinBounds() {
        return entries.stream().allMatch(entry -> entry.measurement().isWithinBound());
    }

    String toMarkdown() {
        var text = new StringBuilder("| Function |");
        for (Precision precision : precisions)
            text.append(" " + precision + " bound | fused | unfused |");
        text.append("\n|---|").append("--:|".repeat(3 * precisions.size())).append('\n');
        for (Definition definition : rows) {
            var cells = new ArrayList<>(List.of("`" + definition.name() + "`"));
            for (Precision precision : precisions) {
                cells.add(bound(definition, precision));
                cells.add(error(definition, precision, true));
                cells.add(error(definition, precision, false));
            }
            text.append("| ").append(String.join(" | ", cells)).append(" |\n");
        }
        return text.toString();
    }

    private static String bound(Definition definition, Precision precision) {
        if (!definition.existsIn(precision)) return "";
        double bound = definition.specifiedBound(precision);
        if (Double.isInfinite(bound)) return "none";
        return bound == 0
                ? "exact"
                : BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
    }

    private String error(Definition definition, Precision precision, boolean fused) {
        double worst = -1;
        for (Entry entry : entries) {
            Measurement m = entry.measurement();
            boolean here = m.definition().equals(definition) && m.precision() == precision;
            if (here && entry.fused() == fused) worst = Math.max(worst, m.worstError());
        }
        if (worst < 0) return "";
        if (Double.isInfinite(worst)) return "wrong";
        if (worst == 0) return "0";
        return BigDecimal.valueOf(worst).setScale(2, RoundingMode.HALF_UP).toPlainString();
    }
}
