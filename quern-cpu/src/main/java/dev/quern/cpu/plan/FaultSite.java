package dev.quern.cpu.plan;

import dev.quern.ir.Location;

import org.jspecify.annotations.Nullable;

/**
 * A place in the code that can end a launch.
 *
 * @param size the bytes that an access touches
 * @param stride the distance between lanes' offsets, where they are linear, or between those of a
 *     loop's trips, where one check stands for all
 */
public record FaultSite(Kind kind, @Nullable Location location, int size, long stride) {
    /** What goes wrong. */
    public enum Kind {
        READ,
        WRITE,
        MISALIGNED,
        UNREACHABLE,
        DIVERGENT_BARRIER,
        STOPPED
    }

    public FaultSite(Kind kind, @Nullable Location location) {
        this(kind, location, 0, 0);
    }
}
