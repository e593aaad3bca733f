package dev.quern.runtime.core;

import dev.quern.runtime.events.Activities;
import dev.quern.runtime.events.Activity;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** A command from its enqueueing to its end. It holds what the command uses. */
final class Pending {
    final Command command;
    final Event event;
    final List<Event> waitList;
    private final Queue queue;
    private final List<Counted> held;
    private @Nullable Activity activity;

    /** How many events it has yet to wait for. Its queue guards this. */
    int blockers;

    Pending(Queue queue, Event event, Command command, List<Event> waitList) {
        this.queue = queue;
        this.event = event;
        this.command = command;
        this.waitList = List.copyOf(waitList);
        held = command.uses();
        Counted.retainAll(held);
    }

    /** Whether an event of the wait list is unfinished: one earlier in the same batch. */
    boolean awaitsItsBatch() {
        for (int i = 0; i < waitList.size(); i++) {
            if (!waitList.get(i).isFinished()) return true;
        }
        return false;
    }

    /** Why the command must not start, as far as is known yet; or null. */
    @Nullable CodedException refusal() {
        CodedException inherited = inheritedFailure();
        return inherited != null ? inherited : command.refusal();
    }

    void requireMayStart() {
        CodedException refusal = refusal();
        if (refusal != null) throw refusal;
    }

    /** What the command gets from an event of its wait list that has failed; or null. */
    @Nullable CodedException inheritedFailure() {
        for (int i = 0; i < waitList.size(); i++) {
            CodedException failure = waitList.get(i).failure();
            if (failure == null) continue;
            // Keeping only the first failure stops a long chain from nesting them.
            if (failure.code() == ErrorCode.DEPENDENCY_FAILED) return failure;
            return new CodedException(
                    ErrorCode.DEPENDENCY_FAILED,
                    "an event that the command waited for has failed: " + failure.getMessage(),
                    failure);
        }
        return null;
    }

    void startAsStep() {
        event.start();
        if (activity == null && Activities.mayBeWanted()) activity = command.beginActivity();
    }

    /** Releases first, so that whoever has waited for the event finds the memory free. */
    void finish(@Nullable Throwable failure) {
        if (activity != null) activity.finish(failure);
        Throwable first = failure;
        for (int i = 0; i < held.size(); i++) {
            try {
                held.get(i).release();
            } catch (RuntimeException e) {
                if (first == null) first = e;
            }
        }
        queue.end(event, command, first);
    }
}
