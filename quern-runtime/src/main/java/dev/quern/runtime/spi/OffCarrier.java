package dev.quern.runtime.spi;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Keeps long work off the carriers of virtual threads. A virtual thread gives up its carrier only
 * when it parks, so it parks while a platform thread does the work.
 */
public final class OffCarrier<T extends @Nullable Object> {
    /** Copying or filling up to this much takes less time than handing it over. */
    public static final long MOST_BRIEF_BYTES = 256 << 10;

    /** Both sides spin this long before they park, since waking one takes about as long. */
    private static final long SPIN_NANOS = 30_000;

    /** The place where one platform thread, which has just finished, takes its next work. */
    private static final AtomicReference<@Nullable Object> DESK = new AtomicReference<>();

    /** There may be far more virtual threads than the system can have platform threads. */
    private static final Semaphore TURNS = new Semaphore(256);

    private static final int RESTS = 16;

    /** How many callers are yet to park at once, after one has spun in vain. They may race. */
    private static int restsLeft;

    private final Supplier<T> work;
    private final Thread caller = Thread.currentThread();
    private final Interruptible interruptible = new Interruptible();
    private @Nullable T result;
    private @Nullable Throwable failure;
    private volatile boolean isDone;
    private volatile boolean isAwaited;

    private OffCarrier(Supplier<T> work) {
        this.work = work;
    }

    /** Whether work would be handed over. Asking first saves a short path from making a lambda. */
    public static boolean isNeeded() {
        return Thread.currentThread().isVirtual();
    }

    /**
     * Does the work and waits for its end. It sees the caller's interrupts, and must not use what
     * is confined to the caller or take a lock that the caller has.
     */
    public static void run(Runnable work) {
        if (!isNeeded()) {
            work.run();
            return;
        }
        var _ =
                get(() -> {
                    work.run();
                    return true;
                });
    }

    /** The same for work with a result. */
    public static <T extends @Nullable Object> T get(Supplier<T> work) {
        if (!isNeeded()) return work.get();
        boolean hasTurn = takeTurn();
        try {
            return new OffCarrier<T>(work).handOver();
        } finally {
            if (hasTurn) TURNS.release();
        }
    }

    /** A thread that is interrupted goes on without one, so that its work can end at once. */
    private static boolean takeTurn() {
        try {
            TURNS.acquire();
            return true;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /**
     * The same bytes for any thread, while their owner waits. A segment that is confined stays so
     * without native access, or if this thread may not use it either.
     */
    public static MemorySegment lend(MemorySegment segment) {
        if (HostStorage.isUnconfined(segment)
                || !segment.scope().isAlive()
                || !segment.isAccessibleBy(Thread.currentThread())
                || !OffCarrier.class.getModule().isNativeAccessEnabled()) return segment;
        MemorySegment lent =
                MemorySegment.ofAddress(segment.address()).reinterpret(segment.byteSize());
        return segment.isReadOnly() ? lent.asReadOnly() : lent;
    }

    @SuppressWarnings("NullAway") // The result is what the work gave.
    private T handOver() {
        if (caller.isInterrupted()) interruptible.interrupt();
        if (!(DESK.get() instanceof Thread idle && DESK.compareAndSet(idle, this)))
            SpareThreads.execute(() -> serve(this));
        await();
        if (failure instanceof RuntimeException e) throw e;
        if (failure instanceof Error e) throw e;
        return result;
    }

    private void await() {
        spin();
        isAwaited = true;
        while (!isDone) {
            LockSupport.park(this);
            if (Thread.interrupted()) interruptible.interrupt();
        }
        if (interruptible.isInterrupted()) caller.interrupt();
    }

    /** Spinning fails if the work is long, or if both threads have been put on one core. */
    private void spin() {
        if (restsLeft > 0) {
            restsLeft--;
            return;
        }
        long since = System.nanoTime();
        while (!isDone && System.nanoTime() - since < SPIN_NANOS) Thread.onSpinWait();
        if (!isDone) restsLeft = RESTS;
    }

    private static void serve(OffCarrier<?> first) {
        for (OffCarrier<?> next = first; next != null; next = next.perform()) {}
    }

    /** Does the work, and gives any more that comes soon after. */
    @SuppressWarnings("ThreadPriorityCheck") // The caller may need this very core.
    private @Nullable OffCarrier<?> perform() {
        try {
            interruptible.run(() -> result = work.get());
        } catch (RuntimeException | Error e) {
            failure = e;
        }
        Thread self = Thread.currentThread();
        boolean hasDesk = DESK.compareAndSet(null, self);
        isDone = true;
        if (isAwaited) LockSupport.unpark(caller);
        if (!hasDesk) return null;
        long since = System.nanoTime();
        while (DESK.get() == self && System.nanoTime() - since < SPIN_NANOS) Thread.yield();
        return DESK.getAndSet(null) instanceof OffCarrier<?> next ? next : null;
    }
}
