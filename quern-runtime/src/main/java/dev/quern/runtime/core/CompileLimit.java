package dev.quern.runtime.core;

import java.time.Duration;

/**
 * How long one call waits for its compilations together: as long as its timeout. But a timeout that
 * suits a quick kernel must leave time for an ordinary compilation, even in a cold JVM on a busy
 * machine. So the wait also lasts a second, and until the process has had a second of processor
 * time.
 */
final class CompileLimit {
    private static final long LEAST_NANOS = 1_000_000_000;

    /** A process that waits for a GPU gets no processor time. */
    private static final long LONGEST_GRACE_NANOS = 10 * LEAST_NANOS;

    private static final long POLL_NANOS = 20_000_000;

    private final long nanos;
    private long waited;
    private long worked;

    CompileLimit(long timeoutNanos) {
        nanos = Math.max(timeoutNanos, LEAST_NANOS);
    }

    long nanos() {
        return nanos;
    }

    /** Tells whether the compilation has ended in time. */
    boolean await(Compilation compilation) throws InterruptedException {
        boolean hasGrace = nanos < LONGEST_GRACE_NANOS;
        // Asking for the processor time is slow at first, so a quick compilation goes uncounted.
        if (awaitFor(compilation, hasGrace ? POLL_NANOS : nanos - waited)) return true;
        if (!hasGrace) return false;
        long before = processorNanos();
        while (waited < nanos || (worked < LEAST_NANOS && waited < LONGEST_GRACE_NANOS)) {
            boolean isFinished = awaitFor(compilation, POLL_NANOS);
            long now = processorNanos();
            worked += now - before;
            before = now;
            if (isFinished) return true;
        }
        return false;
    }

    private boolean awaitFor(Compilation compilation, long most) throws InterruptedException {
        long start = System.nanoTime();
        boolean isFinished = compilation.await(most);
        waited += System.nanoTime() - start;
        return isFinished;
    }

    private static long processorNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toNanos();
    }
}
