package dev.quern.fuzz.kernel;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What code at one point may use.
 *
 * @param indices work-item ids, sizes and loop counters
 * @param convergent whether all of a group's work-items come here together
 * @param depth how much deeper expressions may nest
 */
record Scope(
        List<Storage> storages,
        List<Index> indices,
        List<Exit> exits,
        boolean convergent,
        int depth) {
    /**
     * A way out of an enclosing statement.
     *
     * @param convergent whether work-items must take it together, since a barrier may be skipped
     */
    record Exit(String statement, boolean convergent) {}

    /** The scope for expressions that a group agrees on, wherever it is convergent. */
    Scope uniform() {
        List<Index> shared = indices.stream().filter(Index::uniform).toList();
        return new Scope(where(Storage::isUniform), shared, exits, convergent, depth);
    }

    Scope divergent() {
        return new Scope(storages, indices, exits, false, depth);
    }

    Scope atDepth(int newDepth) {
        return new Scope(storages, indices, exits, convergent, newDepth);
    }

    Scope deeper() {
        return atDepth(depth - 1);
    }

    boolean isLeaf() {
        return depth <= 0;
    }

    Scope with(Storage storage) {
        return new Scope(append(storages.stream(), storage), indices, exits, convergent, depth);
    }

    Scope with(Index index) {
        return new Scope(storages, append(indices.stream(), index), exits, convergent, depth);
    }

    /** Adds an exit, which hides any that is spelled the same. */
    Scope withExit(String statement) {
        Stream<Exit> others = exits.stream().filter(exit -> !exit.statement.equals(statement));
        List<Exit> all = append(others, new Exit(statement, convergent));
        return new Scope(storages, indices, all, convergent, depth);
    }

    List<Storage> where(Predicate<Storage> test) {
        return storages.stream().filter(test).toList();
    }

    List<Storage> usedAs(Storage.Use use) {
        return where(storage -> storage.use() == use);
    }

    private static <T> List<T> append(Stream<T> items, T last) {
        return Stream.concat(items, Stream.of(last)).toList();
    }
}
