package dev.quern.runtime;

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

    /** Starts the work, which holds these claims. */
    static Compilation start(Runnable work, List<Claim> claims) {
        var compilation = new Compilation();
        claims.forEach(Claim::hold);
        ExitGuard.enter();
        try {
            LargeStack.threads("quern-compiler").start(() -> compilation.run(work, claims));
        } catch (OutOfMemoryError e) {
            compilation.finish(claims);
            throw e;
        }
        return compilation;
    }

    private void run(Runnable work, List<Claim> claims) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            failure = e;
        } finally {
            finish(claims);
        }
    }

    private void finish(List<Claim> claims) {
        try {
            claims.forEach(Claim::release);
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
