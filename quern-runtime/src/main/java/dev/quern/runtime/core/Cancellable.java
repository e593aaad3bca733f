package dev.quern.runtime.core;

import dev.quern.runtime.events.Activity;
import dev.quern.runtime.spi.Cancellation;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.Interruptible;
import dev.quern.runtime.spi.Work;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * A command whose enqueuer goes on with other work, and may call it off. Unless it is sure to end
 * within microseconds, it is left to another thread or to one that waits for it.
 */
public final class Cancellable extends Command {
    private final Command command;
    private final Interruptible work = new Interruptible();

    /** Set if the command has become a step of a batch. */
    private volatile @Nullable Cancellation ofStep;

    public Cancellable(Command command) {
        this.command = command;
    }

    /** Keeps the command from starting, or stops it if it is a launch. It then fails. */
    public void cancel() {
        work.interrupt();
        Cancellation step = ofStep;
        if (step != null) step.cancel();
    }

    @Override
    List<Counted> uses() {
        return command.uses();
    }

    @Override
    List<Touch> touches() {
        return command.touches();
    }

    @Override
    void requireRunsOn(Queue queue) {
        command.requireRunsOn(queue);
        if (command.isConfined()) {
            throw new CodedException(
                    ErrorCode.INVALID_VALUE,
                    "a queued command may run on another thread, so it cannot use a confined segment;"
                            + " use Arena.ofShared() or Arena.ofAuto()");
        }
    }

    /** An interrupt of the enqueuer is not meant for the command. */
    @Override
    boolean isBrief(OpenDevice device) {
        return !Thread.currentThread().isInterrupted() && command.isInstant(device);
    }

    @Override
    long afterCompiling(long nanos) {
        return command.afterCompiling(nanos);
    }

    @Override
    @Nullable CodedException refusal() {
        return work.isInterrupted() ? cancelled() : null;
    }

    /** Only a GPU gains by steps. Elsewhere {@link #run} can stop a launch sooner. */
    @Override
    @Nullable Work asStep(OpenDevice device, Cancellation batch) {
        if (device.backend().usesHostMemory()) return null;
        Cancellation step = batch.forOneStep();
        ofStep = step;
        return command.asStep(device, step);
    }

    @Override
    @Nullable CodedException stoppedBy(Cancellation batch) {
        boolean mayBeCutShort = command instanceof KernelLaunch && work.isInterrupted();
        return mayBeCutShort ? cancelled() : command.stoppedBy(batch);
    }

    @Override
    @Nullable Activity beginActivity() {
        return command.beginActivity();
    }

    @Override
    void run(OpenDevice device) {
        // Nobody need wait for the command, so the JVM may exit while a driver works on it.
        boolean usesDriver = !device.backend().usesHostMemory();
        if (usesDriver) ExitGuard.enter();
        try {
            work.run(() -> command.run(device));
        } catch (CodedException e) {
            throw e.code() == ErrorCode.INTERRUPTED && work.isInterrupted() ? cancelled() : e;
        } finally {
            if (usesDriver) ExitGuard.leave();
        }
    }

    private static CodedException cancelled() {
        return new CodedException(ErrorCode.CANCELLED, "a command of the queue was cancelled");
    }
}
