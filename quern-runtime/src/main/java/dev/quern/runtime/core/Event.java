package dev.quern.runtime.core;

import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** The progress of a command, or of something that the user does, which commands can wait for. */
public final class Event {
    /** The stages, in order. A command that fails is {@code FINISHED}, with a {@link #failure}. */
    public enum Status {
        QUEUED(3),
        SUBMITTED(2),
        RUNNING(1),
        FINISHED(0);

        private final int openCl;

        Status(int openCl) {
            this.openCl = openCl;
        }
    }

    private record Callback(Status status, Consumer<Event> action) {}

    private final Context context;
    private final @Nullable Queue queue;
    private volatile Status status = Status.QUEUED;
    private volatile @Nullable CodedException failure;

    // This object guards the rest.
    private final long[] nanos = new long[Status.FINISHED.ordinal() + 1];
    private final List<Callback> callbacks = new ArrayList<>();

    Event(Context context, @Nullable Queue queue) {
        this.context = context;
        this.queue = queue;
        nanos[0] = System.nanoTime();
    }

    /** An event that the user ends, by {@link #complete} or {@link #fail}. */
    public static Event user(Context context) {
        var event = new Event(context, null);
        event.reach(Status.SUBMITTED);
        return event;
    }

    public void complete() {
        endByUser(null);
    }

    /** Fails a user event, and so the commands that wait for it. */
    public void fail(CodedException reason) {
        endByUser(reason);
    }

    private void endByUser(@Nullable CodedException reason) {
        if (queue == null && advance(Status.FINISHED, reason)) return;
        throw new CodedException(
                ErrorCode.INVALID_OPERATION, "only a user event can be ended, and only once");
    }

    public Context context() {
        return context;
    }

    /** Null for a user event. */
    public @Nullable Queue queue() {
        return queue;
    }

    public Status status() {
        return status;
    }

    /** The value of {@code CL_EVENT_COMMAND_EXECUTION_STATUS}, which is negative for a failure. */
    public synchronized int openClStatus() {
        CodedException reason = failure;
        return reason == null ? status.openCl : reason.code().openCl();
    }

    /** Why it failed; null if it has not. */
    public @Nullable CodedException failure() {
        return failure;
    }

    /**
     * The {@link System#nanoTime} at which it reached a stage. The commands of one submission to a
     * GPU all run from its start to its end.
     */
    public synchronized long nanosAt(Status stage) {
        if (status.compareTo(stage) >= 0) return nanos[stage.ordinal()];
        throw new CodedException(ErrorCode.INVALID_OPERATION, "the event is still " + status);
    }

    /**
     * Calls back once a stage is reached or passed: now, or on the thread that gets it there. So
     * the action must not wait for commands. What it throws goes to that thread's handler.
     */
    public void when(Status stage, Consumer<Event> action) {
        synchronized (this) {
            if (status.compareTo(stage) < 0) {
                callbacks.add(new Callback(stage, action));
                return;
            }
        }
        call(action);
    }

    /**
     * Flushes the queue and waits for the end. If the queue is idle, this thread runs its commands
     * up to this one, and an interrupt then fails the launches among them. It does not end the
     * wait.
     *
     * @throws CodedException the event's failure
     */
    public void await() {
        if (queue != null && status != Status.FINISHED) queue.runUpTo(this);
        boolean wasInterrupted = false;
        synchronized (this) {
            while (status != Status.FINISHED) {
                try {
                    wait();
                } catch (InterruptedException _) {
                    wasInterrupted = true;
                }
            }
        }
        if (wasInterrupted) Thread.currentThread().interrupt();
        CodedException reason = failure;
        if (reason != null) throw reason;
    }

    void reach(Status stage) {
        advance(stage, null);
    }

    void finish(@Nullable CodedException reason) {
        advance(Status.FINISHED, reason);
    }

    /** Tells whether the stage was a later one. Those that are skipped get the same time. */
    private boolean advance(Status stage, @Nullable CodedException reason) {
        var due = new ArrayList<Callback>();
        synchronized (this) {
            if (status.compareTo(stage) >= 0) return false;
            Arrays.fill(nanos, status.ordinal() + 1, stage.ordinal() + 1, System.nanoTime());
            failure = reason;
            status = stage;
            for (Callback callback : callbacks) {
                if (callback.status().compareTo(stage) <= 0) due.add(callback);
            }
            if (!due.isEmpty()) callbacks.removeIf(each -> each.status().compareTo(stage) <= 0);
            if (stage == Status.FINISHED) notifyAll();
        }
        for (Callback callback : due) call(callback.action());
        return true;
    }

    private void call(Consumer<Event> action) {
        try {
            action.accept(this);
        } catch (RuntimeException | Error e) {
            Thread thread = Thread.currentThread();
            Objects.requireNonNull(thread.getUncaughtExceptionHandler())
                    .uncaughtException(thread, e);
        }
    }
}
