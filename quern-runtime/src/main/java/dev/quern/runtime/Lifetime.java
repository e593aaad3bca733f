package dev.quern.runtime;

import java.util.concurrent.atomic.AtomicInteger;

/** Counts the operations that are using something, so that it is never freed under one. */
final class Lifetime {
    private static final int CLOSED = -1;

    private final String what;
    private final AtomicInteger users = new AtomicInteger();

    /** Takes the word that messages use, such as "buffer". */
    Lifetime(String what) {
        this.what = what;
    }

    /** Starts a use, which {@link #leave} must end. */
    void enter() {
        if (!tryEnter()) throw new IllegalStateException("the " + what + " is closed");
    }

    /** Starts a use, unless it is too late. */
    boolean tryEnter() {
        for (int count = users.get(); count != CLOSED; count = users.get()) {
            if (users.compareAndSet(count, count + 1)) return true;
        }
        return false;
    }

    void leave() {
        users.decrementAndGet();
    }

    /** Refuses all further use, and tells whether this call is the one that did so. */
    boolean end() {
        int count = users.compareAndExchange(0, CLOSED);
        if (count > 0) {
            throw new IllegalStateException(
                    "cannot close the " + what + " while a launch or another operation uses it");
        }
        return count == 0;
    }
}
