package dev.quern.back.simd.plan;

/**
 * Where a worker notes the reads that it has recovered from. Each place in the source has a record
 * of its first. They lie just before the saved area, the first one last.
 */
public final class ReadRecords {
    /** One more than the allocation's number; 0 until there is a bad read. */
    public static final long NUMBER = 0;

    public static final long OFFSET = 8;
    public static final long SIZE = 16;

    /**
     * One call of the code may recover this often. A search for a value that is not zero would
     * otherwise never end once it has left its buffer.
     */
    public static final long MOST_RECOVERIES = 1L << 27;

    private ReadRecords() {}

    /** The distance from the saved area's start to a record. */
    public static long place(int index) {
        return -SIZE * (index + 1);
    }
}
