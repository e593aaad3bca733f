package dev.quern.runtime.spi;

import org.jspecify.annotations.Nullable;

/**
 * A memory access that a kernel was not allowed to make.
 *
 * @param name the argument's or variable's name; empty if the pointer led to neither
 * @param offset from the start of the target; {@code Long.MAX_VALUE} if 2^47 or more either way
 * @param workItem null for a tolerated read, which a device need not trace to one
 */
public record AccessFault(
        Target target,
        String name,
        long targetSize,
        long offset,
        long size,
        boolean isWrite,
        @Nullable ItemId workItem) {
    /** What the pointer led to. */
    public enum Target {
        ARGUMENT,
        VARIABLE,
        /** A region of shared virtual memory, whose name is its address. */
        SHARED,
        NULL,
        UNKNOWN
    }
}
