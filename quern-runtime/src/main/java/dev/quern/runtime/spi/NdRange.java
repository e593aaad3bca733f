package dev.quern.runtime.spi;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.StringJoiner;

/**
 * The work-items of a launch, in one to three dimensions. Ranges are immutable. The local size need
 * not divide the global size: the last group in a dimension is then smaller.
 */
public final class NdRange {
    private static final long[] NONE = {};

    private final long[] global;
    private final long[] local;
    private final long[] offset;

    private NdRange(long[] global, long[] local, long[] offset) {
        this.global = global;
        this.local = local;
        this.offset = offset;
    }

    /** A range with these global sizes. If one is 0, a launch does nothing. */
    public static NdRange of(long... global) {
        if (global.length < 1 || global.length > 3) {
            throw new CodedException(
                    ErrorCode.INVALID_WORK_DIMENSION,
                    "a range has 1 to 3 dimensions, not " + global.length);
        }
        long count = 1;
        for (long size : global) {
            if (size < 0)
                throw new CodedException(
                        ErrorCode.INVALID_GLOBAL_WORK_SIZE, "negative global size " + text(global));
            if (size > Long.MAX_VALUE / count) {
                throw new CodedException(
                        ErrorCode.INVALID_GLOBAL_WORK_SIZE,
                        "global size " + text(global) + " is too large");
            }
            count *= Math.max(size, 1);
        }
        return new NdRange(global.clone(), NONE, NONE);
    }

    /** This range with a work-group size, one number for each dimension. */
    public NdRange withLocal(long... sizes) {
        requireEach("local size", sizes, 1, ErrorCode.INVALID_WORK_GROUP_SIZE);
        return new NdRange(global, sizes.clone(), offset);
    }

    /** This range with global ids that start at these numbers, one for each dimension. */
    public NdRange withOffset(long... offsets) {
        requireEach("offset", offsets, 0, ErrorCode.INVALID_GLOBAL_OFFSET);
        for (int d = 0; d < offsets.length; d++) {
            if (offsets[d] > Long.MAX_VALUE - global[d]) {
                throw new CodedException(
                        ErrorCode.INVALID_GLOBAL_OFFSET,
                        "offset " + text(offsets) + " is too large");
            }
        }
        return new NdRange(global, local, offsets.clone());
    }

    private void requireEach(String what, long[] numbers, long least, ErrorCode code) {
        if (numbers.length != global.length) {
            throw new CodedException(
                    ErrorCode.INVALID_WORK_DIMENSION,
                    "%s %s and global size %s differ in their number of dimensions"
                            .formatted(what, text(numbers), text(global)));
        }
        for (long number : numbers) {
            if (number < least) {
                throw new CodedException(code, what + " " + text(numbers) + " is below " + least);
            }
        }
    }

    /** How many dimensions the range has: 1, 2 or 3. */
    public int dimensions() {
        return global.length;
    }

    /** The global size in a dimension; 1 past the last. */
    public long global(int dimension) {
        return dimension < global.length ? global[dimension] : 1;
    }

    /** Whether a local size was given. */
    public boolean hasLocal() {
        return local.length > 0;
    }

    /** The local size in a dimension; 1 past the last, or if there is no local size. */
    public long local(int dimension) {
        return dimension < local.length ? local[dimension] : 1;
    }

    /** The first global id in a dimension. */
    public long offset(int dimension) {
        return dimension < offset.length ? offset[dimension] : 0;
    }

    /** The number of work-groups in a dimension, a smaller last one included. */
    public long groups(int dimension) {
        return Math.ceilDiv(global(dimension), local(dimension));
    }

    /** The number of work-items in all. */
    public long size() {
        return global(0) * global(1) * global(2);
    }

    /** Sizes as in {@code 16x16}. */
    public static String text(long... numbers) {
        var text = new StringJoiner("x");
        for (long number : numbers) text.add(Long.toString(number));
        return text.toString();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (other == this) return true;
        return other instanceof NdRange range
                && Arrays.equals(global, range.global)
                && Arrays.equals(local, range.local)
                && Arrays.equals(offset, range.offset);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(new long[][] {global, local, offset});
    }

    @Override
    public String toString() {
        return text(global)
                + (hasLocal() ? " in groups of " + text(local) : "")
                + (offset.length > 0 ? " from " + Arrays.toString(offset) : "");
    }
}
