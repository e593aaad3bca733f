package dev.quern.runtime.core;

import dev.quern.support.LargeStack;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Compiling on a thread of its own. Neither LLVM nor a driver can be stopped, so a caller that
 * stops waiting leaves the work to finish, and what it uses stays until then.
 */
final class Compilation {
    private final CountDownLatch finished = new CountDownLatch(1);
    private volatile @Nullable Throwable failure;

    private Compilation() {}

    /** Starts the work, which holds what it uses. */
    static Compilation start(Runnable work, List<Counted> uses) {
        var compilation = new Compilation();
        Counted.retainAll(uses);
        ExitGuard.enter();
        try {
            LargeStack.threads("quern-compiler").start(() -> compilation.run(work, uses));
        } catch (OutOfMemoryError e) {
            compilation.finish(uses);
            throw e;
        }
        return compilation;
    }

    private void run(Runnable work, List<Counted> uses) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            failure = e;
        } finally {
            finish(uses);
        }
    }

    private void finish(List<Counted> uses) {
        try {
            Counted.releaseAll(uses);
        } finally {
            ExitGuard.leave();
            finished.countDown();
        }
    }

    /** Tells whether the work has ended within this time. */
    boolean await(long nanos) throws InterruptedException {
        return finished.await(nanos, TimeUnit.NANOSECONDS);
    }

    boolean isFinished() {
        return finished.getCount() == 0;
    }

    /** Throws what the finished work threw. */
    void rethrow() {
        Throwable thrown = failure;
        if (thrown instanceof RuntimeException e) throw e;
        if (thrown instanceof Error e) throw e;
    }
}
