package dev.quern.back.simd.plan;

/**
 * Byte offsets in the memory that describes a launch to all of its workers. Fields take 8 bytes.
 */
public final class LaunchBlock {
    /** Not zero once the workers are to stop. The only field that changes during a launch. */
    public static final long STOP = 0;

    // Each of these has a field for each dimension.
    public static final long GLOBAL_SIZE = 8;
    public static final long GROUP_SIZE = 32;
    public static final long GROUP_COUNT = 56;
    public static final long GLOBAL_OFFSET = 80;

    /** Where in a worker's block the chunks keep values across barriers. */
    public static final long SAVED_AREA = 104;

    /** The slots of arguments and variables start here. */
    public static final long SLOTS = 128;

    // Within a slot. A number or a vector just starts at 0.
    /** The tagged pointer. */
    public static final long POINTER = 0;

    /** The address; for local memory, the offset in a worker's block. */
    public static final long BASE = 8;

    public static final long SIZE = 16;

    /** An image's fields, 4 bytes each, or a struct's bytes. */
    public static final long CONTENT = 24;

    private LaunchBlock() {}
}
