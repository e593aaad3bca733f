package dev.quern.runtime.debug;

/**
 * When, and to which {@link Ordering channels}, the work-items of one group have written
 * atomically. Each keeps its last channel apart from the earlier ones, since the release that ends
 * a critical section is often its last.
 */
final class Releases {
    // A work-item has four longs: the time and channel of its last release, then the time of its
    // last release on another channel and the set of all earlier channels.
    private static final int LAST = 0;
    private static final int EARLIER = 2;
    private static final int STRIDE = 4;

    private final long[] records;

    /** The latest barrier that a release has followed. */
    private long barrier;

    private long allChannels;

    static long bytes(int groupSize) {
        return (long) Long.BYTES * STRIDE * groupSize;
    }

    Releases(int groupSize) {
        records = new long[STRIDE * groupSize];
    }

    /** Notes a release, which also passes on what its work-item's last barrier had ordered. */
    void add(int index, long time, long channel, long lastBarrier) {
        int last = STRIDE * index + LAST;
        int earlier = STRIDE * index + EARLIER;
        if (records[last + 1] != channel) {
            records[earlier] = records[last];
            records[earlier + 1] |= records[last + 1];
        }
        records[last] = time;
        records[last + 1] = channel;
        barrier = Math.max(barrier, lastBarrier);
        allChannels |= channel;
    }

    /** The channels that may carry what a work-item did at a time. */
    long carrying(int index, long time) {
        if (time < barrier) return allChannels;
        return after(STRIDE * index + LAST, time) | after(STRIDE * index + EARLIER, time);
    }

    private long after(int record, long time) {
        return time < records[record] ? records[record + 1] : 0;
    }
}
