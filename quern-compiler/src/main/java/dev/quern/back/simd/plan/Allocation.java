package dev.quern.back.simd.plan;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * A buffer or variable that pointers can lead to.
 *
 * @param number the tag that pointers to it carry
 * @param size in bytes, for one work-item if private; 0 for an argument if only the launch gives it
 * @param place a variable's offset in the worker's block if local and in a chunk's frame if
 *     private; otherwise the launch block's slot for it
 * @param granule private memory interleaves the lanes in pieces of this many bytes
 */
public record Allocation(
        int number, String name, Kind kind, long size, long place, int granule, boolean readOnly) {
    /** Where an allocation lives. */
    public enum Kind {
        /** A buffer, an image, or a struct passed by value. */
        ARGUMENT,
        LOCAL_ARGUMENT,
        /** A thread's copy of a buffer: see {@link Variant.Counters}. */
        PRIVATISED,
        GLOBAL,
        LOCAL,
        PRIVATE
    }

    public boolean isArgument() {
        return kind == Kind.ARGUMENT || kind == Kind.LOCAL_ARGUMENT || kind == Kind.PRIVATISED;
    }

    /** Whether the size is known before the launch. */
    public boolean hasSize() {
        return size != 0 || !isArgument();
    }

    /** The size in the launch that this block describes. */
    public long sizeIn(MemorySegment launch) {
        return isArgument() ? launch.get(ValueLayout.JAVA_LONG, place + LaunchBlock.SIZE) : size;
    }

    public boolean isLocal() {
        return kind == Kind.LOCAL || kind == Kind.LOCAL_ARGUMENT;
    }
}
