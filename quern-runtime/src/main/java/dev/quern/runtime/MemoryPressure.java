package dev.quern.runtime;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the bytes of every {@link Claim}, and starts a collection when they have grown. The
 * collector sees only the small objects that own them, and might never run by itself.
 */
final class MemoryPressure {
    /** An estimate for a device's threads, compiler and driver. */
    static final long DEVICE = 16 << 20;

    /** An estimate for a program's code. */
    static final long PROGRAM = 256 << 10;

    /** An estimate for what an allocator or a driver keeps about one block of memory. */
    static final long BLOCK = 1 << 10;

    private static final long LEAST_GROWTH = 256 << 20;
    private static final long MOST_GROWTH = 2L << 30;

    private static final AtomicLong BYTES = new AtomicLong();

    /** The fewest bytes since the last collection. */
    private static final AtomicLong LOWEST = new AtomicLong();

    private static volatile long allowedGrowth = LEAST_GROWTH;

    private MemoryPressure() {}

    static void add(long bytes) {
        long now = BYTES.addAndGet(bytes);
        if (bytes < 0) LOWEST.accumulateAndGet(now, Math::min);
    }

    /** Collects if the bytes have grown enough. Call it before taking more. */
    static void makeRoom() {
        if (!hasGrown()) return;
        synchronized (MemoryPressure.class) {
            if (hasGrown()) collect();
        }
    }

    private static boolean hasGrown() {
        return BYTES.get() - LOWEST.get() > allowedGrowth;
    }

    /** Collects now. A device asks for this before it gives up, since a GPU may fill up sooner. */
    static synchronized void collect() {
        long before = BYTES.get();
        System.gc();
        Claim.closeUnreachable();
        LOWEST.set(BYTES.get());
        // A program that closes what it makes gains nothing by collections, and so gets fewer.
        boolean wasFutile = before - BYTES.get() < LEAST_GROWTH / 2;
        long growth = wasFutile ? Math.min(2 * allowedGrowth, MOST_GROWTH) : LEAST_GROWTH;
        // So does one with a large heap, which takes longer to collect.
        long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        allowedGrowth = Math.max(growth, heap);
    }
}
