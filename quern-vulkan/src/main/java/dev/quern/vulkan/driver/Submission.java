package dev.quern.vulkan.driver;

/** Commands that a queue has been given. Closing it lets their memory be used again. */
public final class Submission implements AutoCloseable {
    /** A stretch of time, in the terms of {@link System#nanoTime}. */
    public record Span(long start, long end) {
        public long nanos() {
            return end - start;
        }
    }

    private final GpuQueue queue;
    private final Commands commands;
    private final long start;
    private long end;
    private boolean isAwaited;

    Submission(GpuQueue queue, Commands commands, long start) {
        this.queue = queue;
        this.commands = commands;
        this.start = start;
    }

    /** Waits until the commands have run. */
    public void await() {
        isAwaited = true;
        end = commands.await();
    }

    /** After the wait: from the submission until the host saw its end. */
    public Span whole() {
        return new Span(start, end);
    }

    /**
     * After the wait: the time between two {@linkplain Commands#timestamp timestamps}, or {@link
     * #whole} if the queue has none. The device's clock is set against the host's by taking the
     * last timestamp for the end of the wait.
     */
    public Span between(int first, int second) {
        Timestamps times = commands.timestamps();
        if (!times.areKept()) return whole();
        return new Span(
                end - Math.min(times.nanosToLast(first), end - start),
                end - Math.min(times.nanosToLast(second), end - start));
    }

    @Override
    public void close() {
        try {
            if (!isAwaited) await();
        } finally {
            commands.release();
            queue.giveBack(commands);
        }
    }
}
