package dev.quern.back.simd.plan;

/**
 * Byte offsets in the memory that one thread runs its work-groups in. After these fields come the
 * allocation table, local variables, private frames, local arguments, {@link ReadRecords} and the
 * saved area.
 */
public final class WorkerBlock {
    /**
     * Not zero after a fault: 1 + the site's index, with the lane, allocation and row shifted in.
     */
    public static final long FAULT = 0;

    public static final int LANE_SHIFT = 24;
    public static final int NUMBER_SHIFT = 32;
    public static final int ROW_SHIFT = 56;

    /**
     * Stands for the lane when the fault gives lane 0's offset and all lanes were active: the first
     * lane of an empty mask.
     */
    public static final int SOME_LANE = 64;

    public static final long FAULT_OFFSET = 8;

    // The chunk's position, for faults and for functions that are not inlined. 3 x 8 bytes each.
    public static final long LOCAL_ID = 16;
    public static final long GROUP_ID = 40;
    public static final long LOCAL_SIZE = 64;
    public static final long CHUNK = 88;

    /** How often the code has recovered from a bad read. */
    public static final long RECOVERIES = 96;

    /** Code that takes over after a restart leaves out the chunks of a group before this one. */
    public static final long FIRST_CHUNK = 104;

    /** Room for an offset of each lane. */
    public static final long LANE_OFFSETS = 128;

    /** Room for the largest value of each lane. */
    public static final long LANE_VALUES = LANE_OFFSETS + 8 * Variant.MOST_LANES;

    /** An entry for each allocation number, for pointers whose origin is not known. */
    public static final long TABLE = LANE_VALUES + 128 * Variant.MOST_LANES;

    // Within an entry. A size is 0 where that kind of access is not allowed.
    public static final long BASE = 0;
    public static final long READ_SIZE = 8;
    public static final long WRITE_SIZE = 16;
    public static final long PRIVATE_SIZE = 24;
    public static final long ENTRY_SIZE = 32;

    /** The granule of every private variable whose address escapes. */
    public static final int COMMON_GRANULE = 4;

    private WorkerBlock() {}
}
