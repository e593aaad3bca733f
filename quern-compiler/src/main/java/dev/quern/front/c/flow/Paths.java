package dev.quern.front.c.flow;

import dev.quern.source.Span;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** What holds on the paths that lead forwards to a point. Variables go by their numbers. */
final class Paths {
    /** Whether there is any such path. */
    boolean exist;

    /** The variables that none of them sets. */
    final BitSet unset = new BitSet();

    /** Variables that a branch leaves unset on its way straight here, with its condition. */
    final Map<Integer, Span> missed = new HashMap<>();

    /** Those of the paths that take one side of a branch, which may be a side never taken. */
    Paths branch(boolean isPossible) {
        var side = new Paths();
        if (isPossible) side.join(this);
        return side;
    }

    /** Adds other paths to the same point. */
    void join(Paths others) {
        if (!others.exist) return;
        if (exist) unset.and(others.unset);
        else unset.or(others.unset);
        exist = true;
    }

    void forget(BitSet written) {
        unset.andNot(written);
        if (!missed.isEmpty()) missed.keySet().removeIf(written::get);
    }
}
