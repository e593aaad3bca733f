package dev.quern.cpu;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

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
     * Runs an action on another thread. Native code cannot be abandoned, so an interruption waits
     * too.
     */
    <T> T call(Supplier<T> action) {
        try {
            return CompletableFuture.supplyAsync(action, threads).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof RuntimeException failure) throw failure;
            if (e.getCause() instanceof Error failure) throw failure;
            throw e;
        }
    }

    @Override
    public void close() {
        threads.shutdown();
    }
}
