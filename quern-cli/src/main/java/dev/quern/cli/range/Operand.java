package dev.quern.cli.range;

import java.util.List;

/**
 * An argument that has a size.
 *
 * @param extent the elements along each axis, the fastest first
 * @param elementSize what one element adds to an index: its bytes in a buffer, and otherwise 1
 */
public record Operand(String name, Kind kind, List<Long> extent, long elementSize) {
    public enum Kind {
        BUFFER,
        IMAGE,
        /** The end of a pipe that is read. Its extent is the packets in it. */
        SOURCE_PIPE,
        SINK_PIPE
    }

    long elements() {
        return product(extent);
    }

    /** The bytes of a buffer. */
    long size() {
        return elements() * elementSize;
    }

    static long product(List<Long> sizes) {
        long product = 1;
        for (long size : sizes) product *= size;
        return product;
    }
}
