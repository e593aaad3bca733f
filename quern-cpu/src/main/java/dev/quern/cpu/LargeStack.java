package dev.quern.cpu;

import dev.quern.runtime.spi.Cancellation;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Native code that runs out of stack takes the process down, and the caller's stack may be small.
 */
final class LargeStack implements AutoCloseable {
    /** Only the pages that are touched take memory. */
    static final long SIZE = 512L << 20;

    /** What native code may take of a stack that is not ours. */
    static final long HARMLESS = 256 << 10;

    private final ExecutorService threads =
            Executors.newCachedThreadPool(
                    Thread.ofPlatform().daemon().name("quern-cpu").stackSize(SIZE).factory());

    /**
     * Runs a launch on another thread, and waits for its end. The wait hides an interrupt from the
     * runtime, and so passes it on itself.
     */
    void run(Runnable launch, Cancellation cancellation) {
        Future<?> outcome = threads.submit(launch);
        boolean isInterrupted = false;
        while (!outcome.isDone()) {
            try {
                outcome.get();
            } catch (InterruptedException _) {
                isInterrupted = true;
                cancellation.cancel();
            } catch (ExecutionException _) {
                // It is thrown below.
            }
        }
        if (isInterrupted) Thread.currentThread().interrupt();
        if (outcome.state() != Future.State.FAILED) return;
        if (outcome.exceptionNow() instanceof Error error) throw error;
        throw (RuntimeException) outcome.exceptionNow();
    }

    @Override
    public void close() {
        threads.shutdown();
    }
}
