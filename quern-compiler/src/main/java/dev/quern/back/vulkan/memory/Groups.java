package dev.quern.back.vulkan.memory;

import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Sets of variables that have to share an array, because one access may touch any of them. */
final class Groups<T extends Value> {
    private final Map<T, List<T>> groups = new LinkedHashMap<>();

    void add(T variable) {
        groups.computeIfAbsent(variable, _ -> new ArrayList<>(List.of(variable)));
    }

    void unite(List<T> variables) {
        for (T variable : variables) {
            add(variable);
            List<T> one = Objects.requireNonNull(groups.get(variables.getFirst()));
            List<T> other = Objects.requireNonNull(groups.get(variable));
            if (one == other) continue;
            List<T> larger = one.size() >= other.size() ? one : other;
            for (T moved : larger == one ? other : one) {
                larger.add(moved);
                groups.put(moved, larger);
            }
        }
    }

    List<List<T>> all() {
        var all = new ArrayList<List<T>>();
        for (Map.Entry<T, List<T>> entry : groups.entrySet()) {
            if (entry.getValue().getFirst() == entry.getKey()) all.add(entry.getValue());
        }
        return all;
    }
}
