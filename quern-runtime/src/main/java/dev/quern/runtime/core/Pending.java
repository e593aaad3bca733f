package dev.quern.runtime.core;

import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** A command from its enqueueing to its end. It holds what the command uses, and the queue. */
final class Pending {
    final Command command;
    final Event event;
    final List<Event> waitList;
    private final Queue queue;
    private final List<Counted> held;

    /**
     * How many things it has yet to wait for: each unfinished event, and its flush. Its queue
     * guards this.
     */
    int blockers = 1;

    Pending(Queue queue, Command command, List<Event> waitList) {
        this.queue = queue;
        this.command = command;
        this.waitList = List.copyOf(waitList);
        event = new Event(queue.context(), queue);
        held = new ArrayList<>(command.uses());
        held.add(queue);
        Counted.retainAll(held);
    }

    /** Throws if an event of the wait list has failed. All of them have finished. */
    void requireDependencies() {
        for (Event dependency : waitList) {
            CodedException failure = dependency.failure();
            if (failure == null) continue;
            // Keeping only the first failure stops a long chain from nesting them.
            if (failure.code() == ErrorCode.DEPENDENCY_FAILED) throw failure;
            throw new CodedException(
                    ErrorCode.DEPENDENCY_FAILED,
                    "an event that the command waited for has failed: " + failure.getMessage(),
                    failure);
        }
    }

    /** Releases first, so that whoever has waited for the event finds the memory free. */
    void finish(@Nullable Throwable failure) {
        Throwable first = failure;
        for (Counted each : held) {
            try {
                each.release();
            } catch (RuntimeException e) {
                if (first == null) first = e;
            }
        }
        CodedException reason = first == null ? null : coded(first);
        try {
            if (reason != null) queue.reportFailure(event, reason);
        } finally {
            event.finish(reason);
        }
    }

    private static CodedException coded(Throwable failure) {
        return failure instanceof CodedException coded
                ? coded
                : new CodedException(failure.toString(), failure);
    }
}
