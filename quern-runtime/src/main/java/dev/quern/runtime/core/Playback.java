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
    /** A command, with the event that keeps its times if there is an observer. */
    private record Joined(Command command, @Nullable Event clock) {}

    private final Recording recording;
    private final List<Command> commands;
    private final Queue playedOn;
    private final @Nullable Observer observer;
    private final List<Work> steps = new ArrayList<>();

    /** The commands that have become {@link #steps}. */
    private final List<Joined> joined = new ArrayList<>();

    private @Nullable RuntimeException failure;

    Playback(Recording recording, List<Command> commands, Queue playedOn) {
        this.playedOn = playedOn;
        observer = playedOn.context().observer();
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
                    if (step != null) {
                        steps.add(step);
                        joined.add(new Joined(command, newClock()));
                    }
                    if (step == null || steps.size() == Backlog.LONGEST_BATCH) submit(device);
                    if (step == null) runAlone(command, device);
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
        try {
            device.backend().run(batch, this);
        } finally {
            joined.clear();
        }
    }

    private @Nullable Event newClock() {
        return observer == null
                ? null
                : new Event(playedOn.context(), playedOn, Event.Status.SUBMITTED, true);
    }

    private void runAlone(Command command, OpenDevice device) {
        Event clock = newClock();
        if (clock != null) clock.start();
        boolean hasFailed = true;
        try {
            command.run(device);
            hasFailed = false;
        } finally {
            ended(command, clock, hasFailed);
        }
    }

    private void ended(Command command, @Nullable Event clock, boolean hasFailed) {
        if (clock != null && observer != null) clock.report(observer, playedOn, command, hasFailed);
    }

    @Override
    public void started(int step) {
        Event clock = joined.get(step).clock();
        if (clock != null) clock.start();
    }

    @Override
    public boolean wantsTimes(int step) {
        return observer != null;
    }

    @Override
    public void timed(int step, long start, long end) {
        Event clock = joined.get(step).clock();
        if (clock != null) clock.setDeviceTimes(start, end);
    }

    @Override
    public void finished(int step, @Nullable RuntimeException problem) {
        ended(joined.get(step).command(), joined.get(step).clock(), problem != null);
        fail(problem);
    }

    private void fail(@Nullable RuntimeException problem) {
        if (failure == null) failure = problem;
    }
}
