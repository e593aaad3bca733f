package dev.quern.runtime.debug;

import dev.quern.runtime.spi.Bug;
import dev.quern.runtime.spi.Bug.Kind;
import dev.quern.runtime.spi.Bug.Site;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Checks that all of a group make the same asynchronous copies, and wait before they finish. */
final class AsyncCopies {
    /** Between two barriers, copies past this many are not compared. */
    private static final int MAX_KEPT = 4096;

    /** A copy, as the first work-item to reach it made it. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Copy(Site site, long[] arguments) {}

    private final Findings findings;

    // The copies since the last barrier, and how many of them each work-item has made.
    private final List<Copy> copies = new ArrayList<>();
    private final int[] made;

    private @Nullable Site unawaited;

    AsyncCopies(int groupSize, Findings findings) {
        this.findings = findings;
        made = new int[groupSize];
    }

    void start(int index, Site site, long[] arguments) {
        if (unawaited == null) unawaited = site;
        if (made[index] == MAX_KEPT) return;
        if (made[index] == copies.size()) copies.add(new Copy(site, arguments));
        Copy first = copies.get(made[index]++);
        if (!Objects.equals(first.site.location(), site.location())) {
            report(first.site, site, "starts another");
        } else if (!Arrays.equals(first.arguments, arguments)) {
            report(first.site, site, "gives it other arguments");
        }
    }

    void await() {
        unawaited = null;
    }

    /** Takes a point that the whole group has reached, by when each must have made every copy. */
    void requireOfAll(Group group) {
        if (copies.isEmpty()) return;
        for (int index = 0; index < group.items(); index++) {
            if (made[index] == copies.size()) continue;
            var absent = new Site(null, group.workItem(index));
            report(copies.get(made[index]).site, absent, "does not");
        }
        copies.clear();
        Arrays.fill(made, 0);
    }

    void finish(Group group) {
        requireOfAll(group);
        Site site = unawaited;
        unawaited = null;
        if (site != null) report(site, null, "finishes with no wait_group_events for this copy");
    }

    private void report(Site site, @Nullable Site other, String problem) {
        findings.add(
                Kind.ASYNC_COPY_MISUSE,
                site.location(),
                other == null ? null : other.location(),
                problem,
                () -> {
                    String message =
                            other == null
                                    ? "work-item %s %s".formatted(site.workItem(), problem)
                                    : "divergent copy: work-item %s starts this copy, but work-item %s %s"
                                            .formatted(site.workItem(), other.workItem(), problem);
                    return new Bug(Kind.ASYNC_COPY_MISUSE, "", message, site, other, 1);
                });
    }
}
