package dev.quern.front.c.syntax;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Nested scopes of one name space. A lookup takes the same time at any depth. */
public final class Scopes<T> {
    private record Entry<T>(String name, T value, int depth, @Nullable Entry<T> hidden) {}

    private final Map<String, Entry<T>> visible = new HashMap<>();
    private final List<Entry<T>> declared = new ArrayList<>();
    private int depth;

    public void open() {
        depth++;
    }

    public void close() {
        while (!declared.isEmpty() && declared.getLast().depth() == depth) undo(mark() - 1);
        depth--;
    }

    /** A point in the history of declarations, for {@link #undo}. */
    public int mark() {
        return declared.size();
    }

    /** Forgets the declarations made since a mark. */
    public void undo(int mark) {
        while (declared.size() > mark) {
            Entry<T> entry = declared.removeLast();
            Entry<T> hidden = entry.hidden();
            if (hidden == null) visible.remove(entry.name());
            else visible.put(entry.name(), hidden);
        }
    }

    /** The number of open scopes; 0 at file scope. */
    public int depth() {
        return depth;
    }

    public void declare(String name, T value) {
        var entry = new Entry<>(name, value, depth, visible.get(name));
        visible.put(name, entry);
        declared.add(entry);
    }

    public @Nullable T find(String name) {
        Entry<T> entry = visible.get(name);
        return entry == null ? null : entry.value();
    }

    /** The depth of the scope that declares a visible name. */
    public int depthOf(String name) {
        return Objects.requireNonNull(visible.get(name)).depth();
    }

    public @Nullable T findInInnermost(String name) {
        Entry<T> entry = visible.get(name);
        return entry == null || entry.depth() != depth ? null : entry.value();
    }

    /** The visible names, in no particular order. */
    public Set<String> names() {
        return visible.keySet();
    }
}
