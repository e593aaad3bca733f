package dev.quern.runtime.core;

import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.KernelFault;
import dev.quern.runtime.spi.Launch;

import org.jspecify.annotations.Nullable;

/** One launch's waits for its compiler and for its device, which a timeout or an interrupt ends. */
final class LaunchWaits implements Launch.Compiler {
    private static final String WHILE_COMPILING = " while it was still compiling";

    private final DeviceKernel kernel;
    private final LaunchArguments arguments;
    private final long timeoutNanos;
    private @Nullable CompileLimit limit;
    private Watchdog.@Nullable Watch watch;
    private boolean isCompiling;
    private volatile @Nullable Long compiledAt;

    LaunchWaits(DeviceKernel kernel, LaunchArguments arguments, long timeoutNanos) {
        this.kernel = kernel;
        this.arguments = arguments;
        this.timeoutNanos = timeoutNanos;
    }

    @Override
    public void compile(Runnable work) {
        compile("code", work);
    }

    /** The same, with the name that a recording gives the work. */
    void compile(String stage, Runnable work) {
        if (limit == null) limit = new CompileLimit(timeoutNanos);
        if (watch != null) watch.pause();
        isCompiling = true;
        try {
            if (Thread.currentThread().isInterrupted()) throw new InterruptedException();
            // An earlier caller may have left this very work under way.
            for (boolean isOurs = false; !isOurs; ) {
                DeviceKernel.Turn turn = kernel.compile(stage, work, arguments.uses());
                if (!limit.await(turn.compilation()))
                    throw timedOut(limit.nanos(), WHILE_COMPILING);
                isOurs = turn.isNew();
                if (isOurs) turn.compilation().rethrow();
            }
            isCompiling = false;
        } catch (InterruptedException _) {
            throw interrupted(WHILE_COMPILING);
        } finally {
            compiledAt = System.nanoTime();
            if (watch != null) watch.resume();
        }
    }

    /** See {@link Command#afterCompiling}. */
    long afterCompiling(long nanos) {
        Long end = compiledAt;
        return end != null && end - nanos > 0 ? end : nanos;
    }

    /** Whether it was a compilation, or the wait for one, that ended the launch. */
    boolean gaveUpOnCompiler() {
        return isCompiling;
    }

    /** Starts the clock, which stops while the launch waits for its compiler. */
    Watchdog.Watch startWatch() {
        watch = kernel.device().watchdog().watch(timeoutNanos);
        return watch;
    }

    KernelFault timedOut() {
        return timedOut(timeoutNanos, "");
    }

    private KernelFault timedOut(long nanos, String when) {
        return stopped(ErrorCode.TIMEOUT, "timed out after " + nanos / 1e9 + " s" + when);
    }

    /** Leaves the interrupt status set. */
    KernelFault interrupted(String when) {
        Thread.currentThread().interrupt();
        return stopped(ErrorCode.INTERRUPTED, "stopped because its thread was interrupted" + when);
    }

    private KernelFault stopped(ErrorCode code, String problem) {
        return new KernelFault(code, kernel.info().name(), null, problem);
    }
}
