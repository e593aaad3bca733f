package dev.quern.runtime.core;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/**
 * Queues of a context that do not overtake each other's put-off commands.
 *
 * <p>Some programs write memory in one queue and use it in the next with no event between. That is
 * a race, which they nearly always win where commands start at once, and would always lose here. So
 * a command follows one that the same thread has left ready in another queue of the device, if
 * their order matters.
 */
public final class QueueGroup {
    /** The wait has an end, since the earlier command may be waiting for the later one's write. */
    private static final long LONGEST_WAIT_SECONDS = 1;

    private final List<Member> members = new CopyOnWriteArrayList<>();

    public Member add(Queue queue) {
        var member = new Member(queue);
        members.add(member);
        return member;
    }

    public void remove(Member member) {
        members.remove(member);
    }

    /** One queue of the group. */
    public final class Member {
        private final Queue queue;

        /** Only that thread's own write matters to it, so this needs no lock. */
        private @Nullable Thread lastEnqueuer;

        private Member(Queue queue) {
            this.queue = queue;
        }

        /** The wait list with which this thread is to enqueue a command. No failure is added. */
        public List<Event> waitListOf(Command command, List<Event> given) {
            Thread thread = Thread.currentThread();
            if (lastEnqueuer != thread) lastEnqueuer = thread;
            if (members.size() == 1) return given;
            List<Event> waitList = given;
            for (Member other : members) {
                if (other == this
                        || other.lastEnqueuer != thread
                        || other.queue.device() != queue.device()) continue;
                for (Event earlier : other.queue.readyClashingWith(command)) {
                    if (given.contains(earlier)) continue;
                    if (waitList == given) waitList = new ArrayList<>(given);
                    waitList.add(endOf(earlier));
                    other.queue.flush();
                }
            }
            return waitList;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing in it fails.
    private static Event endOf(Event earlier) {
        Event end = Event.user(earlier.context());
        var due = new CompletableFuture<Event>();
        due.completeOnTimeout(end, LONGEST_WAIT_SECONDS, TimeUnit.SECONDS)
                .thenAccept(Event::complete);
        earlier.when(Event.Status.FINISHED, _ -> due.complete(end));
        return end;
    }
}
