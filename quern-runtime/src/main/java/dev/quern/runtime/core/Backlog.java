package dev.quern.runtime.core;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The commands of a queue that have not started, and the order among them. The queue guards it. */
final class Backlog {
    /** A longer batch saves no more time, and a GPU needs memory for each step. */
    static final int LONGEST_BATCH = 256;

    /** Keeps an enqueue's cost from growing with the backlog of another queue. */
    private static final int MOST_COMPARED = 32;

    private final boolean isInOrder;

    /** In order: all of them. Out of order: those that are ready. */
    private final Deque<Pending> next = new ArrayDeque<>();

    /** Out of order: the unfinished commands that no marker waits for yet. */
    private final Set<Event> unmarked = new HashSet<>();

    /** The latest marker of all earlier commands. */
    private @Nullable Event lastMarker;

    /** The latest command that all later ones follow: any in order, or else a barrier. */
    private volatile @Nullable Event fence;

    Backlog(boolean isInOrder) {
        this.isInOrder = isInOrder;
    }

    /** Whether a command other than a marker could start now. This needs no lock. */
    boolean isOpen() {
        Event last = fence;
        return last == null || last.isFinished();
    }

    /** Adds a command, and gives the events whose ends {@link #unblock} must be told of. */
    List<Event> add(Pending pending) {
        List<Event> awaited = List.of();
        if (isInOrder) {
            if (!pending.waitList.isEmpty()) {
                awaited = new ArrayList<>(pending.waitList);
                awaited.removeIf(event -> event.queue() == pending.event.queue());
            }
            fence = pending.event;
        } else {
            awaited = awaitedOutOfOrder(pending);
        }
        pending.blockers = awaited.size();
        if (isInOrder || awaited.isEmpty()) next.add(pending);
        return awaited;
    }

    private List<Event> awaitedOutOfOrder(Pending pending) {
        var awaited = new ArrayList<>(pending.waitList);
        Event barrier = fence;
        if (barrier != null && !barrier.isFinished()) awaited.add(barrier);
        if (pending.command instanceof Marker marker) {
            if (pending.waitList.isEmpty()) {
                awaited.addAll(unmarked);
                unmarked.clear();
                lastMarker = pending.event;
            }
            if (marker.isBarrier()) fence = pending.event;
        }
        unmarked.add(pending.event);
        return awaited;
    }

    /** Tells whether the command now has nothing left to wait for. */
    boolean unblock(Pending pending) {
        if (--pending.blockers > 0) return false;
        if (!isInOrder) next.add(pending);
        return true;
    }

    /** The command that would start next, if it is ready. */
    @Nullable Pending ready() {
        Pending first = next.peekFirst();
        return first != null && first.blockers == 0 ? first : null;
    }

    /**
     * Those of the first few ready commands that clash with some memory. In order, the last of them
     * stands for all.
     */
    List<Event> readyClashingWith(List<Touch> touches) {
        var events = new ArrayList<Event>();
        int seen = 0;
        for (Pending pending : next) {
            if (pending.blockers > 0 || seen++ == MOST_COMPARED) break;
            if (!Touch.clash(touches, pending.command.touches())) continue;
            if (isInOrder) events.clear();
            events.add(pending.event);
        }
        return events;
    }

    /** Removes a batch of ready commands. With {@code last}, only those that it must follow. */
    List<Pending> take(@Nullable Event last) {
        if (!isInOrder) {
            boolean isWanted = last == null || last == lastMarker || last == next.getFirst().event;
            return isWanted ? List.of(next.removeFirst()) : List.of();
        }
        var batch = new ArrayList<Pending>();
        while (ready() != null && batch.size() < LONGEST_BATCH) {
            Pending pending = next.removeFirst();
            batch.add(pending);
            if (pending.event == last) break;
        }
        return batch;
    }

    void finished(List<Pending> batch) {
        if (!isInOrder) unmarked.remove(batch.getFirst().event);
    }
}
