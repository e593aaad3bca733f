package dev.quern.cpu;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * Native code that runs out of stack takes the process down, and the caller's stack may be small.
 */
final class LargeStack {
    /** Only the pages that are touched take memory. */
    static final long SIZE = 512L << 20;

    /** What native code may take of a stack that is not ours. */
    static final long HARMLESS = 256 << 10;

    private LargeStack() {}

    /**
     * Runs an action on a thread of its own. Native code cannot be abandoned, so an interruption
     * waits too.
     */
    static <T> T call(Supplier<T> action) {
        try {
            return CompletableFuture.supplyAsync(
                            action,
                            task ->
                                    Thread.ofPlatform()
                                            .daemon()
                                            .name("quern-cpu")
                                            .stackSize(SIZE)
                                            .start(task))
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof RuntimeException failure) throw failure;
            if (e.getCause() instanceof Error failure) throw failure;
            throw e;
        }
    }
}
