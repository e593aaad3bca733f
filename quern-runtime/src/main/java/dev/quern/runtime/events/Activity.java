package dev.quern.runtime.events;

import org.jspecify.annotations.Nullable;

/** Something under way that a recording wants to hear the end of. */
public interface Activity {
    /** Ends it, on the thread that began it. */
    void finish(@Nullable Throwable failure);

    /** Does the work, and ends with it. */
    default void during(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            finish(e);
            throw e;
        }
        finish(null);
    }
}
