package dev.quern.runtime;

/**
 * The argument for a {@code local} pointer: memory that each work-group gets its own copy of.
 *
 * @param size in bytes
 */
public record Local(long size) {
    /** Refuses a size below 1 with an {@link ArgumentException}. */
    public Local {
        if (size <= 0) throw new ArgumentException("local memory needs at least 1 byte: " + size);
    }

    /** This many bytes for each work-group. */
    public static Local bytes(long size) {
        return new Local(size);
    }
}
