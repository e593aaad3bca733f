package dev.quern.runtime.debug;

import dev.quern.ir.Location;
import dev.quern.runtime.spi.Bug;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Gathers a launch's findings. Each is described the first time, and after that only counted. */
final class Findings {
    /** What makes two occurrences the same bug. The lines of a race come in order. */
    private record Key(Bug.Kind kind, Line first, Line second, Object detail) {}

    private record Line(String file, int number) {
        static final Line NONE = new Line("", 0);

        static Line of(@Nullable Location location) {
            return location == null ? NONE : new Line(location.file(), location.line());
        }
    }

    private static final class Tally {
        final Bug first;
        long count;

        Tally(Bug first) {
            this.first = first;
        }
    }

    private final Map<Key, Tally> tallies = new LinkedHashMap<>();

    /** Counts an occurrence. Those on the same lines with an equal {@code detail} are one bug. */
    void add(
            Bug.Kind kind,
            @Nullable Location location,
            @Nullable Location other,
            Object detail,
            Supplier<Bug> description) {
        Line a = Line.of(location);
        Line b = Line.of(other);
        Key key =
                a.number() <= b.number()
                        ? new Key(kind, a, b, detail)
                        : new Key(kind, b, a, detail);
        tallies.computeIfAbsent(key, _ -> new Tally(description.get())).count++;
    }

    List<Bug> list() {
        var list = new ArrayList<Bug>();
        for (Tally tally : tallies.values()) {
            Bug first = tally.first;
            list.add(
                    new Bug(
                            first.kind(),
                            first.name(),
                            first.message(),
                            first.site(),
                            first.other(),
                            tally.count));
        }
        return list;
    }
}
