package dev.quern.runtime.core;

import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.Work;

import java.util.ArrayList;
import java.util.List;

/**
 * Rows of bytes in a buffer or in host memory: {@code depth} slices of {@code height} rows of
 * {@code width} bytes. The pitches are the distances from one row, and one slice, to the next.
 */
public record Rect(
        long offset, long width, long height, long depth, long rowPitch, long slicePitch) {
    public Rect {
        boolean isSound;
        try {
            isSound =
                    (width | height | depth | rowPitch | slicePitch) >= 0
                            && rowPitch >= width
                            && slicePitch >= Math.multiplyExact(rowPitch, height)
                            && Math.multiplyExact(slicePitch, depth) >= 0;
        } catch (ArithmeticException _) {
            isSound = false;
        }
        if (!isSound) {
            throw new CodedException(
                    ErrorCode.INVALID_VALUE,
                    "%sx%sx%s bytes do not fit pitches of %s and %s"
                            .formatted(width, height, depth, rowPitch, slicePitch));
        }
    }

    /** Consecutive bytes. */
    public static Rect of(long offset, long size) {
        return new Rect(offset, size, 1, 1, size, size);
    }

    /** A rectangle of this shape whose rows follow one another with no gaps. */
    public Rect packedAt(long start) {
        return new Rect(start, width, height, depth, width, width * height);
    }

    /** The distance from its first byte to the end of its last. */
    long span() {
        return bytes() == 0 ? 0 : rowStart(height * depth - 1) + width;
    }

    long bytes() {
        return width * height * depth;
    }

    private long rowStart(long row) {
        return row / height * slicePitch + row % height * rowPitch;
    }

    void requireShapeOf(Rect other) {
        if (width == other.width && height == other.height && depth == other.depth) return;
        throw new CodedException(ErrorCode.INVALID_VALUE, "the two rectangles differ in shape");
    }

    /** The runs that pair its bytes with another's, when the two start at these offsets. */
    List<Work.Run> runsTo(Rect other, long from, long to) {
        if (bytes() == 0) return List.of();
        if (span() == bytes() && other.span() == bytes())
            return List.of(new Work.Run(from, to, bytes()));
        var runs = new ArrayList<Work.Run>();
        for (long row = 0; row < height * depth; row++) {
            runs.add(new Work.Run(from + rowStart(row), to + other.rowStart(row), width));
        }
        return runs;
    }
}
