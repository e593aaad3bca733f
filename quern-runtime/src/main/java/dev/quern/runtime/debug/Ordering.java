package dev.quern.runtime.debug;

import dev.quern.eval.Pointers;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * Decides whether an earlier access is bound to come before what a work-item does now.
 *
 * <p>Work-items take turns, so one clock orders everything; it ticks at each barrier and atomic
 * operation. An access comes first if a barrier has followed it, or if atomics have passed it on:
 * its work-item has written one since (a release), and the present work-item has since used the
 * value of one (an acquisition) that this can have reached.
 *
 * <p>In place of vector clocks, addresses are hashed to 64 channels, so that a set of them is a
 * {@code long}. Each channel knows those that have led to it. Every approximation orders more than
 * the program does, so a few races are hidden and a correct lock or flag is never blamed.
 */
final class Ordering {
    private static final int LOCAL_FENCE = 1;
    private static final int GLOBAL_OR_IMAGE_FENCE = 2 | 4;

    /** A work-item's number is its group's, shifted by this much, plus its linear local id. */
    private static final int INDEX_BITS = 16;

    private final int subGroupSize;
    private final LongConsumer budget;
    private long clock = 1;
    private long group;

    // The times of the group's last barrier, and of the last to order each kind of memory.
    private long anyBarrier;
    private long localBarrier;
    private long globalBarrier;

    // For each sub-group, the time of its last barrier; for each work-item, of its last
    // acquisition. Only atomics on global memory reach other groups.
    private final long[] subGroupBarriers;
    private final long[] acquisitions;
    private final long[] globalAcquisitions;

    /** For each work-item, the channels whose releases can have reached it. */
    private final long[] heard;

    /** For each channel, the same. */
    private final long[] sources = new long[Long.SIZE];

    /** The present group's releases, if it has made any. */
    private @Nullable Releases releases;

    /** By group, the releases in global memory. */
    private final Map<Long, Releases> globalReleases = new HashMap<>();

    /** {@code budget} is told of the bytes that are kept for a group, before they are. */
    Ordering(int groupSize, int subGroupSize, LongConsumer budget) {
        this.budget = budget;
        this.subGroupSize = subGroupSize;
        subGroupBarriers = new long[Math.ceilDiv(groupSize, subGroupSize)];
        heard = new long[groupSize];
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
        Arrays.fill(heard, 0);
        releases = null;
    }

    void passBarrier(int fences) {
        anyBarrier = ++clock;
        if ((fences & LOCAL_FENCE) != 0) localBarrier = clock;
        if ((fences & GLOBAL_OR_IMAGE_FENCE) != 0) globalBarrier = clock;
        shareAcquisitions(0, heard.length);
    }

    void passSubGroupBarrier(int index) {
        int first = index - index % subGroupSize;
        subGroupBarriers[index / subGroupSize] = ++clock;
        shareAcquisitions(first, Math.min(first + subGroupSize, heard.length));
    }

    private void shareAcquisitions(int from, int to) {
        share(acquisitions, from, to);
        share(globalAcquisitions, from, to);
        long channels = 0;
        for (int i = from; i < to; i++) channels |= heard[i];
        Arrays.fill(heard, from, to, channels);
    }

    private static void share(long[] times, int from, int to) {
        long latest = 0;
        for (int i = from; i < to; i++) latest = Math.max(latest, times[i]);
        Arrays.fill(times, from, to, latest);
    }

    /** Follows an atomic access. */
    void synchronize(
            int index, long pointer, boolean isGlobal, boolean releasing, boolean acquiring) {
        clock++;
        int channel = channel(pointer);
        if (acquiring) {
            acquisitions[index] = clock;
            if (isGlobal) globalAcquisitions[index] = clock;
            heard[index] |= sources[channel];
        }
        if (!releasing) return;
        sources[channel] |= heard[index] | 1L << channel;
        long subGroupBarrier = subGroupBarriers[index / subGroupSize];
        if (releases == null) releases = new Releases(heard.length);
        releases.add(index, clock, 1L << channel, subGroupBarrier);
        if (!isGlobal) return;
        globalReleases
                .computeIfAbsent(group, _ -> keptReleases())
                .add(index, clock, 1L << channel, Math.max(globalBarrier, subGroupBarrier));
    }

    private Releases keptReleases() {
        budget.accept(Releases.bytes(heard.length));
        return new Releases(heard.length);
    }

    /** Neighbouring words get different channels, as do the first few of neighbouring buffers. */
    private static int channel(long pointer) {
        return (int) (Pointers.offset(pointer) / Integer.BYTES + 11L * Pointers.number(pointer))
                & (Long.SIZE - 1);
    }

    /**
     * Whether what {@code earlier} did at {@code time} comes before what {@code index} does now.
     */
    boolean comesFirst(long earlier, long time, int index, boolean isLocal) {
        int other = indexOf(earlier);
        if (groupOf(earlier) != group) {
            return isLocal
                    || (time < globalAcquisitions[index]
                            && isPassedOn(
                                    globalReleases.get(groupOf(earlier)), other, time, index));
        }
        return other == index
                || time < (isLocal ? localBarrier : globalBarrier)
                || (other / subGroupSize == index / subGroupSize
                        && time < subGroupBarriers[index / subGroupSize])
                || (time < acquisitions[index] && isPassedOn(releases, other, time, index));
    }

    private boolean isPassedOn(@Nullable Releases from, int other, long time, int index) {
        return from != null && (from.carrying(other, time) & heard[index]) != 0;
    }

    /** Whether a barrier with other fence flags would have put this access first. */
    boolean lacksFence(long earlier, long time) {
        return groupOf(earlier) == group && time < anyBarrier;
    }
}
