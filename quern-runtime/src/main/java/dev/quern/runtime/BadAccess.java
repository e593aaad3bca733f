package dev.quern.runtime;

/**
 * A memory access that a kernel was not allowed to make.
 *
 * @param name the argument's or variable's name; empty if the pointer led to neither
 * @param targetSize the size in bytes of the argument or variable, or 0
 * @param offset where the access starts, in bytes from the start of the target; {@code
 *     Long.MAX_VALUE} if that is 2^47 or more either way
 * @param size how many bytes it touches
 */
public record BadAccess(
        Target target,
        String name,
        long targetSize,
        long offset,
        long size,
        boolean isWrite,
        WorkItem workItem) {

    /** What the pointer led to. */
    public enum Target {
        /** A kernel argument: a buffer, local memory or a struct. */
        ARGUMENT,
        /** A private, local or program-scope variable. */
        VARIABLE,
        /** Nothing, as the pointer was null. A name, if any, is that of the null argument. */
        NULL,
        /** Nothing, as the pointer was uninitialised or made from an arbitrary integer. */
        UNKNOWN
    }
}
