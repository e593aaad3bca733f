package dev.quern.runtime.core;

import dev.quern.runtime.spi.Cancellation;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Cancels the launches that run past their time or whose thread is interrupted. A thread in machine
 * code can notice neither, so another thread looks for it. That thread polls, so that a launch
 * never has to wake it, and ends when the device has been idle for a while.
 */
final class Watchdog {
    private static final long POLL_NANOS = 10_000_000;
    private static final int IDLE_POLLS = 100;

    /** A launch in progress. */
    static final class Watch {
        private final Thread thread = Thread.currentThread();
        private final Cancellation cancellation;
        private final long timeoutNanos;
        private long start;
        private long pauseStart;
        private boolean isPaused;

        private Watch(long timeoutNanos) {
            this.timeoutNanos = timeoutNanos;
            boolean hasTimeout = timeoutNanos != LaunchOptions.NO_TIMEOUT;
            // Reading the clock is a good part of an empty launch.
            if (hasTimeout) start = System.nanoTime();
            cancellation = hasTimeout ? new Cancellation(this::nanosLeft) : new Cancellation();
        }

        Cancellation cancellation() {
            return cancellation;
        }

        private synchronized long nanosLeft() {
            return timeoutNanos - (System.nanoTime() - start);
        }

        /** Stops the clock until {@link #resume}. */
        synchronized void pause() {
            pauseStart = System.nanoTime();
            isPaused = true;
        }

        synchronized void resume() {
            start += System.nanoTime() - pauseStart;
            isPaused = false;
        }

        private synchronized void cancelIfDue() {
            if (isPaused || cancellation.isCancelled()) return;
            if (cancellation.nanosLeft() < 0) cancellation.timeOut();
            else if (thread.isInterrupted()) cancellation.cancel();
        }
    }

    private final List<Watch> watches = new ArrayList<>();
    private @Nullable Thread poller;
    private int idlePolls;

    /** Watches the calling thread until {@link #finish}. */
    synchronized Watch watch(long timeoutNanos) {
        if (poller == null) {
            poller = Thread.ofPlatform().name("quern-watchdog").daemon().start(this::poll);
        }
        var watch = new Watch(timeoutNanos);
        watches.add(watch);
        idlePolls = 0;
        return watch;
    }

    /** Ends a watch. Its launch is not cancelled after this. */
    synchronized void finish(Watch watch) {
        watches.remove(watch);
    }

    /** Lets the thread end now. */
    synchronized void stop() {
        idlePolls = IDLE_POLLS;
        LockSupport.unpark(poller);
    }

    private void poll() {
        do {
            LockSupport.parkNanos(POLL_NANOS);
        } while (cancelWhatIsDue());
    }

    /** Tells whether to go on polling. */
    private synchronized boolean cancelWhatIsDue() {
        for (Watch watch : watches) watch.cancelIfDue();
        if (!watches.isEmpty() || ++idlePolls < IDLE_POLLS) return true;
        poller = null;
        return false;
    }
}
