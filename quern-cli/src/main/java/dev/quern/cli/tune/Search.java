package dev.quern.cli.tune;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * The order of the trials, which matters when time runs out. It climbs: the next is the nearest
 * that changes one value of the fastest so far. Every fourth is drawn at random instead, since
 * values that help only together would otherwise be missed.
 */
public final class Search {
    private static final int RANDOM_EVERY = 4;

    private final Space space;
    private final List<Integer> lengths;
    private final Set<List<Integer>> taken = new HashSet<>();
    private final SplittableRandom random = new SplittableRandom(1);

    /** Points with no neighbour left to try. */
    private final Set<List<Integer>> spent = new HashSet<>();

    public Search(Space space) {
        this.space = space;
        lengths = space.lengths();
    }

    /** A combination that is not among the trials of all the earlier ones, or null. */
    public @Nullable Combination next(List<Trial> trials) {
        List<Integer> point = trials.isEmpty() ? space.first().point() : choose(trials);
        if (point == null) return null;
        taken.add(point);
        return space.at(point);
    }

    private @Nullable List<Integer> choose(List<Trial> trials) {
        if (trials.size() % RANDOM_EVERY == 0) {
            List<Integer> point = lengths.stream().map(random::nextInt).toList();
            if (!taken.contains(point)) return point;
        }
        var starts = new ArrayList<Trial>(Trial.ranked(trials));
        starts.addAll(trials);
        for (Trial start : starts) {
            List<Integer> from = start.combination().point();
            List<Integer> point = spent.contains(from) ? null : neighbour(from);
            if (point != null) return point;
            spent.add(from);
        }
        return null;
    }

    private @Nullable List<Integer> neighbour(List<Integer> from) {
        int longest = Collections.max(lengths);
        for (int distance = 1; distance < longest; distance++) {
            for (int turn = 0; turn < 2 * lengths.size(); turn++) {
                // Each call starts at another list, so that a long one does not starve the rest.
                int axis = (turn / 2 + taken.size() - 1) % lengths.size();
                int index = from.get(axis) + (turn % 2 == 0 ? distance : -distance);
                if (index < 0 || index >= lengths.get(axis)) continue;
                var point = new ArrayList<>(from);
                point.set(axis, index);
                if (!taken.contains(point)) return point;
            }
        }
        return null;
    }
}
