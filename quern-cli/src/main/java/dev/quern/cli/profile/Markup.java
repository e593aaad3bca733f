package dev.quern.cli.profile;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.Locale;

/**
 * HTML that is being written. Tags come from templates, and every value that fills one is escaped.
 */
final class Markup {
    private final StringBuilder out = new StringBuilder();

    /** The template is a format that holds nothing of the user's. */
    void add(String template, Object... values) {
        @Nullable Object[] safe =
                Arrays.stream(values)
                        .map(value -> value instanceof Number ? value : escape(value.toString()))
                        .toArray();
        out.append(String.format(Locale.ROOT, template, safe));
    }

    /** Adds text of Quern's own as it is. */
    void addTrusted(String html) {
        out.append(html);
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }

    @Override
    public String toString() {
        return out.toString();
    }
}
