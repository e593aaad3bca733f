package dev.quern.runtime.spi;

import org.jspecify.annotations.Nullable;

import java.util.function.LongSupplier;

/** Tells a launch to stop. A device polls it, or has it set a flag that machine code polls. */
public final class Cancellation {
    private final @Nullable LongSupplier nanosLeft;
    private final @Nullable Cancellation parent;
    private volatile boolean cancelled;
    private volatile boolean timedOut;
    private @Nullable Runnable callback;

    /** For a launch with no timeout. */
    public Cancellation() {
        this(null, null);
    }

    public Cancellation(LongSupplier nanosLeft) {
        this(nanosLeft, null);
    }

    private Cancellation(@Nullable LongSupplier nanosLeft, @Nullable Cancellation parent) {
        this.nanosLeft = nanosLeft;
        this.parent = parent;
    }

    /** One for a single step of a batch. A device that polls it sees this one's too. */
    public Cancellation forOneStep() {
        return new Cancellation(null, this);
    }

    /** The time until the launch's timeout, for a device that must keep that time itself. */
    public long nanosLeft() {
        return nanosLeft == null ? Long.MAX_VALUE : nanosLeft.getAsLong();
    }

    /** Whether it was the timeout that cancelled the launch. */
    public boolean hasTimedOut() {
        return timedOut;
    }

    public boolean isCancelled() {
        return cancelled || (parent != null && parent.isCancelled());
    }

    /**
     * Runs a quick action on cancellation: from another thread, or now if it has happened. The
     * action is not run once it is replaced, by null for instance, or once the launch has returned.
     */
    public synchronized void onCancel(@Nullable Runnable action) {
        callback = action;
        if (cancelled && action != null) action.run();
    }

    /** Cancels because the time is up. */
    public synchronized void timeOut() {
        if (!cancelled) timedOut = true;
        cancel();
    }

    public synchronized void cancel() {
        if (cancelled) return;
        cancelled = true;
        if (callback != null) callback.run();
    }
}
