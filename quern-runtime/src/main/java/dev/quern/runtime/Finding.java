package dev.quern.runtime;

import dev.quern.runtime.spi.Bug;

import org.jspecify.annotations.Nullable;

/**
 * A bug that the {@code debug} device saw in a launch. All its occurrences are one finding, which
 * describes the first.
 *
 * @param kind what sort of bug it is
 * @param name the argument or variable concerned, or empty; for an uninitialised value, the
 *     variable that was never set
 * @param message what happened, in words
 * @param site where it happened
 * @param other the earlier access of a race, or the other party to a divergent barrier or copy
 * @param count how many times it happened
 * @see Kernel#withBugChecks
 */
public record Finding(
        Kind kind, String name, String message, Site site, @Nullable Site other, long count) {
    /** The sorts of bug. */
    public enum Kind {
        /** Two work-items access the same bytes in no defined order, and one of them writes. */
        DATA_RACE,
        /**
         * An access outside its buffer, variable, array or vector, or by a null or wild pointer.
         */
        OUT_OF_BOUNDS,
        /** An address is not a multiple of its type's alignment. */
        MISALIGNED,
        /** A value that was never set decides a branch, is an address, or reaches global memory. */
        UNINITIALIZED,
        /** Not all the work-items of a group reach the same barrier. */
        DIVERGENT_BARRIER,
        /** A write to constant memory, or to a read-only mapped file. */
        CONSTANT_WRITE,
        /** An image call does not fit the image's format or size, or its sampler. */
        IMAGE_MISUSE,
        /** An asynchronous copy is not made alike by its whole group, or is never waited for. */
        ASYNC_COPY_MISUSE
    }

    /**
     * What one work-item did at one place.
     *
     * @param location the place in the source, if the program has locations
     * @param workItem who was there
     */
    public record Site(@Nullable Location location, WorkItem workItem) {}

    /** The message, with the count if the bug happened more than once. */
    public String summary() {
        return Bug.text(null, message, count);
    }

    @Override
    public String toString() {
        return Bug.text(site.location(), message, count);
    }
}
