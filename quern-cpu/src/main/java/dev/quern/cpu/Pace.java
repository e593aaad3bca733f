package dev.quern.cpu;

/**
 * Learns whether launches of one kind end before another thread could be of use, where loops keep
 * {@link Steps} from telling. It is only a guess, so threads may race for it.
 */
final class Pace {
    static final long QUICK_NANOS = 5_000;

    /** No launch of more work-items is quick, so none is timed. */
    static final long MOST_ITEMS = 1 << 16;

    /** A wrong guess leaves threads idle for a part of a launch, so it must be rare. */
    private static final int STREAK = 8;

    private int streak;

    boolean isQuick() {
        return streak >= STREAK;
    }

    void record(long nanos) {
        streak = nanos < QUICK_NANOS ? Math.min(streak + 1, STREAK) : 0;
    }
}
