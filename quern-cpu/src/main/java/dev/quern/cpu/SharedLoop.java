package dev.quern.cpu;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** The parts of a large copy or fill, which threads take in turn. */
final class SharedLoop implements Workers.Task {
    private final long count;
    private final LongConsumer part;
    private final AtomicLong taken = new AtomicLong();
    private volatile @Nullable RuntimeException failure;

    private SharedLoop(long count, LongConsumer part) {
        this.count = count;
        this.part = part;
    }

    static void run(Workers workers, long count, LongConsumer part) {
        var loop = new SharedLoop(count, part);
        workers.run(loop, (int) Math.min(count, workers.count()), new Scratch());
        RuntimeException failure = loop.failure;
        if (failure != null) throw failure;
    }

    @Override
    public void run(int participant, Scratch scratch) {
        try {
            for (long i = taken.getAndIncrement(); i < count; i = taken.getAndIncrement())
                part.accept(i);
        } catch (RuntimeException e) {
            failure = e;
        }
    }
}
