package dev.quern.runtime.spi;

import dev.quern.ir.Location;

import org.jspecify.annotations.Nullable;

/**
 * A bug that a device saw in a launch, described by the first of its {@code count} occurrences.
 *
 * @param name the argument or variable concerned, or empty
 * @param other the earlier access of a race, or the other party to a divergent barrier or copy
 */
public record Bug(
        Kind kind, String name, String message, Site site, @Nullable Site other, long count) {
    /** The sorts of bug. */
    public enum Kind {
        DATA_RACE,
        OUT_OF_BOUNDS,
        MISALIGNED,
        UNINITIALIZED,
        DIVERGENT_BARRIER,
        CONSTANT_WRITE,
        IMAGE_MISUSE,
        ASYNC_COPY_MISUSE
    }

    /** Where a work-item was. */
    public record Site(@Nullable Location location, ItemId workItem) {}

    /** A bug in words: its place if that is given, and its count if that is not 1. */
    public static String text(@Nullable Object location, String message, long count) {
        String summary = count == 1 ? message : message + " [" + count + " times]";
        return location == null ? summary : location + ": " + summary;
    }

    @Override
    public String toString() {
        return text(site.location(), message, count);
    }
}
