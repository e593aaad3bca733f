package dev.quern.runtime.spi;

import org.jspecify.annotations.Nullable;

/** Tells a launch to stop. A device polls it, or has it set a flag that machine code polls. */
public final class Cancellation {
    private volatile boolean cancelled;
    private @Nullable Runnable callback;

    public boolean isCancelled() {
        return cancelled;
    }

    /**
     * Runs a quick action on cancellation: from another thread, or now if it has happened. The
     * action is not run once it is replaced, by null for instance, or once the launch has returned.
     */
    public synchronized void onCancel(@Nullable Runnable action) {
        callback = action;
        if (cancelled && action != null) action.run();
    }

    public synchronized void cancel() {
        if (cancelled) return;
        cancelled = true;
        if (callback != null) callback.run();
    }
}
