package dev.quern.cli.testfile;

import dev.quern.cli.data.DataException;
import dev.quern.source.Spelling;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/** The sections and {@code key: value} lines of a test's description, not yet interpreted. */
record Description(Section config, List<Section> tests) {
    private static final List<String> SHARED_KEYS =
            List.of(
                    "name",
                    "kernel_name",
                    "dimensions",
                    "global_size",
                    "local_size",
                    "global_offset",
                    "require_device_extensions");
    private static final List<String> TEST_KEYS = List.of("arg_in", "arg_out");
    private static final List<String> CONFIG_KEYS =
            List.of(
                    "build_options",
                    "expect_build_fail",
                    "program_source_file",
                    "need_image_support",
                    "clc_version_min",
                    "clc_version_max",
                    "device_regex");

    /** One line, with its continuations joined. */
    record Entry(int line, String key, String value) {
        /** Interprets the value, so that a fault names the line. */
        <T> T as(Function<String, T> parser) {
            try {
                return parser.apply(value);
            } catch (DataException e) {
                throw e.in("line " + line);
            }
        }
    }

    /** A {@code [config]} or {@code [test]} section that starts on a line. */
    record Section(int line, List<Entry> entries) {
        /** The last entry with a key, or null. */
        @Nullable Entry find(String key) {
            for (Entry entry : entries.reversed()) {
                if (entry.key().equals(key)) return entry;
            }
            return null;
        }

        <T> T get(String key, Function<String, T> parser, T absent) {
            Entry entry = find(key);
            return entry == null ? absent : entry.as(parser);
        }

        String text(String key, String absent) {
            return get(key, value -> value, absent);
        }

        /** This section, with another's entries as defaults. */
        Section over(Section defaults) {
            var all = new ArrayList<>(defaults.entries());
            all.addAll(entries);
            return new Section(line, all);
        }
    }

    /** Parses text that begins on line {@code firstLine} of its file. */
    static Description parse(String text, int firstLine) {
        var sections = new ArrayList<Section>();
        int next = firstLine;
        for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
            int line = next;
            var joined = new StringBuilder();
            boolean continues;
            do {
                String part = withoutComment(lines.next());
                next++;
                continues = part.endsWith("\\");
                joined.append(part, 0, part.length() - (continues ? 1 : 0)).append(' ');
            } while (continues && lines.hasNext());
            try {
                add(sections, line, joined.toString().strip());
            } catch (DataException e) {
                throw e.in("line " + line);
            }
        }
        if (sections.isEmpty()) throw new DataException("the description has no [config] section");
        return new Description(sections.getFirst(), sections.subList(1, sections.size()));
    }

    private static String withoutComment(String line) {
        int comment = line.indexOf('#');
        // Text copied from a web page has no-break spaces.
        return (comment < 0 ? line : line.substring(0, comment)).replace('\u00a0', ' ').strip();
    }

    private static void add(List<Section> sections, int line, String text) {
        if (text.isEmpty()) return;
        if (sections.isEmpty() || text.startsWith("[")) {
            String expected = sections.isEmpty() ? "[config]" : "[test]";
            if (!text.equals(expected)) {
                throw new DataException("expected " + expected + ", found '" + text + "'");
            }
            sections.add(new Section(line, new ArrayList<>()));
            return;
        }
        int colon = text.indexOf(':');
        if (colon < 0) throw new DataException("expected 'key: value', found '" + text + "'");
        String key = text.substring(0, colon).strip();
        requireKnown(key, sections.size() == 1);
        sections.getLast().entries().add(new Entry(line, key, text.substring(colon + 1).strip()));
    }

    private static void requireKnown(String key, boolean inConfig) {
        var known = new ArrayList<>(SHARED_KEYS);
        known.addAll(inConfig ? CONFIG_KEYS : TEST_KEYS);
        if (known.contains(key)) return;
        String closest = Spelling.closest(key, known);
        throw new DataException(
                (inConfig ? "[config]" : "[test]")
                        + " has no key '"
                        + key
                        + (closest == null ? "'" : "'; did you mean '" + closest + "'?"));
    }
}
