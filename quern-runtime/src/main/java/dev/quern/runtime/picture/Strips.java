package dev.quern.runtime.picture;

import java.lang.foreign.MemorySegment;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A picture's rows, cut into strips that stay in a core's cache while they are converted. */
public record Strips(int width, int height, int threads) {
    private static final int PIXELS = 64 << 10;

    /** A thread is worth waking for about this many strips. */
    private static final int LEAST_SHARE = 4;

    /** Moves the texels of {@code count} rows, from row {@code y} on. Any thread may call it. */
    public interface Rows {
        void move(int y, int count, MemorySegment texels);
    }

    /** Work on one strip, which says whether its thread is to go on. */
    interface Step<T> {
        boolean take(int y, int count, T scratch);
    }

    /**
     * Whether a step succeeds on every strip.
     *
     * @param scratch makes each thread's room for a number of pixels
     */
    <T> boolean all(IntFunction<T> scratch, Step<T> step) {
        int rows = Math.clamp(PIXELS / width, 1, height);
        int shares = Math.clamp(height / rows / LEAST_SHARE, 1, threads);
        int each = Math.ceilDiv(height, shares);
        return IntStream.range(0, shares)
                .parallel()
                .allMatch(share -> {
                    T own = scratch.apply(rows * width);
                    int end = Math.min(height, (share + 1) * each);
                    for (int y = share * each; y < end; y += rows) {
                        if (!step.take(y, Math.min(rows, end - y), own)) return false;
                    }
                    return true;
                });
    }
}
