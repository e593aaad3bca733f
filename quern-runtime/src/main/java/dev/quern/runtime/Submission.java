package dev.quern.runtime;

import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Cancellation;
import dev.quern.runtime.spi.KernelCode;
import dev.quern.runtime.spi.Launch;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The waits of one call of {@code run} or {@code prepare}, which a timeout or an interrupt ends.
 */
final class Submission implements Launch.Compiler {
    static final long NO_TIMEOUT = Long.MAX_VALUE;

    private static final String WHILE_COMPILING = " while it was still compiling";

    private final KernelState state;
    private final Arguments held;
    private final long timeoutNanos;
    private final CompileLimit limit;
    private Watchdog.@Nullable Watch watch;

    /** Stays set if the wait for a compilation ends the call. */
    private boolean isCompiling;

    Submission(KernelState state, Arguments held, long timeoutNanos) {
        this.state = state;
        this.held = held;
        this.timeoutNanos = timeoutNanos;
        limit = new CompileLimit(timeoutNanos);
    }

    @Override
    public void compile(Runnable work) {
        if (watch != null) watch.pause();
        isCompiling = true;
        try {
            if (Thread.currentThread().isInterrupted()) throw new InterruptedException();
            // An earlier caller may have left this very work under way.
            for (boolean isOurs = false; !isOurs; ) {
                KernelState.Turn turn = state.compile(work, held.claims());
                if (!limit.await(turn.compilation()))
                    throw timedOut(limit.nanos(), WHILE_COMPILING);
                isOurs = turn.isNew();
                if (isOurs) turn.compilation().rethrow();
            }
            isCompiling = false;
        } catch (InterruptedException _) {
            throw interrupted(WHILE_COMPILING);
        } finally {
            if (watch != null) watch.resume();
        }
    }

    void prepare(KernelCode code, Range range, List<Argument> arguments) {
        try (var staging = new Staging(state.program().device(), held)) {
            if (!held.toStage().isEmpty()) {
                var _ = state.writesWholeInts(this);
            }
            code.prepare(launch(range, staging.replace(arguments), new Cancellation()));
        }
    }

    void run(KernelCode code, Range range, List<Argument> arguments) {
        if (Thread.currentThread().isInterrupted()) throw interrupted("");
        PrintfBuffer printfBuffer = state.printfBuffer();
        try {
            held.takePipes();
            KernelCode safe = holding(held.closableSegments(), code);
            if (printfBuffer == null) runStaged(safe, range, arguments);
            else printfBuffer.around(() -> runStaged(safe, range, arguments));
        } catch (InterruptedException _) {
            throw interrupted("");
        }
    }

    private static KernelCode holding(List<MemorySegment> segments, KernelCode code) {
        return segments.isEmpty()
                ? code
                : launch -> ArenaHold.during(segments, () -> code.run(launch));
    }

    private void runStaged(KernelCode code, Range range, List<Argument> arguments) {
        if (held.toStage().isEmpty()) {
            runWatched(code, range, arguments);
            return;
        }
        try (var staging = new Staging(state.program().device(), held)) {
            List<Argument> staged = staging.replace(arguments);
            staging.load(state.writesWholeInts(this));
            try {
                runWatched(code, range, staged);
            } finally {
                // Reading a device that has run nothing could still wait for its compiler.
                if (!isCompiling) staging.store();
            }
        } catch (InterruptedException _) {
            throw interrupted("");
        }
    }

    private void runWatched(KernelCode code, Range range, List<Argument> arguments) {
        Watchdog watchdog = state.program().device().watchdog();
        Watchdog.Watch started = watchdog.watch(timeoutNanos);
        watch = started;
        try {
            code.run(launch(range, arguments, started.cancellation()));
        } finally {
            watchdog.finish(started);
        }
        if (!started.cancellation().isCancelled()) return;
        throw started.hasTimedOut() ? timedOut(timeoutNanos, "") : interrupted("");
    }

    private Launch launch(Range range, List<Argument> arguments, Cancellation cancellation) {
        return new Launch(range, arguments, cancellation, timeoutNanos != NO_TIMEOUT, this);
    }

    private LaunchException timedOut(long nanos, String when) {
        return stopped(
                LaunchException.Kind.TIMEOUT, "timed out after " + nanos / 1e9 + " s" + when);
    }

    /** Leaves the interrupt status set. */
    private LaunchException interrupted(String when) {
        Thread.currentThread().interrupt();
        return stopped(
                LaunchException.Kind.INTERRUPTED,
                "stopped because its thread was interrupted" + when);
    }

    private LaunchException stopped(LaunchException.Kind kind, String problem) {
        return new LaunchException(kind, state.info().name(), null, problem, null);
    }
}
