package dev.quern.cli.profile;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** Numbers as a report shows them. */
final class Figures {
    private static final List<String> UNITS = List.of("bytes", "KiB", "MiB", "GiB");

    private Figures() {}

    /** To three digits. */
    static String of(double value) {
        return new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
    }

    static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    static String bytes(long count) {
        double size = (double) count;
        int unit = 0;
        for (; size >= 1000 && unit < UNITS.size() - 1; unit++) size /= 1024;
        return of(size) + " " + UNITS.get(unit);
    }
}
