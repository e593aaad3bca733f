package dev.quern.ir.syntax;

import dev.quern.ir.Location;

import org.jspecify.annotations.Nullable;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A module's metadata, and ways to look into it. Metadata only gives hints, names and places, so
 * whatever is missing or malformed reads as nothing: an empty text, no items, or 0.
 */
public final class MetadataTable {
    public static final Metadata NOTHING = new Metadata.Text("");

    /** As in LLVM, a larger column reads as unknown. This also bounds a caret's indentation. */
    private static final int LAST_COLUMN = 0xffff;

    private final Map<String, Metadata> nodes = new LinkedHashMap<>();

    public MetadataTable() {}

    public void define(String id, Metadata node) {
        nodes.put(id, node);
    }

    /** All nodes that have a number or a name, in the order written. */
    public Collection<Metadata> nodes() {
        return Collections.unmodifiableCollection(nodes.values());
    }

    /** The node that a reference leads to; any other node itself. */
    public Metadata resolve(@Nullable Metadata node) {
        if (node instanceof Metadata.Reference(String id)) return nodes.getOrDefault(id, NOTHING);
        return node == null ? NOTHING : node;
    }

    public List<Metadata> items(@Nullable Metadata node) {
        return resolve(node) instanceof Metadata.Tuple(List<Metadata> items) ? items : List.of();
    }

    public Metadata item(@Nullable Metadata node, int index) {
        List<Metadata> items = items(node);
        return index < items.size() ? items.get(index) : NOTHING;
    }

    public Metadata field(@Nullable Metadata node, String name) {
        return resolve(node) instanceof Metadata.Fields(Map<String, Metadata> fields)
                ? fields.getOrDefault(name, NOTHING)
                : NOTHING;
    }

    public String text(@Nullable Metadata node) {
        return resolve(node) instanceof Metadata.Text(String value) ? value : "";
    }

    public String text(@Nullable Metadata tuple, int index) {
        return text(item(tuple, index));
    }

    public String text(@Nullable Metadata node, String field) {
        return text(field(node, field));
    }

    /** A number that is not negative. */
    public long number(@Nullable Metadata node) {
        String digits = text(node);
        if (digits.isEmpty() || digits.length() > 18) return 0;
        for (int i = 0; i < digits.length(); i++) {
            if (!Characters.isDigit(digits.charAt(i))) return 0;
        }
        return Long.parseLong(digits);
    }

    /** A number that is not negative and fits an {@code int}. */
    public int count(@Nullable Metadata node) {
        return (int) Math.min(number(node), Integer.MAX_VALUE);
    }

    /** The source location in a {@code DILocation}. */
    public @Nullable Location location(@Nullable Metadata node) {
        return place(field(node, "scope"), field(node, "line"), field(node, "column"));
    }

    /** A location in a scope's file; null if the line is 0. */
    public @Nullable Location place(@Nullable Metadata scope, Metadata line, Metadata column) {
        if (count(line) == 0) return null;
        return new Location(
                text(field(field(scope, "file"), "filename")),
                count(line),
                count(column) > LAST_COLUMN ? 0 : count(column));
    }
}
