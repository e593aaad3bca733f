package dev.quern.vulkan;

import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Launch;

/**
 * How long one kind of launch takes, and so how many of its work-items make a slice. A system's
 * watchdog resets a GPU after a submission of about two seconds, and a launch can be stopped only
 * between slices.
 */
final class Pace {
    /** What a submission should take. It leaves room for work-items that are much slower. */
    static final long TARGET_NANOS = 50_000_000;

    /** What is assumed of a slice that has never been timed. */
    private static final long UNKNOWN_NANOS = TARGET_NANOS / 8;

    private static final long MOST_EXTRA_NANOS = 250_000_000;
    private static final long LEAST_ITEMS = 1 << 10;

    /** More than a GPU runs at once, so that all that may wait for each other are in one slice. */
    private static final long LEAST_WAITING_ITEMS = 1 << 19;

    private static final long MOST_ITEMS = 1 << 26;
    private static final int MOST_GROWTH = 16;

    /** Timing a launch keeps it from running beside others. */
    private static final int LAUNCHES_PER_TIMING = 64;

    /** Words from here on are floats, seeds or negative, and no counts of iterations. */
    private static final int MOST_COUNT_BITS = 24;

    private final long leastItems;
    private long sliceItems;

    /** The time of a slice of {@link #leastItems} or fewer, which a smaller one would take too. */
    private long latency;

    /** The latest slice that was timed, or 0 work-items. */
    private long items;

    private long nanos;
    private int untimed;

    Pace(boolean mayWait) {
        leastItems = mayWait ? LEAST_WAITING_ITEMS : LEAST_ITEMS;
        sliceItems = leastItems;
    }

    /**
     * A number that launches share if their sizes are within a factor of two, and so are the values
     * and the buffers' sizes that may decide how long a kernel loops.
     */
    static long kindOf(Launch launch, boolean mayLoop) {
        long kind = Long.numberOfLeadingZeros(launch.range().size());
        if (!mayLoop) return kind;
        for (Argument argument : launch.arguments()) {
            VulkanStorage storage = VulkanStorage.of(argument);
            if (storage != null) kind = 67 * kind + Long.numberOfLeadingZeros(storage.size());
            if (!(argument instanceof Argument.Bytes(byte[] bytes))) continue;
            for (int at = 0; at < bytes.length; at += Integer.BYTES) {
                int word = 0;
                for (int i = at; i < Math.min(at + Integer.BYTES, bytes.length); i++)
                    word |= Byte.toUnsignedInt(bytes[i]) << (Byte.SIZE * (i - at));
                kind =
                        67 * kind
                                + Math.min(
                                        Integer.SIZE - Integer.numberOfLeadingZeros(word),
                                        MOST_COUNT_BITS + 1);
            }
        }
        return kind;
    }

    synchronized long sliceItems() {
        return sliceItems;
    }

    synchronized long expectedNanos(long count) {
        if (items == 0) return UNKNOWN_NANOS;
        return Math.max((long) ((double) nanos * count / items), Math.min(latency, nanos));
    }

    /** Whether the launch that is about to run should be timed. */
    synchronized boolean isDue() {
        return items == 0 || ++untimed % LAUNCHES_PER_TIMING == 0;
    }

    synchronized void took(long count, long time) {
        items = count;
        nanos = Math.max(1, time);
        if (count <= leastItems) latency = nanos;
        // Where each work-item is slow, a slice must be longer than one is, or the device idles.
        long target = latency + Math.clamp(3 * latency, TARGET_NANOS, MOST_EXTRA_NANOS);
        long fitting = (long) ((double) count * target / nanos);
        // A launch's last few work-items say little about a full slice.
        if (fitting >= count && 2 * count < sliceItems) return;
        sliceItems = Math.clamp(Math.min(fitting, MOST_GROWTH * count), leastItems, MOST_ITEMS);
    }

    /** A launch of this kind may have taken far longer than was expected. */
    synchronized void doubt() {
        items = 0;
    }
}
