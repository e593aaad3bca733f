package dev.quern.runtime.spi;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** Platform threads for work that may block. They do not keep the JVM from exiting. */
public final class SpareThreads {
    private static final Executor POOL =
            Executors.newCachedThreadPool(
                    Thread.ofPlatform()
                            .daemon()
                            .inheritInheritableThreadLocals(false)
                            .name("quern-queue-", 1)
                            .factory());

    private SpareThreads() {}

    /** Starts the work now, on a new thread if none is idle. */
    public static void execute(Runnable work) {
        POOL.execute(work);
    }
}
