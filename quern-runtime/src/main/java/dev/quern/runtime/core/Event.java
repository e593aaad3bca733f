package dev.quern.runtime.core;

import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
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

    /** Another thread often ends a command sooner than a sleeping one could be woken. */
    private static final long SPIN_NANOS = 20_000;

    private final Context context;
    private final @Nullable Queue queue;
    private final boolean isTimed;
    private final long enqueuedAt;
    private volatile Status status;

    // This object guards the rest. A stage's fields are set before the status says so.
    private long startedAt;
    private long finishedAt;
    private @Nullable CodedException failure;
    private @Nullable List<Callback> callbacks;
    private boolean hasSleepers;
    private boolean hasDeviceTimes;

    /** A command needs no flush to start, so no event is seen before it is submitted. */
    Event(Context context, @Nullable Queue queue, Status status, boolean isTimed) {
        this.context = context;
        this.queue = queue;
        this.isTimed = isTimed;
        enqueuedAt = now();
        startedAt = enqueuedAt;
        this.status = status;
    }

    /** An event that the user ends, by {@link #complete} or {@link #fail}. */
    public static Event user(Context context) {
        return new Event(context, null, Status.SUBMITTED, true);
    }

    private long now() {
        return isTimed ? System.nanoTime() : 0;
    }

    public void complete() {
        endByUser(null);
    }

    /** Fails a user event, and so the commands that wait for it. */
    public void fail(CodedException reason) {
        endByUser(reason);
    }

    private void endByUser(@Nullable CodedException reason) {
        if (queue == null && advance(Status.FINISHED, reason, null)) return;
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

    boolean isFinished() {
        return status == Status.FINISHED;
    }

    /** The value of {@code CL_EVENT_COMMAND_EXECUTION_STATUS}, which is negative for a failure. */
    public int openClStatus() {
        Status stage = status;
        CodedException reason = stage == Status.FINISHED ? failure : null;
        return reason == null ? stage.openCl : reason.code().openCl();
    }

    /** Why it failed; null if it has not. */
    public @Nullable CodedException failure() {
        return isFinished() ? failure : null;
    }

    /**
     * The {@link System#nanoTime} at which it reached a stage. Once a launch has finished, it
     * counts as running from the end of its compiling. A step of a batch on a GPU has the times
     * that the device measured.
     */
    public synchronized long nanosAt(Status stage) {
        if (status.compareTo(stage) < 0)
            throw new CodedException(ErrorCode.INVALID_OPERATION, "the event is still " + status);
        if (stage == Status.FINISHED) return finishedAt;
        return stage == Status.RUNNING ? startedAt : enqueuedAt;
    }

    /**
     * Calls back once a stage is reached or passed: now, or on the thread that gets it there. So
     * the action must not wait for commands. What it throws goes to that thread's handler.
     */
    public void when(Status stage, Consumer<Event> action) {
        synchronized (this) {
            if (status.compareTo(stage) < 0) {
                if (callbacks == null) callbacks = new ArrayList<>(1);
                callbacks.add(new Callback(stage, action));
                return;
            }
        }
        call(action);
    }

    /**
     * Waits for the end. If no other thread has started them, this one runs the queue's commands up
     * to this one, and an interrupt then fails the launches among them. It does not end the wait.
     *
     * @throws CodedException the event's failure
     */
    public void await() {
        if (!isFinished()) {
            runHere();
            if (!isFinished()) awaitAnotherThread();
        }
        CodedException reason = failure;
        if (reason != null) throw reason;
    }

    /** The part of {@link #await} that runs commands on this thread, without the wait. */
    public void runHere() {
        if (queue != null) queue.runUpTo(this);
    }

    private void awaitAnotherThread() {
        long since = System.nanoTime();
        while (System.nanoTime() - since < SPIN_NANOS) {
            if (isFinished()) return;
            Thread.onSpinWait();
        }
        boolean wasInterrupted = false;
        synchronized (this) {
            hasSleepers = true;
            while (!isFinished()) {
                try {
                    wait();
                } catch (InterruptedException _) {
                    wasInterrupted = true;
                }
            }
        }
        if (wasInterrupted) Thread.currentThread().interrupt();
    }

    void start() {
        advance(Status.RUNNING, null, null);
    }

    boolean isTimed() {
        return isTimed;
    }

    /** Between the start and the finish, whose own times then do not count. */
    synchronized void setDeviceTimes(long start, long end) {
        startedAt = start;
        finishedAt = end;
        hasDeviceTimes = true;
    }

    /** Settles the times of a command that has run, so that its observer's time is not in them. */
    void report(Observer observer, Queue ranOn, Command ended, boolean hasFailed) {
        if (status != Status.RUNNING) return;
        long start;
        long end;
        synchronized (this) {
            if (!hasDeviceTimes) setDeviceTimes(ended.afterCompiling(startedAt), now());
            start = startedAt;
            end = finishedAt;
        }
        ended.report(observer, ranOn, start, end, hasFailed);
    }

    void finish(@Nullable CodedException reason, Command command) {
        advance(Status.FINISHED, reason, command);
    }

    /** Tells whether the stage was a later one. One that is skipped gets the same time. */
    private boolean advance(
            Status stage, @Nullable CodedException reason, @Nullable Command ended) {
        List<Callback> due;
        synchronized (this) {
            if (status == stage || status == Status.FINISHED) return false;
            if (isTimed && !hasDeviceTimes) {
                finishedAt = System.nanoTime();
                if (status != Status.RUNNING) startedAt = finishedAt;
                else if (ended != null) startedAt = ended.afterCompiling(startedAt);
            }
            failure = reason;
            status = stage;
            if (hasSleepers && stage == Status.FINISHED) notifyAll();
            if (callbacks == null) return true;
            due = takeDue(callbacks);
        }
        for (Callback callback : due) call(callback.action());
        return true;
    }

    private List<Callback> takeDue(List<Callback> all) {
        var due = new ArrayList<Callback>();
        var later = new ArrayList<Callback>();
        for (Callback each : all) (each.status().compareTo(status) <= 0 ? due : later).add(each);
        callbacks = later.isEmpty() ? null : later;
        return due;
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
