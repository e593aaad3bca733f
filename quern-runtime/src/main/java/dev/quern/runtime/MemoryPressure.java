package dev.quern.runtime;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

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

    private static final AtomicLong BYTES = new AtomicLong();

    /** Closing does not lower this, so a program that closes what it makes soon stays below it. */
    private static volatile long threshold = LEAST_GROWTH;

    private MemoryPressure() {}

    static void add(long bytes) {
        BYTES.addAndGet(bytes);
    }

    /** Collects if the threshold is passed. Call it before taking more. */
    static void makeRoom() {
        if (BYTES.get() <= threshold) return;
        synchronized (MemoryPressure.class) {
            if (BYTES.get() > threshold) collect();
        }
    }

    /** Allocates, and collects before it gives up, since a GPU may be full below the threshold. */
    static <T> T allocate(Supplier<T> allocation) {
        makeRoom();
        try {
            return allocation.get();
        } catch (DeviceException _) {
            collect();
            return allocation.get();
        }
    }

    private static synchronized void collect() {
        System.gc();
        Claim.closeUnreachable();
        long live = BYTES.get();
        // A collection takes time in proportion to the heap, so a large heap gets fewer.
        long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        threshold = live + Math.max(LEAST_GROWTH, Math.max(live / 4, heap));
    }
}
