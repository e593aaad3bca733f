package dev.quern.support;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/**
 * Threads for work that a caller's stack may be too small for. The front end recurses over syntax
 * that generated programs nest thousands deep, and native code that overflows its stack ends the
 * process.
 */
public final class LargeStack {
    /** Only the pages that are touched take memory. */
    private static final long BYTES = 512L << 20;

    private LargeStack() {}

    /** A builder of daemon threads with a large stack. */
    public static Thread.Builder.OfPlatform threads(String name) {
        return Thread.ofPlatform().daemon().name(name).stackSize(BYTES);
    }

    /** Waits for work on another thread, and throws what it threw. */
    public static <T extends @Nullable Object> T await(Future<T> work) throws InterruptedException {
        try {
            return work.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException failure) throw failure;
            if (e.getCause() instanceof Error failure) throw failure;
            throw new IllegalStateException(e);
        }
    }

    /**
     * Waits to the end even if interrupted, and throws what the work threw. An interrupt runs
     * {@code cancel}, and is set again afterwards.
     */
    public static <T extends @Nullable Object> T join(Future<T> work, Runnable cancel) {
        boolean isInterrupted = false;
        try {
            while (true) {
                try {
                    return await(work);
                } catch (InterruptedException _) {
                    isInterrupted = true;
                    cancel.run();
                }
            }
        } finally {
            if (isInterrupted) Thread.currentThread().interrupt();
        }
    }
}
