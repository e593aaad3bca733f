package dev.quern.cpu;

import dev.quern.runtime.spi.Partition;
import dev.quern.support.LargeStack;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

/**
 * The threads that help a caller with its launch. The caller starts at once, and waits only for the
 * helpers that joined before the work ran out, so a tiny launch never waits for one to wake.
 */
final class Workers implements Partition {
    /** How long a helper looks for the next launch before it sleeps. */
    private static final long SPIN_NANOS = 200_000;

    /** Work that any number of its participants finish, including just the first. */
    interface Task {
        void run(int participant, Scratch scratch);
    }

    /** A task on offer. */
    private static final class Offer {
        static final int CLOSED = 1 << 30;

        /** Null once it is done, so that sleeping helpers do not keep its memory reachable. */
        @Nullable Task task;

        final int participants;
        final Thread caller = Thread.currentThread();

        /** How many helpers are at work, plus CLOSED once no more may join. */
        final AtomicInteger state = new AtomicInteger();

        Offer(Task task, int participants) {
            this.task = task;
            this.participants = participants;
        }
    }

    private final int count;
    private final List<Thread> helpers = new ArrayList<>();
    private final AtomicReference<@Nullable Offer> current = new AtomicReference<>();
    private @Nullable Desk spare;
    private final AtomicInteger sleepers = new AtomicInteger();
    private volatile boolean closed;
    private @Nullable Affinity affinity;

    Workers(int count) {
        this.count = count;
    }

    /** The number of threads, the caller included. */
    int count() {
        return count;
    }

    /**
     * Runs a task to its end. While the helpers serve another caller, this one works alone.
     *
     * @param scratch the caller's, who is participant 0
     */
    void run(Task task, int participants, Scratch scratch) {
        var offer = new Offer(task, participants);
        boolean shared = participants > 1 && current.compareAndSet(null, offer);
        try {
            if (shared) wake(participants - 1);
            task.run(0, scratch);
        } finally {
            if (shared) finish(offer);
        }
    }

    /** Only the caller whose offer is current comes here. */
    private void wake(int wanted) {
        if (helpers.isEmpty()) {
            affinity = Affinity.of(count);
            JitPriority.lower();
        }
        while (helpers.size() < wanted) {
            int participant = helpers.size() + 1;
            helpers.add(
                    LargeStack.threads("quern-cpu-" + participant)
                            // One of the caller's could keep an unclosed device reachable.
                            .inheritInheritableThreadLocals(false)
                            .start(() -> help(participant)));
        }
        if (affinity != null) affinity.keepHelpersAway();
        for (int i = 0; i < wanted && sleepers.get() > 0; i++) LockSupport.unpark(helpers.get(i));
    }

    private void finish(Offer offer) {
        offer.state.addAndGet(Offer.CLOSED);
        long since = System.nanoTime();
        while (offer.state.get() != Offer.CLOSED) {
            if (System.nanoTime() - since < SPIN_NANOS) Thread.onSpinWait();
            else LockSupport.park();
        }
        offer.task = null;
        current.set(null);
    }

    private void help(int participant) {
        if (affinity != null) affinity.enrol();
        var scratch = new Scratch();
        Offer last = null;
        long since = System.nanoTime();
        while (!closed) {
            Offer offer = current.get();
            if (offer == null || offer == last) {
                if (System.nanoTime() - since < SPIN_NANOS) Thread.onSpinWait();
                else sleepWhile(offer);
                continue;
            }
            last = offer;
            if (participant < offer.participants) join(offer, participant, scratch);
            since = System.nanoTime();
        }
        scratch.free();
    }

    /** A caller makes its offer before it counts sleepers, so one of the two sees the other. */
    private void sleepWhile(@Nullable Offer offer) {
        sleepers.incrementAndGet();
        if (current.get() == offer) LockSupport.park();
        sleepers.decrementAndGet();
    }

    private static void join(Offer offer, int participant, Scratch scratch) {
        int before = offer.state.getAndIncrement();
        try {
            if (before < Offer.CLOSED) Objects.requireNonNull(offer.task).run(participant, scratch);
        } finally {
            if (offer.state.decrementAndGet() == Offer.CLOSED) LockSupport.unpark(offer.caller);
        }
    }

    synchronized Desk borrow() {
        Desk desk = spare;
        if (desk == null) return new Desk();
        spare = desk.next;
        return desk;
    }

    synchronized void giveBack(Desk desk) {
        desk.next = spare;
        spare = desk;
        if (closed) borrow().free();
    }

    @Override
    public synchronized void close() {
        closed = true;
        helpers.forEach(LockSupport::unpark);
        while (spare != null) borrow().free();
    }
}
