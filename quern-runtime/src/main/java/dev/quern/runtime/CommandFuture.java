package dev.quern.runtime;

import dev.quern.runtime.core.Cancellable;
import dev.quern.runtime.core.Event;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The future of a queued command. A dependent may block, or wait for a later command, so the future
 * is never completed by a thread that is serving the queue.
 */
final class CommandFuture extends CompletableFuture<Duration> {
    private final Chain chain;
    private final long position;
    private final Cancellable command;
    private final Event event;

    /** The future of the command before this one, until both commands have ended. */
    private volatile @Nullable CommandFuture previous;

    /** The thread in {@link #join} that may be running the command. */
    private volatile @Nullable Thread joiner;

    private volatile boolean hasStages;
    private volatile boolean isSettled;

    CommandFuture(
            Chain chain,
            long position,
            Cancellable command,
            Event event,
            @Nullable CommandFuture previous) {
        this.chain = chain;
        this.position = position;
        this.command = command;
        this.event = event;
        this.previous = previous;
    }

    Event event() {
        return event;
    }

    boolean hasEnded() {
        return event.status() == Event.Status.FINISHED;
    }

    /** Has the future completed when the command ends. */
    void follow() {
        if (hasEnded()) {
            settle();
            return;
        }
        event.when(
                Event.Status.FINISHED,
                _ -> {
                    if (Thread.currentThread() != joiner) chain.completions.add(this::settle);
                });
    }

    /** Completes the future after all earlier ones, whose dependents may still be running. */
    private void settle() {
        CommandFuture before = previous;
        if (before != null) before.awaitSettled();
        previous = null;
        isSettled = true;
        RuntimeException failure = failure();
        if (failure != null) {
            super.completeExceptionally(failure);
        } else {
            long start = event.nanosAt(Event.Status.RUNNING);
            super.complete(Duration.ofNanos(event.nanosAt(Event.Status.FINISHED) - start));
        }
    }

    /** For a command that has ended, whose future another thread is about to complete. */
    @SuppressWarnings("ThreadPriorityCheck") // Nothing tells of a completion before its dependents.
    void awaitSettled() {
        while (!isSettled || !isDone()) Thread.yield();
    }

    /** What the command ended with: its own failure, or the one that it was skipped for. */
    @Nullable RuntimeException failure() {
        CodedException failure = event.failure();
        if (failure != null && failure.code() == ErrorCode.DEPENDENCY_FAILED)
            failure = (CodedException) Objects.requireNonNull(failure.getCause());
        return failure == null ? null : Reports.of(failure);
    }

    /** Cancels this command and all earlier ones that have not ended. */
    void cancelWithEarlier() {
        for (CommandFuture each = this; each != null; each = each.previous) each.command.cancel();
    }

    @Override
    public Duration join() {
        if (!isDone()) hurry();
        try {
            return super.join();
        } finally {
            noteSeen();
        }
    }

    /**
     * Runs the command on this thread, which saves waking two others. An earlier command is left to
     * them, as it would go on if this future were completed from outside.
     */
    private void hurry() {
        CommandFuture before = previous;
        if (hasStages || (before != null && !before.hasEnded())) {
            chain.flush();
            return;
        }
        joiner = Thread.currentThread();
        chain.noteJoin(event);
        event.runHere();
        joiner = null;
        if (hasEnded()) settle();
    }

    @Override
    public Duration get() throws InterruptedException, ExecutionException {
        if (!isDone()) chain.flush();
        try {
            return super.get();
        } finally {
            noteSeen();
        }
    }

    @Override
    public Duration get(long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        if (!isDone()) chain.flush();
        try {
            return super.get(timeout, unit);
        } finally {
            noteSeen();
        }
    }

    /** Whoever has been thrown a failure may go on with the queue. */
    private void noteSeen() {
        if (isCompletedExceptionally()) chain.resumeAfter(position);
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        callOff();
        return super.cancel(mayInterruptIfRunning);
    }

    @Override
    public boolean complete(Duration value) {
        callOff();
        return super.complete(value);
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        callOff();
        return super.completeExceptionally(failure);
    }

    /** Nobody can hear of the end of a command whose future is complete, as by a timeout. */
    private void callOff() {
        if (isDone()) return;
        command.cancel();
        chain.resumeAfter(position);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
        hasStages = true;
        if (!isDone()) chain.flush();
        return new Stage<>(this);
    }

    /** A dependent of a command's future. Waiting for it shows the command's failure too. */
    private static final class Stage<T extends @Nullable Object> extends CompletableFuture<T> {
        private final CommandFuture source;

        Stage(CommandFuture source) {
            this.source = source;
        }

        @Override
        public T join() {
            try {
                return super.join();
            } finally {
                noteSeen();
            }
        }

        @Override
        public T get() throws InterruptedException, ExecutionException {
            try {
                return super.get();
            } finally {
                noteSeen();
            }
        }

        @Override
        public T get(long timeout, TimeUnit unit)
                throws InterruptedException, ExecutionException, TimeoutException {
            try {
                return super.get(timeout, unit);
            } finally {
                noteSeen();
            }
        }

        private void noteSeen() {
            source.noteSeen();
            // The failure may be that of a command which a stage has submitted.
            if (isCompletedExceptionally()) source.chain.resumeIfFailed();
        }

        @Override
        public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
            return new Stage<>(source);
        }
    }
}
