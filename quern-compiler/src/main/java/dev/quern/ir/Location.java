package dev.quern.ir;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * A place in the user's source. Lines and columns count from 1.
 *
 * @param calls those that led there and that inlining has removed, the innermost first
 */
public record Location(String file, int line, int column, List<Call> calls) {
    /** Each level of inlining copies the list, so a longer one loses calls from its middle. */
    private static final int MOST_CALLS = 32;

    /**
     * A call of a function.
     *
     * @param site a {@link #place}, or null if it could be any of several
     */
    public record Call(String function, @Nullable Location site) {}

    public Location(String file, int line, int column) {
        this(file, line, column, List.of());
    }

    /** The same place, however it was reached. */
    public Location place() {
        return calls.isEmpty() ? this : new Location(file, line, column);
    }

    /** The place of the outermost call that is known, or else this place. */
    public Location outermost() {
        for (Call call : calls.reversed()) {
            if (call.site() != null) return call.site();
        }
        return place();
    }

    /** This location, where it lies in {@code function} and that is called at {@code site}. */
    public Location within(String function, @Nullable Location site) {
        var all = new ArrayList<>(calls);
        all.add(new Call(function, site == null ? null : site.place()));
        if (site != null) all.addAll(site.calls);
        if (all.size() > MOST_CALLS) all.subList(MOST_CALLS - 1, all.size() - 1).clear();
        return new Location(file, line, column, List.copyOf(all));
    }

    @Override
    public String toString() {
        return file + ":" + line + ":" + column;
    }
}
