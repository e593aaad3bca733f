package dev.quern.runtime.core;

import dev.quern.runtime.spi.Cancellation;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.Work;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * Runs commands that are ready, in order. Neighbours that need nothing of the host go to the device
 * together.
 */
final class Batch implements Work.Progress {
    private final OpenDevice device;
    private final Cancellation cancellation;

    /** The commands that have become {@link #steps}, and how many of those have finished. */
    private final List<Pending> joined = new ArrayList<>();

    private final List<Work> steps = new ArrayList<>();
    private int finished;

    private Batch(OpenDevice device, Cancellation cancellation) {
        this.device = device;
        this.cancellation = cancellation;
    }

    /** Finishes every one of the commands, whatever goes wrong. */
    static void run(OpenDevice device, List<Pending> commands) {
        Watchdog.Watch watch = device.watchdog().watch(LaunchOptions.NO_TIMEOUT);
        try {
            var batch = new Batch(device, watch.cancellation());
            for (Pending pending : commands) batch.add(pending);
            batch.submit();
        } finally {
            device.watchdog().finish(watch);
        }
    }

    private void add(Pending pending) {
        Throwable failure = null;
        try {
            pending.requireMayStart();
            Work step = pending.command.asStep(device, cancellation);
            if (step != null) {
                joined.add(pending);
                steps.add(step);
                return;
            }
            submit();
            pending.requireMayStart();
            pending.event.start();
            pending.command.run(device);
        } catch (RuntimeException | Error e) {
            submit();
            CodedException inherited = pending.inheritedFailure();
            failure = inherited != null ? inherited : e;
        }
        pending.finish(failure);
    }

    private void submit() {
        if (steps.isEmpty()) return;
        // A batch is of one queue, whose commands are all of this kind if one is.
        boolean guardsExit = joined.getFirst().command instanceof Cancellable;
        if (guardsExit) ExitGuard.enter();
        try {
            device.backend().run(steps, this);
        } catch (RuntimeException | Error e) {
            while (finished < joined.size()) joined.get(finished++).finish(e);
        } finally {
            if (guardsExit) ExitGuard.leave();
        }
        joined.clear();
        steps.clear();
        finished = 0;
    }

    @Override
    public boolean needsEarlier(int step) {
        return joined.get(step).awaitsItsBatch();
    }

    @Override
    public @Nullable RuntimeException refusal(int step) {
        return joined.get(step).refusal();
    }

    @Override
    public void started(int step) {
        joined.get(step).startAsStep();
    }

    @Override
    public boolean wantsTimes(int step) {
        return joined.get(step).event.isTimed();
    }

    @Override
    public void timed(int step, long start, long end) {
        joined.get(step).event.setDeviceTimes(start, end);
    }

    @Override
    public void finished(int step, @Nullable RuntimeException failure) {
        Pending pending = joined.get(step);
        finished = step + 1;
        // A step that shared a submission with a cancelled one may have run, and fails with it.
        RuntimeException reason = pending.inheritedFailure();
        if (reason == null) reason = failure;
        pending.finish(reason != null ? reason : pending.command.stoppedBy(cancellation));
    }
}
