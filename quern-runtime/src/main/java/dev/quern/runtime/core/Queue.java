package dev.quern.runtime.core;

import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.SpareThreads;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;

/**
 * Commands for one device. An in-order queue runs each after the one before, and an out-of-order
 * queue heeds only wait lists and barriers. Queues run side by side.
 *
 * <p>Waking a thread takes longer than many commands do. So a brief command that need not wait runs
 * as it is enqueued, and any other is left for the thread that waits for it. Failing that, a flush
 * or {@link AutoFlush} calls another thread.
 *
 * <p>A failure passes to the commands that have its event in their wait lists, and they do not run.
 * The queue's own order passes on no failure.
 */
public final class Queue extends Counted {
    /** With more unfinished commands than this, an enqueue waits for half of them. */
    private static final int MOST_UNFINISHED = 4096;

    /** That wait has an end, since the running command may be waiting for the enqueuer. */
    private static final long LONGEST_HOLD_MILLIS = 100;

    private final Context context;
    private final OpenDevice device;
    private final @Nullable Observer observer;
    private final boolean isInOrder;
    private final int mostRunners;

    /**
     * The threads that are running a command of their own, past the backlog. Each counts itself and
     * then looks at the backlog, whose side does the reverse, so one of the two sees the other.
     */
    private final AtomicInteger callers = new AtomicInteger();

    private volatile BiConsumer<Event, CodedException> onFailure = (_, _) -> {};
    private volatile boolean isTimed = true;
    private volatile boolean isFlushDue;

    // This object guards the rest.
    private final Backlog backlog;

    /** The commands of the backlog and of running batches. Together they hold one reference. */
    private volatile int unfinished;

    /** The threads that are running batches. */
    private final List<Thread> runners = new ArrayList<>();

    private boolean isRunnerOnItsWay;
    private boolean isHoldingBack;

    private Queue(Context context, OpenDevice device, boolean isInOrder) {
        super(context);
        this.context = context;
        this.device = device;
        this.isInOrder = isInOrder;
        observer = context.observer();
        backlog = new Backlog(isInOrder);
        mostRunners = isInOrder ? 1 : Math.max(2, device.info().limits().computeUnits());
    }

    public static Queue inOrder(Context context, OpenDevice device) {
        context.requireHas(device);
        return new Queue(context, device, true);
    }

    public static Queue outOfOrder(Context context, OpenDevice device) {
        context.requireHas(device);
        return new Queue(context, device, false);
    }

    public Context context() {
        return context;
    }

    public OpenDevice device() {
        return device;
    }

    /**
     * Sets who hears of each enqueued command that fails, before anything that waits for it does.
     * That may be before {@link #enqueue} has returned its event.
     */
    public void onFailure(BiConsumer<Event, CodedException> listener) {
        onFailure = listener;
    }

    /** Sets whether later events have times, as they do at first. Without, all times are 0. */
    public void keepTimes(boolean isOn) {
        isTimed = isOn || observer != null;
    }

    void requireReaches(MemoryView view) {
        context.requireSame(view.allocation().context(), "the memory");
    }

    /**
     * Runs a command and waits for it. If it need not wait, this thread does the work, with no
     * event and no counting, so the caller must keep its references until this returns.
     *
     * @throws CodedException if the command fails
     */
    public void run(Command command) {
        command.requireRunsOn(this);
        if (observer != null || !enter(command)) {
            defer(command, List.of()).await();
            return;
        }
        try {
            command.run(device);
        } finally {
            leave();
        }
    }

    public Event enqueue(Command command) {
        return enqueue(command, List.of());
    }

    /**
     * Adds a command that waits for these events, which may be of any queue of the context. The
     * caller must keep its references until this returns.
     */
    public Event enqueue(Command command, List<Event> waitList) {
        command.requireRunsOn(this);
        boolean isReady = true;
        for (int i = 0; i < waitList.size(); i++) {
            Event event = waitList.get(i);
            context.requireSame(event.context(), "an event");
            isReady &= event.isFinished() && event.failure() == null;
        }
        if (isReady && command.isBrief(device) && areAlive(command.uses()) && enter(command))
            return runAtOnce(command);
        Event event = defer(command, waitList);
        if (unfinished > MOST_UNFINISHED) holdBack();
        return event;
    }

    /** Tells whether this thread may run the command now, in which case it must {@link #leave}. */
    private boolean enter(Command command) {
        boolean awaitsAll = !isInOrder && command instanceof Marker;
        if (!isClear(awaitsAll)) return false;
        boolean isAlone = callers.getAndIncrement() == 0;
        if ((isAlone || !(isInOrder || awaitsAll)) && isClear(awaitsAll)) return true;
        leave();
        return false;
    }

    private boolean isClear(boolean awaitsAll) {
        return awaitsAll ? unfinished == 0 : backlog.isOpen();
    }

    private void leave() {
        if (callers.decrementAndGet() == 0) flush();
    }

    private Event runAtOnce(Command command) {
        Event event;
        Throwable failure;
        try {
            event = new Event(context, this, Event.Status.RUNNING, isTimed);
            failure = failureOf(command);
        } finally {
            leave();
        }
        end(event, command, failure);
        return event;
    }

    private @Nullable Throwable failureOf(Command command) {
        try {
            command.run(device);
            return null;
        } catch (RuntimeException | Error e) {
            return e;
        }
    }

    /** Ends the event of a command that has run, or never will. */
    void end(Event event, Command command, @Nullable Throwable failure) {
        CodedException reason =
                failure == null || failure instanceof CodedException
                        ? (CodedException) failure
                        : new CodedException(failure.toString(), failure);
        try {
            if (observer != null) event.report(observer, this, command, reason != null);
            if (reason != null) onFailure.accept(event, reason);
        } finally {
            event.finish(reason, command);
        }
    }

    private Event defer(Command command, List<Event> waitList) {
        var event = new Event(context, this, Event.Status.SUBMITTED, isTimed);
        var pending = new Pending(this, event, command, waitList);
        List<Event> awaited;
        synchronized (this) {
            if (unfinished == 0) retain();
            unfinished = unfinished + 1;
            awaited = backlog.add(pending);
        }
        for (int i = 0; i < awaited.size(); i++) unblockAfter(awaited.get(i), pending);
        if (!isFlushDue) {
            isFlushDue = true;
            AutoFlush.add(this);
        }
        return event;
    }

    private void unblockAfter(Event dependency, Pending pending) {
        Queue other = dependency.queue();
        // Whoever ends a command of this queue goes on to the next, or else flushes.
        boolean needsFlush = other != this && !dependency.isFinished();
        dependency.when(
                Event.Status.FINISHED,
                _ -> {
                    if (unblock(pending) && needsFlush) flush();
                });
        if (needsFlush && other != null) other.flush();
    }

    private synchronized boolean unblock(Pending pending) {
        return backlog.unblock(pending);
    }

    /** Waits while the backlog shrinks. One that is blocked may need this thread to go on. */
    @SuppressWarnings("WaitNotInLoop") // The next enqueue waits again.
    private void holdBack() {
        flush();
        synchronized (this) {
            if (!isMoving() || runners.contains(Thread.currentThread())) return;
            isHoldingBack = true;
            try {
                wait(LONGEST_HOLD_MILLIS);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private boolean isMoving() {
        return !runners.isEmpty() || backlog.ready() != null;
    }

    /** The commands that wait only for a thread, and whose order with another one matters. */
    List<Event> readyClashingWith(Command command) {
        if (unfinished == 0) return List.of();
        synchronized (this) {
            return backlog.readyClashingWith(command.touches());
        }
    }

    /** Calls a thread for what is ready. One that waits may still get there first. */
    public void flush() {
        if (unfinished > 0 && needsRunner()) SpareThreads.execute(this::serve);
    }

    void flushAsDue() {
        isFlushDue = false;
        flush();
    }

    private synchronized boolean needsRunner() {
        if (isRunnerOnItsWay || !mayStart()) return false;
        isRunnerOnItsWay = true;
        return true;
    }

    private boolean mayStart() {
        Pending next = backlog.ready();
        return next != null
                && runners.size() < mostRunners
                && (callers.get() == 0 || !(isInOrder || next.command instanceof Marker));
    }

    private void serve() {
        synchronized (this) {
            isRunnerOnItsWay = false;
        }
        runUpTo(null);
    }

    /** Waits for all that has been enqueued, and its callbacks. Failures are left in the events. */
    public void finish() {
        if (unfinished > 0) defer(Marker.plain(), List.of()).await();
    }

    /** Flushes and releases. The queue lasts until its commands have finished. */
    public void close() {
        flush();
        release();
    }

    /** Runs on this thread what is ready and, if an event is given, must come before its end. */
    void runUpTo(@Nullable Event awaited) {
        // An interrupt from before the wait is not meant for these commands.
        while (!Thread.currentThread().isInterrupted()) {
            List<Pending> batch = take(awaited);
            if (batch.isEmpty()) break;
            try {
                if (!isInOrder) flush();
                Batch.run(device, batch);
            } finally {
                if (finished(batch)) release();
            }
            if (unfinished == 0) return;
        }
        flush();
    }

    private synchronized List<Pending> take(@Nullable Event last) {
        if (!mayStart() || (last != null && last.isFinished())) return List.of();
        List<Pending> batch = backlog.take(last);
        if (!batch.isEmpty()) runners.add(Thread.currentThread());
        return batch;
    }

    /** Tells whether those were the last commands. */
    private synchronized boolean finished(List<Pending> batch) {
        runners.remove(Thread.currentThread());
        backlog.finished(batch);
        unfinished = unfinished - batch.size();
        if (isHoldingBack && (unfinished <= MOST_UNFINISHED / 2 || !isMoving())) {
            isHoldingBack = false;
            notifyAll();
        }
        return unfinished == 0;
    }

    @Override
    protected void free() {}
}
