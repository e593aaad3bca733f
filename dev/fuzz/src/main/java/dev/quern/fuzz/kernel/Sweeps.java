package dev.quern.fuzz.kernel;

import dev.quern.fuzz.kernel.Layout.Numeric;
import dev.quern.fuzz.kernel.Storage.Use;

import java.util.ArrayList;
import java.util.List;

/**
 * Writes runs of plain accesses to neighbouring elements, alone or in a counted loop. That is what
 * an optimiser combines, hoists and forwards, and what random indices seldom give.
 */
final class Sweeps {
    /** Neighbours are this far from the counter at most. */
    private static final int REACH = 2;

    private final Generation the;

    Sweeps(Generation generation) {
        the = generation;
    }

    Code burst(Scope scope) {
        return assignments(pinned(scope, Index.constant(0), 4), the.dice.between(2, 6));
    }

    Code loop(Scope scope) {
        List<Storage> rows =
                scope.where(s -> s.isWritable() && the.buffers.slotCount(s) > REACH + 1);
        int most = rows.isEmpty() ? 20 : the.buffers.slotCount(the.dice.among(rows)) - REACH;
        Scope tests = the.dice.percent(70) ? scope.uniform() : scope;
        Code limit = the.indices.below(most + 1, tests.deeper());
        if (the.dice.percent(40)) limit = Code.fixed("$0 - k % 2", most);
        String i = the.dice.name("i");
        String head =
                the.dice.among(
                        "for ($0 $1 = 0; $1 < end; $1++)",
                        "for ($0 $1 = 0; $1 < end; $1++)",
                        "for ($0 $1 = 1; $1 < end; $1 += 2)",
                        "for ($0 $1 = 0; $1 != end; $1++)",
                        "for (int $1 = 1; $1 <= (int)end - 1; $1++)",
                        "for (int $1 = (int)end - 1; $1 >= 0; $1--)");
        Code body =
                assignments(
                        pinned(scope, Index.named(i, most, true), REACH),
                        the.dice.among(1, 1, 2, 3));
        String type = the.dice.among("int", "int", "uint", "size_t");
        return Code.statement("{\n$0 end = $2;\n" + head + " {\n$3}\n}", type, i, limit, body);
    }

    /** A loop in which each element comes from the one that the last iteration stored. */
    Code recurrence(Scope scope) {
        List<Storage> rows =
                scope.where(s ->
                        s.isWritable()
                                && s.element() instanceof Numeric
                                && the.buffers.slotCount(s) > 2);
        if (rows.isEmpty()) return burst(scope);
        Storage row = the.dice.among(rows);
        var type = (Numeric) row.element();
        int count = the.buffers.slotCount(row);
        Index counter = Index.named(the.dice.name("i"), count - 1, true);
        Code lower = the.buffers.element(row, counter);
        Code upper = the.buffers.element(row, counter.map(count, "($0 + $1)", 1));
        boolean rising = the.dice.percent(70);
        Scope inputs =
                new Scope(
                        scope.usedAs(Use.INPUT),
                        scope.with(counter).indices(),
                        List.of(),
                        false,
                        0);
        return Code.statement(
                (rising
                                ? "for ($0 $1 = 0; $1 < $2 - k % 2; $1++)"
                                : "for (int $1 = $2 - 1 - k % 2; $1 >= 0; $1--)")
                        + (type.isFloat() ? " $3 = fmax(-$4, $5);" : " $3 = ($4 >> 1) ^ $5;"),
                the.dice.among("int", "int", "uint", "size_t"),
                counter.code().toString(),
                count - 1,
                rising ? upper : lower,
                rising ? lower : upper,
                the.expressions.of(type, inputs));
    }

    private Code assignments(Scope scope, int count) {
        var lines = new ArrayList<Code>();
        for (int i = 0; i < count; i++) {
            lines.add(
                    the.dice.percent(50)
                            ? the.statements.assignment(scope)
                            : the.statements.update(scope));
        }
        return Code.block(lines);
    }

    /** A scope whose only memory is a few elements of two arrays, most of them near the counter. */
    private Scope pinned(Scope scope, Index counter, int reach) {
        var pins = new ArrayList<Storage>();
        pins.add(the.dice.among(scope.where(s -> s.use() == Use.OWNED && !s.isArray())));
        List<Storage> arrays = scope.where(s -> s.isArray() && s.use() != Use.COUNTER);
        List<Storage> writable = scope.where(s -> s.isArray() && s.isWritable());
        for (List<Storage> choices : List.of(writable, arrays)) {
            if (choices.isEmpty()) continue;
            Storage array = the.dice.among(choices);
            Index start =
                    array.use() == Use.INPUT
                            ? place(the.indices.atom(scope), counter, reach)
                            : counter;
            for (int i = the.dice.between(1, reach + 1); i > 0; i--) {
                int distance = the.dice.below(reach + 1);
                Index index = start.map(start.bound() + distance, "($0 + $1)", distance);
                int room =
                        array.use() == Use.INPUT ? Integer.MAX_VALUE : the.buffers.slotCount(array);
                if (index.bound() > room || the.dice.percent(15))
                    index = Index.constant(distance % room);
                Code element = the.buffers.element(array, index);
                pins.add(
                        new Storage(
                                array.name(),
                                array.space(),
                                array.element(),
                                array.use(),
                                false,
                                _ -> element));
            }
        }
        return new Scope(pins, scope.indices(), List.of(), false, 1);
    }

    /** The counter's place in an input: along a row, down a column or in a sliding window. */
    Index place(Index base, Index counter, int reach) {
        if (the.dice.percent(15)) {
            int last = counter.bound() - 1;
            String down =
                    the.dice.among(
                            "($1 << 2)",
                            "(" + last + " - $1) * 4",
                            "((int)$1 * 4 | 1)",
                            "(int)(" + last + " - $1) * (k - " + (the.geometry.k - 4) + ")");
            return base.combine(base.bound() + 4 * last + 1, "($0 + " + down + ")", counter);
        }
        if (the.dice.percent(30)) {
            int end = (counter.bound() - 1) * the.geometry.width() + base.bound();
            return base.combine(end, "($0 + $1 * w)", counter);
        }
        int across = the.dice.among(1, 2, 4, counter.bound() + reach);
        int along = the.dice.among(1, 1, 1, 2, base.bound());
        int bound = (base.bound() - 1) * across + (counter.bound() - 1) * along + 1;
        return base.combine(bound, "($0 * " + across + " + $1 * " + along + ")", counter);
    }
}
