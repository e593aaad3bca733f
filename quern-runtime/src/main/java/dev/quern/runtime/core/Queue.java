package dev.quern.runtime.core;

import dev.quern.runtime.spi.CodedException;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;

/**
 * Commands for one device. An in-order queue runs each after the one before, and an out-of-order
 * queue heeds only wait lists and barriers. Queues run side by side.
 *
 * <p>A command does not start before a flush or a wait, so that a chain reaches the device as one
 * batch. A failure passes to the commands that have its event in their wait lists, and they do not
 * run. The queue's own order passes on no failure.
 */
public final class Queue extends Counted {
    /** A longer batch saves no more time, and a GPU needs memory for each step. */
    private static final int LONGEST_BATCH = 256;

    /** Only a program that does not wait at once needs threads. */
    private static final class Threads {
        static final Executor POOL =
                Executors.newCachedThreadPool(
                        Thread.ofPlatform()
                                .daemon()
                                .inheritInheritableThreadLocals(false)
                                .name("quern-queue-", 1)
                                .factory());
    }

    private final Context context;
    private final OpenDevice device;
    private final boolean isInOrder;
    private final int mostBatches;

    /**
     * The threads in {@link #run} that bypass the lists below. Each counts itself and then reads
     * {@link #isBusy}, and the lists' side does the reverse, so one of the two sees the other.
     */
    private final AtomicInteger callers = new AtomicInteger();

    /** Whether any enqueued command is unfinished. */
    private volatile boolean isBusy;

    private volatile BiConsumer<Event, CodedException> onFailure = (_, _) -> {};

    // This object guards the rest.
    private final Set<Pending> unfinished = new LinkedHashSet<>();
    private List<Pending> unflushed = new ArrayList<>();

    /** In order: all that have not started. Out of order: those among them that are ready. */
    private final Deque<Pending> next = new ArrayDeque<>();

    private @Nullable Event lastBarrier;
    private int batches;

    private Queue(Context context, OpenDevice device, boolean isInOrder) {
        super(context);
        this.context = context;
        this.device = device;
        this.isInOrder = isInOrder;
        mostBatches = isInOrder ? 1 : Math.max(2, device.info().limits().computeUnits());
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
     */
    public void onFailure(BiConsumer<Event, CodedException> listener) {
        onFailure = listener;
    }

    void reportFailure(Event event, CodedException failure) {
        onFailure.accept(event, failure);
    }

    void requireReaches(MemoryView view) {
        context.requireSame(view.allocation().context(), "the memory");
    }

    /**
     * Runs a command and waits for it. On an idle queue this thread does the work, with no event
     * and no counting, so the caller must keep its references until this returns.
     *
     * @throws CodedException if the command fails
     */
    public void run(Command command) {
        command.requireRunsOn(this);
        boolean isAlone = callers.getAndIncrement() == 0;
        try {
            if (!isBusy && (isAlone || !(isInOrder || command instanceof Marker))) {
                command.run(device);
                return;
            }
        } finally {
            if (callers.decrementAndGet() == 0 && isBusy) startWhatIsReady();
        }
        enqueue(command).await();
    }

    public Event enqueue(Command command) {
        return enqueue(command, List.of());
    }

    /** Adds a command that waits for these events, which may be of any queue of the context. */
    public Event enqueue(Command command, List<Event> waitList) {
        command.requireRunsOn(this);
        for (Event event : waitList) context.requireSame(event.context(), "an event");
        var pending = new Pending(this, command, waitList);
        var awaited = new ArrayList<>(waitList);
        synchronized (this) {
            if (isInOrder) next.add(pending);
            else addImplicitWaits(pending, awaited);
            pending.blockers += awaited.size();
            unfinished.add(pending);
            unflushed.add(pending);
            isBusy = true;
        }
        for (Event event : awaited) {
            event.when(
                    Event.Status.FINISHED,
                    _ -> {
                        if (unblock(pending)) startWhatIsReady();
                    });
        }
        return pending.event;
    }

    private void addImplicitWaits(Pending pending, List<Event> awaited) {
        if (lastBarrier != null) awaited.add(lastBarrier);
        if (!(pending.command instanceof Marker marker)) return;
        if (pending.waitList.isEmpty()) {
            for (Pending earlier : unfinished) awaited.add(earlier.event);
        }
        if (marker.isBarrier()) lastBarrier = pending.event;
    }

    /** Tells whether the command now has nothing left to wait for. */
    private synchronized boolean unblock(Pending pending) {
        if (--pending.blockers > 0) return false;
        if (!isInOrder) next.add(pending);
        return true;
    }

    /** Lets all that has been enqueued start, and whatever it waits for in other queues. */
    public void flush() {
        submit();
        startWhatIsReady();
    }

    /** Waits for all that has been enqueued. Failures are left in their events. */
    public void finish() {
        run(Marker.plain());
    }

    /** Flushes and releases. The queue lasts until its commands have finished. */
    public void close() {
        flush();
        release();
    }

    private void submit() {
        List<Pending> flushed;
        synchronized (this) {
            flushed = unflushed;
            unflushed = new ArrayList<>();
        }
        for (Pending pending : flushed) {
            pending.event.reach(Event.Status.SUBMITTED);
            for (Event dependency : pending.waitList) {
                Queue other = dependency.queue();
                if (other != null && other != this && dependency.status() == Event.Status.QUEUED)
                    other.flush();
            }
        }
        synchronized (this) {
            for (Pending pending : flushed) unblock(pending);
        }
    }

    /** Flushes, and runs on this thread what is ready and must come before the event's end. */
    void runUpTo(Event awaited) {
        submit();
        // An interrupt from before the wait is not meant for these commands.
        while (!Thread.currentThread().isInterrupted()) {
            List<Pending> batch = take(awaited);
            if (batch.isEmpty()) break;
            if (!isInOrder) startWhatIsReady();
            execute(batch);
        }
        startWhatIsReady();
    }

    private void startWhatIsReady() {
        while (true) {
            List<Pending> batch = take(null);
            if (batch.isEmpty()) return;
            Threads.POOL.execute(() -> {
                for (List<Pending> each = batch; !each.isEmpty(); each = take(null)) execute(each);
            });
        }
    }

    /**
     * The next batch, which {@link #execute} must run. It stops at {@code last}, if that is given.
     */
    private synchronized List<Pending> take(@Nullable Event last) {
        if (next.isEmpty() || batches == mostBatches) return List.of();
        if (last != null && last.status() == Event.Status.FINISHED) return List.of();
        if (callers.get() > 0 && (isInOrder || next.getFirst().command instanceof Marker))
            return List.of();
        var batch = new ArrayList<Pending>();
        if (isInOrder) {
            while (!next.isEmpty()
                    && next.getFirst().blockers == 0
                    && batch.size() < LONGEST_BATCH) {
                batch.add(next.removeFirst());
                if (batch.getLast().event == last) break;
            }
        } else if (last == null || next.getFirst().event == last) {
            batch.add(next.removeFirst());
        }
        if (batch.isEmpty()) return batch;
        batches++;
        // The device must outlive the batch, whose last command may have had the last reference.
        retain();
        return batch;
    }

    private void execute(List<Pending> batch) {
        try {
            Batch.run(device, batch);
        } finally {
            synchronized (this) {
                batches--;
                for (Pending pending : batch) unfinished.remove(pending);
                isBusy = !unfinished.isEmpty();
            }
            release();
        }
    }

    @Override
    protected void free() {}
}
