package dev.quern.runtime;

import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.NdRange;

import org.jspecify.annotations.Nullable;

/**
 * The work-items of a launch, in one to three dimensions. Ranges are immutable.
 *
 * <pre>{@code
 * Range.of(1920, 1080).withLocal(16, 16).withOffset(0, 8)
 * }</pre>
 *
 * <p>The local size need not divide the global size: the last group in a dimension is then smaller.
 * Without a local size, the kernel's {@code reqd_work_group_size} applies, or the device chooses.
 */
public final class Range {
    private final NdRange range;

    private Range(NdRange range) {
        this.range = range;
    }

    /** A range with these global sizes. If one is 0, a launch does nothing. */
    public static Range of(long... global) {
        try {
            return new Range(NdRange.of(global));
        } catch (CodedException e) {
            throw Reports.of(e);
        }
    }

    /** This range with a work-group size, one number for each dimension. */
    public Range withLocal(long... sizes) {
        try {
            return new Range(range.withLocal(sizes));
        } catch (CodedException e) {
            throw Reports.of(e);
        }
    }

    /** This range with global ids that start at these numbers, one for each dimension. */
    public Range withOffset(long... offsets) {
        try {
            return new Range(range.withOffset(offsets));
        } catch (CodedException e) {
            throw Reports.of(e);
        }
    }

    /** How many dimensions the range has: 1, 2 or 3. */
    public int dimensions() {
        return range.dimensions();
    }

    /** The global size in a dimension; 1 past the last. */
    public long global(int dimension) {
        return range.global(dimension);
    }

    /** Whether a local size was given. */
    public boolean hasLocal() {
        return range.hasLocal();
    }

    /** The local size in a dimension; 1 past the last, or if there is no local size. */
    public long local(int dimension) {
        return range.local(dimension);
    }

    /** The first global id in a dimension. */
    public long offset(int dimension) {
        return range.offset(dimension);
    }

    /** The number of work-groups in a dimension, a smaller last one included. */
    public long groups(int dimension) {
        return range.groups(dimension);
    }

    /** The number of work-items in all. */
    public long size() {
        return range.size();
    }

    NdRange core() {
        return range;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Range that && range.equals(that.range);
    }

    @Override
    public int hashCode() {
        return range.hashCode();
    }

    @Override
    public String toString() {
        return range.toString();
    }
}
