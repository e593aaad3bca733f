package dev.quern.runtime;

import dev.quern.runtime.spi.SpareThreads;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;

/**
 * Completes a queue's futures in order, on a thread that does not serve the queue. One thread takes
 * all that are due, since a batch ends hundreds at once. A future's dependents run on it and may
 * block, so a second thread watches, and replaces the first when it stalls.
 */
final class Completions {
    private static final long PATIENCE_NANOS = 200_000;

    // This object guards all of these.
    private final Deque<Runnable> due = new ArrayDeque<>();

    /** The number of the one worker that may take more. */
    private long turn;

    private boolean hasWorker;
    private boolean hasWatcher;

    synchronized void add(Runnable completion) {
        due.add(completion);
        if (!hasWorker) {
            startWorker();
        } else if (!hasWatcher) {
            hasWatcher = true;
            SpareThreads.execute(this::watch);
        }
    }

    private void startWorker() {
        hasWorker = true;
        long own = ++turn;
        SpareThreads.execute(() -> {
            for (Runnable next = take(own); next != null; next = take(own)) next.run();
        });
    }

    private synchronized @Nullable Runnable take(long own) {
        if (own != turn) return null;
        hasWorker = !due.isEmpty();
        return due.poll();
    }

    private void watch() {
        for (Runnable first = look(null); first != null; first = look(first))
            LockSupport.parkNanos(PATIENCE_NANOS);
    }

    /** Gives the next completion. If it was the next at the last look too, it gets a worker. */
    private synchronized @Nullable Runnable look(@Nullable Runnable seen) {
        Runnable first = due.peek();
        if (first == null) hasWatcher = false;
        else if (first == seen) startWorker();
        return first;
    }
}
