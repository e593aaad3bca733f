package dev.quern.runtime.core;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Flushes a queue about a millisecond after a command is left in it. Its thread ticks while
 * commands keep coming, so that only the first after a pause has to wake it.
 */
final class AutoFlush {
    private static final long TICK_NANOS = 1_000_000;

    /** Each tick interrupts a running kernel, so a long one should not have many. */
    private static final int IDLE_TICKS = 4;

    private static final List<Queue> DUE = new ArrayList<>();

    /** Guarded by the class, as {@link #DUE} is. */
    private static int idleTicks;

    private static final Thread THREAD =
            Thread.ofPlatform()
                    .daemon()
                    .inheritInheritableThreadLocals(false)
                    .name("quern-flush")
                    .start(AutoFlush::tick);

    private AutoFlush() {}

    static synchronized void add(Queue queue) {
        if (isAsleep()) LockSupport.unpark(THREAD);
        idleTicks = 0;
        DUE.add(queue);
    }

    private static void tick() {
        while (true) {
            while (isAsleep()) LockSupport.park();
            LockSupport.parkNanos(TICK_NANOS);
            for (Queue queue : takeDue()) queue.flushAsDue();
        }
    }

    private static synchronized boolean isAsleep() {
        return idleTicks >= IDLE_TICKS;
    }

    private static synchronized List<Queue> takeDue() {
        idleTicks++;
        List<Queue> due = List.copyOf(DUE);
        DUE.clear();
        return due;
    }
}
