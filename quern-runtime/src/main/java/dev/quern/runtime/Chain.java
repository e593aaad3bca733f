package dev.quern.runtime;

import dev.quern.runtime.core.Cancellable;
import dev.quern.runtime.core.Command;
import dev.quern.runtime.core.Event;
import dev.quern.runtime.core.Queue;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * The commands of a {@link CommandQueue}. Each has the one before in its wait list, which is how a
 * failure passes on, until the chain is resumed.
 */
final class Chain {
    /** A thread that joins this soon after submitting has had nothing else to do. */
    private static final long AT_ONCE_NANOS = 20_000;

    @SuppressWarnings("unused") // Unfinished commands keep the queue and its device reachable.
    private final CommandQueue owner;

    private final Queue queue;
    final Completions completions = new Completions();

    /** Whether the next command is likely to be joined at once, so that it needs no thread. */
    private volatile boolean expectsJoin;

    // This object guards the rest.
    private @Nullable CommandFuture last;
    private long count;

    /** How many commands there were when the chain was last resumed. */
    private long resumedAt;

    Chain(CommandQueue owner, Queue queue) {
        this.owner = owner;
        this.queue = queue;
    }

    CommandFuture add(Command given) {
        var command = new Cancellable(given);
        CommandFuture future;
        synchronized (this) {
            List<Event> after =
                    last == null || resumedAt == count ? List.of() : List.of(last.event());
            future = new CommandFuture(this, count, command, queue.enqueue(command, after), last);
            last = future;
            count++;
        }
        if (!future.hasEnded()) {
            if (!expectsJoin) flush();
            expectsJoin = false;
        }
        future.follow();
        return future;
    }

    void flush() {
        queue.flush();
    }

    void noteJoin(Event event) {
        expectsJoin = System.nanoTime() - event.nanosAt(Event.Status.QUEUED) < AT_ONCE_NANOS;
    }

    synchronized void resume() {
        resumedAt = count;
    }

    synchronized void resumeIfFailed() {
        if (last != null && last.event().failure() != null) resume();
    }

    /** Resumes, unless that has been done since the command at this position was added. */
    synchronized void resumeAfter(long position) {
        if (position >= resumedAt) resume();
    }

    /** Waits for the commands so far, and gives and resumes after any failure that passes on. */
    @Nullable RuntimeException finish() {
        CommandFuture awaited;
        long position;
        synchronized (this) {
            awaited = last;
            position = count - 1;
        }
        if (awaited == null) return null;
        if (!awaited.hasEnded()) await(awaited);
        awaited.awaitSettled();
        RuntimeException failure = awaited.failure();
        synchronized (this) {
            if (failure == null || position < resumedAt) return null;
            resume();
        }
        return failure;
    }

    private void await(CommandFuture future) {
        var ended = new CountDownLatch(1);
        future.event().when(Event.Status.FINISHED, _ -> ended.countDown());
        flush();
        boolean wasInterrupted = false;
        while (ended.getCount() > 0) {
            try {
                ended.await();
            } catch (InterruptedException _) {
                wasInterrupted = true;
                future.cancelWithEarlier();
            }
        }
        if (wasInterrupted) Thread.currentThread().interrupt();
    }
}
