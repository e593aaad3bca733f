package dev.quern.runtime.core;

import java.util.List;

/**
 * A command that only waits: for its wait list, or if that is empty for all earlier commands of its
 * queue. Later commands wait for a barrier, even in an out-of-order queue.
 */
public final class Marker extends Command {
    private final boolean isBarrier;

    private Marker(boolean isBarrier) {
        this.isBarrier = isBarrier;
    }

    public static Marker plain() {
        return new Marker(false);
    }

    public static Marker barrier() {
        return new Marker(true);
    }

    boolean isBarrier() {
        return isBarrier;
    }

    @Override
    List<Counted> uses() {
        return List.of();
    }

    @Override
    void requireRunsOn(Queue queue) {}

    @Override
    boolean isBrief(OpenDevice device) {
        return true;
    }

    @Override
    void run(OpenDevice device) {}
}
