package dev.quern.runtime.debug;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Decides whether an earlier access is bound to come before what a work-item does now.
 *
 * <p>Work-items take turns, so one clock orders everything; it ticks at each barrier and atomic
 * operation. An access comes first if a barrier has followed it, or if atomics have passed it on:
 * its work-item has written one since (a release), and the present work-item has used the value of
 * one since (an acquisition). The two need not be at one address. That hides a few races, but it
 * needs no vector clocks and never blames a correct lock or flag.
 */
final class Ordering {
    private static final int LOCAL_FENCE = 1;
    private static final int GLOBAL_OR_IMAGE_FENCE = 2 | 4;

    /** A work-item's number is its group's, shifted by this much, plus its linear local id. */
    private static final int INDEX_BITS = 16;

    private final int subGroupSize;
    private long clock = 1;
    private long group;

    // The times of the group's last barrier, and of the last to order each kind of memory.
    private long anyBarrier;
    private long localBarrier;
    private long globalBarrier;

    // For each sub-group, the time of its last barrier; for each work-item, of its last release
    // and acquisition. Only atomics on global memory reach other groups.
    private final long[] subGroupBarriers;
    private final long[] releases;
    private final long[] acquisitions;
    private final long[] globalAcquisitions;

    /** By group: each work-item's last global release, and then the barrier that one passed on. */
    private final Map<Long, long[]> globalReleases = new HashMap<>();

    Ordering(int groupSize, int subGroupSize) {
        this.subGroupSize = subGroupSize;
        subGroupBarriers = new long[Math.ceilDiv(groupSize, subGroupSize)];
        releases = new long[groupSize];
        acquisitions = new long[groupSize];
        globalAcquisitions = new long[groupSize];
    }

    static long groupOf(long workItem) {
        return workItem >>> INDEX_BITS;
    }

    static int indexOf(long workItem) {
        return (int) workItem & ((1 << INDEX_BITS) - 1);
    }

    /** The number of one of the present group's work-items. */
    long workItem(int index) {
        return group << INDEX_BITS | index;
    }

    /** The present time, which is never 0. */
    long now() {
        return clock;
    }

    void startGroup(long number) {
        group = number;
        clock++;
        Arrays.fill(globalAcquisitions, 0);
    }

    void passBarrier(int fences) {
        anyBarrier = ++clock;
        if ((fences & LOCAL_FENCE) != 0) localBarrier = clock;
        if ((fences & GLOBAL_OR_IMAGE_FENCE) != 0) globalBarrier = clock;
        shareAcquisitions(0, releases.length);
    }

    void passSubGroupBarrier(int index) {
        int first = index - index % subGroupSize;
        subGroupBarriers[index / subGroupSize] = ++clock;
        shareAcquisitions(first, Math.min(first + subGroupSize, releases.length));
    }

    private void shareAcquisitions(int from, int to) {
        share(acquisitions, from, to);
        share(globalAcquisitions, from, to);
    }

    private static void share(long[] times, int from, int to) {
        long latest = 0;
        for (int i = from; i < to; i++) latest = Math.max(latest, times[i]);
        Arrays.fill(times, from, to, latest);
    }

    /** Follows an atomic access. */
    void synchronize(int index, boolean isGlobal, boolean releasing, boolean acquiring) {
        clock++;
        if (acquiring) acquisitions[index] = clock;
        if (acquiring && isGlobal) globalAcquisitions[index] = clock;
        if (!releasing) return;
        releases[index] = clock;
        if (!isGlobal) return;
        long[] times = globalReleases.computeIfAbsent(group, _ -> new long[releases.length + 1]);
        times[index] = clock;
        long covered = Math.max(globalBarrier, subGroupBarriers[index / subGroupSize]);
        times[releases.length] = Math.max(times[releases.length], covered);
    }

    /**
     * Whether what {@code earlier} did at {@code time} comes before what {@code index} does now.
     */
    boolean comesFirst(long earlier, long time, int index, boolean isLocal) {
        int other = indexOf(earlier);
        if (groupOf(earlier) != group) return isLocal || isPassedOn(earlier, time, index);
        return other == index
                || time < (isLocal ? localBarrier : globalBarrier)
                || (other / subGroupSize == index / subGroupSize
                        && time < subGroupBarriers[index / subGroupSize])
                || (time < releases[other] && time < acquisitions[index]);
    }

    private boolean isPassedOn(long earlier, long time, int index) {
        long[] times =
                time < globalAcquisitions[index] ? globalReleases.get(groupOf(earlier)) : null;
        return times != null && time < Math.max(times[indexOf(earlier)], times[releases.length]);
    }

    /** Whether a barrier with other fence flags would have put this access first. */
    boolean lacksFence(long earlier, long time) {
        return groupOf(earlier) == group && time < anyBarrier;
    }
}
