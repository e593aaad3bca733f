package dev.quern.back.simd.plan;

import dev.quern.ir.AtomicOp;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * The facts about a launch that machine code is specialised on.
 *
 * @param lanes how many work-items run as one vector
 * @param rows how many such vectors, neighbours in dimension 1, run together as one chunk; or
 *     {@link #ANY_ROWS} until the compiler has chosen
 * @param fullRows whether every chunk has all its rows, however many up to {@link #mostRows}
 * @param laneDimension the dimension that lanes run along. Outside the kernel's own code, it has
 *     changed places with dimension 0
 * @param rowDimension the same for rows and dimension 1. It is 2 only if lanes run along 0
 * @param groupSize the three sizes of every group, or empty if they are read at run time
 * @param fullChunks whether every chunk has a work-item in each lane
 * @param inTurns whether lanes run one by one wherever they might wait for each other
 * @param hasOffset whether the range may have a global offset, or be wider than {@link
 *     #LARGEST_PLAIN_RANGE}
 * @param smallBuffers whether every buffer is below 2 GiB
 * @param distinctBuffers whether no two arguments overlap
 * @param outgrowsCache whether the launch is likely to touch more memory than the caches hold
 * @param arguments what is known of each argument
 */
public record Variant(
        int lanes,
        int rows,
        boolean fullRows,
        int dimensions,
        int laneDimension,
        int rowDimension,
        Grouping grouping,
        List<Integer> groupSize,
        boolean fullChunks,
        boolean inTurns,
        boolean hasOffset,
        boolean smallBuffers,
        boolean distinctBuffers,
        boolean outgrowsCache,
        List<Fact> arguments) {
    public static final int MOST_LANES = 64;
    public static final int MOST_ROWS = 8;
    public static final int ANY_ROWS = 0;
    public static final long LARGEST_PLAIN_RANGE = Integer.MAX_VALUE;

    // A record's own equals and hashCode take milliseconds to link, and a first launch needs them.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Variant that
                && lanes == that.lanes
                && rows == that.rows
                && fullRows == that.fullRows
                && dimensions == that.dimensions
                && laneDimension == that.laneDimension
                && rowDimension == that.rowDimension
                && grouping == that.grouping
                && groupSize.equals(that.groupSize)
                && fullChunks == that.fullChunks
                && inTurns == that.inTurns
                && hasOffset == that.hasOffset
                && smallBuffers == that.smallBuffers
                && distinctBuffers == that.distinctBuffers
                && outgrowsCache == that.outgrowsCache
                && arguments.equals(that.arguments);
    }

    @Override
    public int hashCode() {
        return 31 * groupSize.hashCode() + lanes;
    }

    /** What is known of one argument. */
    public sealed interface Fact {
        Fact NONE = new Unknown();
    }

    /** Nothing is known. */
    public record Unknown() implements Fact {}

    /** An integer that the lane count divides, so that a bound on an id falls between chunks. */
    public record Aligned() implements Fact {}

    /** A scalar or a sampler with these bits. */
    public record Exactly(long bits) implements Fact {}

    /** A local argument of this many bytes. */
    public record Room(long size) implements Fact {}

    /** The {@link dev.quern.eval.RegionTable} of a kernel that uses shared virtual memory. */
    public record Regions() implements Fact {}

    /** A buffer to which every write is a bad access. */
    public record ReadOnly() implements Fact {}

    /** An image with this channel order and type. */
    public record Format(int order, int type) implements Fact {}

    /**
     * A buffer that is only updated, by this atomic operation, and that each thread has a copy of.
     */
    public record Counters(AtomicOp operation, int elementSize) implements Fact {}

    /** How many work-items the chunks of one innermost loop cover; 0 if that is not known. */
    public int rowLength() {
        if (groupSize.isEmpty()) return 0;
        return grouping == Grouping.LINEAR ? groupItems() : groupSize.get(0);
    }

    /** How many work-items a group has, if its size is known. */
    public int groupItems() {
        return groupSize.get(0) * groupSize.get(1) * groupSize.get(2);
    }

    /** Whether every row is known to be a single chunk. */
    public boolean hasShortRows() {
        return !groupSize.isEmpty() && rowLength() <= lanes;
    }

    /** Whether every group is known to be a single chunk, whose lanes need no barrier. */
    public boolean hasOneChunk() {
        return hasShortRows() && rowLength() == groupItems();
    }

    /** The device's number for a dimension of the kernel's, and the other way round. */
    public int turned(int dimension) {
        return turned(dimension, laneDimension, rowDimension);
    }

    public static int turned(int dimension, int laneDimension, int rowDimension) {
        if (rowDimension == 2 && dimension > 0) return 3 - dimension;
        return dimension == 0 ? laneDimension : dimension == laneDimension ? 0 : dimension;
    }

    /** The most rows that a chunk can have. */
    public int mostRows() {
        return groupSize.isEmpty()
                ? MOST_ROWS
                : Math.min(MOST_ROWS, Integer.lowestOneBit(groupSize.get(1)));
    }

    /** The same with a lane count that divides this one's, which keeps every fact true. */
    public Variant withChunk(int fewerLanes, int chosenRows) {
        return new Variant(
                fewerLanes,
                chosenRows,
                fullRows,
                dimensions,
                laneDimension,
                rowDimension,
                grouping,
                groupSize,
                fullChunks,
                inTurns,
                hasOffset,
                smallBuffers,
                distinctBuffers,
                outgrowsCache,
                arguments);
    }
}
