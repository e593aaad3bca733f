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
    private static final int LEAST_CREDIT = 8;

    /** The excess pays for a launch that the system has interrupted. */
    private static final int MOST_CREDIT = 32;

    private int credit;

    boolean isQuick() {
        return credit >= LEAST_CREDIT;
    }

    /** A quick launch earns one, and a slow one costs as much as it was slow. */
    void record(long nanos) {
        long change = nanos < QUICK_NANOS ? 1 : -nanos / QUICK_NANOS;
        credit = Math.clamp(credit + change, 0, MOST_CREDIT);
    }
}
