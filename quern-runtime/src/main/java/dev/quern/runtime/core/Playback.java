package dev.quern.runtime.core;

import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.Work;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * One run of a {@link Recording}. As in a queue, a command's failure does not stop the rest; the
 * first is that of the whole.
 */
final class Playback extends Command implements Work.Progress {
    private final Recording recording;
    private final List<Command> commands;
    private final List<Work> steps = new ArrayList<>();
    private @Nullable RuntimeException failure;

    Playback(Recording recording, List<Command> commands) {
        this.recording = recording;
        this.commands = commands;
    }

    @Override
    List<Counted> uses() {
        return List.of(recording);
    }

    @Override
    List<Touch> touches() {
        return commands.stream().flatMap(command -> command.touches().stream()).toList();
    }

    @Override
    void requireRunsOn(Queue queue) {
        queue.context().requireSame(recording.queue().context(), "the recording");
        if (queue.device() != recording.queue().device())
            throw new CodedException(
                    ErrorCode.INVALID_DEVICE, "the recording is for another device");
    }

    @Override
    boolean isBrief(OpenDevice device) {
        for (Command command : commands) {
            if (!command.isBrief(device)) return false;
        }
        return true;
    }

    @Override
    void run(OpenDevice device) {
        Watchdog.Watch watch = device.watchdog().watch(LaunchOptions.NO_TIMEOUT);
        try {
            for (Command command : commands) {
                try {
                    Work step = command.asStep(device, watch.cancellation());
                    if (step != null) steps.add(step);
                    if (step == null || steps.size() == Backlog.LONGEST_BATCH) submit(device);
                    if (step == null) command.run(device);
                } catch (CodedException e) {
                    fail(e);
                }
            }
            submit(device);
        } finally {
            device.watchdog().finish(watch);
        }
        if (failure != null) throw failure;
        if (watch.cancellation().isCancelled())
            throw new CodedException(ErrorCode.INTERRUPTED, "the commands' thread was interrupted");
    }

    private void submit(OpenDevice device) {
        if (steps.isEmpty()) return;
        List<Work> batch = List.copyOf(steps);
        steps.clear();
        device.backend().run(batch, this);
    }

    @Override
    public void started(int step) {}

    @Override
    public void finished(int step, @Nullable RuntimeException problem) {
        fail(problem);
    }

    private void fail(@Nullable RuntimeException problem) {
        if (failure == null) failure = problem;
    }
}
