package dev.quern.front.c.parse;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Which names in scope are types: all that C's grammar needs to know about declarations. */
final class NameScopes {
    private record Shadowed(String name, @Nullable Boolean wasType) {}

    private final Predicate<String> predeclaredTypes;
    private final Map<String, Boolean> typeByName = new HashMap<>();
    private final List<Shadowed> undoLog = new ArrayList<>();

    NameScopes(Predicate<String> predeclaredTypes) {
        this.predeclaredTypes = predeclaredTypes;
    }

    /** Opens a scope, and returns the mark that closes it. */
    int open() {
        return undoLog.size();
    }

    void close(int mark) {
        while (undoLog.size() > mark) {
            Shadowed entry = undoLog.removeLast();
            if (entry.wasType() == null) {
                typeByName.remove(entry.name());
            } else {
                typeByName.put(entry.name(), entry.wasType());
            }
        }
    }

    void declare(String name, boolean isType) {
        undoLog.add(new Shadowed(name, typeByName.put(name, isType)));
    }

    boolean isType(String name) {
        Boolean declared = typeByName.get(name);
        return declared != null ? declared : predeclaredTypes.test(name);
    }

    boolean isDeclared(String name) {
        return typeByName.containsKey(name);
    }
}
