package dev.quern.runtime.core;

import java.util.List;

/** Moves memory to the queue's device ahead of the commands that would do so. */
public final class Migration extends Command {
    private final List<MemoryView> views;
    private final boolean keepsContents;

    /** Without {@code keepsContents} nothing is copied, and the views then hold anything. */
    public Migration(List<MemoryView> views, boolean keepsContents) {
        this.views = List.copyOf(views);
        this.keepsContents = keepsContents;
    }

    @Override
    List<Counted> uses() {
        return views.stream().<Counted>map(MemoryView::allocation).toList();
    }

    @Override
    void requireRunsOn(Queue queue) {
        for (MemoryView view : views) queue.requireReaches(view);
    }

    @Override
    void report(Observer observer, Queue queue, long start, long end, boolean hasFailed) {
        long bytes = keepsContents ? views.stream().mapToLong(MemoryView::size).sum() : 0;
        observer.ran(queue, new Observer.Moved("migrate", bytes), start, end, hasFailed);
    }

    @Override
    void run(OpenDevice device) {
        for (MemoryView view : views)
            view.acquire(device, keepsContents ? Replicas.Use.READ : Replicas.Use.REPLACE);
    }
}
