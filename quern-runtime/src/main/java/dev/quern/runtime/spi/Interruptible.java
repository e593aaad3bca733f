package dev.quern.runtime.spi;

import org.jspecify.annotations.Nullable;

/** Lets one thread interrupt another during a piece of work, and never before or after it. */
public final class Interruptible {
    private @Nullable Thread runner;
    private boolean isInterrupted;

    /** Runs the work, with the thread's interrupt status set from {@link #interrupt} on. */
    public void run(Runnable work) {
        begin();
        try {
            work.run();
        } finally {
            end();
        }
    }

    private synchronized void begin() {
        runner = Thread.currentThread();
        if (isInterrupted) runner.interrupt();
    }

    private synchronized void end() {
        runner = null;
        if (isInterrupted) {
            var _ = Thread.interrupted();
        }
    }

    public synchronized void interrupt() {
        isInterrupted = true;
        if (runner != null) runner.interrupt();
    }

    public synchronized boolean isInterrupted() {
        return isInterrupted;
    }
}
