package dev.quern.runtime.core;

import java.util.List;

/** A command that runs a short action on the host, in its turn. */
public final class HostTask extends Command {
    private final List<MemoryView> views;
    private final Runnable action;

    /** {@code views} is the memory that the action, or the host after it, may change. */
    public HostTask(List<MemoryView> views, Runnable action) {
        this.views = List.copyOf(views);
        this.action = action;
    }

    @Override
    List<Counted> uses() {
        return List.of();
    }

    @Override
    List<Touch> touches() {
        return views.stream().map(view -> new Touch(view, true)).toList();
    }

    @Override
    void requireRunsOn(Queue queue) {
        for (MemoryView view : views) queue.requireReaches(view);
    }

    @Override
    boolean isBrief(OpenDevice device) {
        return true;
    }

    @Override
    void run(OpenDevice device) {
        action.run();
    }
}
