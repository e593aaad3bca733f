package dev.quern.runtime.core;

import java.util.List;

/** A launch whose memory the host looks at just before and just after it. */
public final class Inspected extends Command {
    /** Is called in the launch's turn, each time that it has one. */
    public interface Inspector {
        /** Must run {@code launch} once, and let its failure through. */
        void around(LaunchState state, Runnable launch);
    }

    private final KernelLaunch launch;
    private final Inspector inspector;
    private volatile long startedAt;
    private volatile long finishedAt;

    public Inspected(KernelLaunch launch, Inspector inspector) {
        this.launch = launch;
        this.inspector = inspector;
    }

    @Override
    List<Counted> uses() {
        return launch.uses();
    }

    @Override
    List<Touch> touches() {
        return launch.touches();
    }

    @Override
    void requireRunsOn(Queue queue) {
        launch.requireRunsOn(queue);
    }

    @Override
    boolean isBrief(OpenDevice device) {
        return launch.isBrief(device);
    }

    @Override
    long afterCompiling(long nanos) {
        return startedAt - nanos > 0 ? startedAt : nanos;
    }

    /** The inspector's time is not the kernel's. */
    @Override
    void report(Observer observer, Queue queue, long start, long end, boolean hasFailed) {
        launch.report(observer, queue, startedAt, finishedAt, hasFailed);
    }

    @Override
    void run(OpenDevice device) {
        KernelLaunch fresh = launch.again();
        inspector.around(
                fresh.state(),
                () -> {
                    long start = System.nanoTime();
                    try {
                        fresh.run(device);
                    } finally {
                        finishedAt = System.nanoTime();
                        startedAt = fresh.afterCompiling(start);
                    }
                });
    }
}
