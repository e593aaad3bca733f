package dev.quern.back.simd.plan;

import dev.quern.ir.Location;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * A place in the code that can end a launch.
 *
 * @param size the bytes that an access touches
 * @param stride the distance between lanes' offsets, where they are linear
 * @param parts where each element comes from, if the access was combined from several
 */
public record FaultSite(
        Kind kind, @Nullable Location location, int size, long stride, List<Part> parts) {
    /**
     * One element of a combined access.
     *
     * @param row its row in the chunk, less that of the first element
     */
    public record Part(@Nullable Location location, int row) {}

    /** What goes wrong. */
    public enum Kind {
        READ,
        /** A bad read that stops code for {@link BadReads#RESTART} without failing its launch. */
        RESTARTABLE_READ,
        /** A bad read past {@link ReadRecords#MOST_RECOVERIES}. */
        RUNAWAY_READ,
        WRITE,
        MISALIGNED,
        UNREACHABLE,
        DIVERGENT_BARRIER,
        STOPPED
    }

    public FaultSite(Kind kind, @Nullable Location location) {
        this(kind, location, 0, 0, List.of());
    }
}
