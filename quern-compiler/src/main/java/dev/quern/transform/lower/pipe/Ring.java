package dev.quern.transform.lower.pipe;

/**
 * The header of a pipe's ring buffer, between launches. The packets follow it.
 *
 * @param head the number of the oldest packet, below the capacity
 * @param tail the number of the next packet to be written; numbers past the capacity wrap round
 */
public record Ring(int head, int tail, int capacity) {
    /** The room for the header, which keeps the packets aligned for any built-in type. */
    public static final int HEADER_BYTES = 128;

    /** The most packets. An index may reach twice this, and must fit an int. */
    public static final int MAX_CAPACITY = 1 << 30;

    /** The header that a launch has left, whose head may have wrapped around. */
    public static Ring of(int[] words, int capacity) {
        int count = Math.clamp((long) words[1] - words[0], 0, capacity);
        int head = Math.floorMod(words[0], capacity);
        return new Ring(head, head + count, capacity);
    }

    /** The header as kernels see it. */
    public int[] words() {
        return new int[] {head, tail, capacity};
    }

    public int count() {
        return tail - head;
    }
}
