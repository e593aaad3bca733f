package dev.quern.front.c.check;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Nested scopes of one name space. A lookup takes the same time at any depth. */
final class Scopes<T> {
    private record Entry<T>(String name, T value, int depth, @Nullable Entry<T> hidden) {}

    private final Map<String, Entry<T>> visible = new HashMap<>();
    private final List<Entry<T>> declared = new ArrayList<>();
    private int depth;

    void open() {
        depth++;
    }

    void close() {
        while (!declared.isEmpty() && declared.getLast().depth() == depth) {
            Entry<T> entry = declared.removeLast();
            Entry<T> hidden = entry.hidden();
            if (hidden == null) {
                visible.remove(entry.name());
            } else {
                visible.put(entry.name(), hidden);
            }
        }
        depth--;
    }

    /** The number of open scopes; 0 at file scope. */
    int depth() {
        return depth;
    }

    void declare(String name, T value) {
        var entry = new Entry<>(name, value, depth, visible.get(name));
        visible.put(name, entry);
        declared.add(entry);
    }

    @Nullable T find(String name) {
        Entry<T> entry = visible.get(name);
        return entry == null ? null : entry.value();
    }

    /** The depth of the scope that declares a visible name. */
    int depthOf(String name) {
        return Objects.requireNonNull(visible.get(name)).depth();
    }

    @Nullable T findInInnermost(String name) {
        Entry<T> entry = visible.get(name);
        return entry == null || entry.depth() != depth ? null : entry.value();
    }

    /** The visible names, in no particular order. */
    Set<String> names() {
        return visible.keySet();
    }
}
