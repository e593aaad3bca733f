package dev.quern.cli.syntax;

import org.jspecify.annotations.Nullable;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** An option of a command and, once the line is parsed, the values that it was given. */
public final class Option {
    final List<String> names;

    /** What the help calls the value. It is empty for a flag. */
    final String label;

    final String help;
    final List<String> values = new ArrayList<>();
    List<String> suggestions = List.of();

    Option(String names, String label, String help) {
        this.names = List.of(names.split(", ", -1));
        this.label = label;
        this.help = help;
    }

    /** Names the values that shell completion offers. */
    public Option suggesting(String... words) {
        suggestions = List.of(words);
        return this;
    }

    boolean takesValue() {
        return !label.isEmpty();
    }

    public boolean isSet() {
        return !values.isEmpty();
    }

    /** The value of an option that may be given once. */
    public @Nullable String text() {
        if (values.size() > 1) throw new UsageException(this + " is given more than once");
        return isSet() ? values.getFirst() : null;
    }

    public String text(String absent) {
        String text = text();
        return text == null ? absent : text;
    }

    public @Nullable Path path() {
        String text = text();
        return text == null ? null : Path.of(text);
    }

    /** The values of an option that may be repeated. */
    public List<String> texts() {
        return List.copyOf(values);
    }

    /** The same, with each value split at its commas. */
    public List<String> items() {
        var items = new ArrayList<String>();
        for (String value : values) items.addAll(List.of(value.split(",", -1)));
        return items;
    }

    /** A whole number of at least 1. */
    public int count(int absent) {
        String text = text();
        if (text == null) return absent;
        try {
            int count = Integer.parseInt(text);
            if (count >= 1) return count;
        } catch (NumberFormatException _) {
            // Refused below.
        }
        throw new UsageException(this + " must be a whole number, at least 1, not '" + text + "'");
    }

    /** A number above 0, from an option that is set. */
    public double positive() {
        String text = text("");
        try {
            var number = new BigDecimal(text);
            if (number.signum() > 0) return number.doubleValue();
        } catch (NumberFormatException _) {
            // Refused below.
        }
        throw new UsageException(this + " must be a number above 0, not '" + text + "'");
    }

    /** The same, as a time in seconds. */
    public Duration seconds() {
        return Duration.ofNanos((long) Math.ceil(positive() * 1e9));
    }

    @Override
    public String toString() {
        return names.getLast();
    }
}
