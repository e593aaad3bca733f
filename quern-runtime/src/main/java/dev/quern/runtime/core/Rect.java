package dev.quern.runtime.core;

import dev.quern.abi.ImageDescriptor;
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

    /**
     * A box of texels in one mip level, among an image's bytes. Layers are an array's last axis.
     */
    public static Rect ofTexels(ImageDescriptor image, int level, long[] corner, long[] size) {
        long texel = image.format().texelSize();
        long rowPitch = image.rowPitch(level);
        long slicePitch = rowPitch * image.extent(1, level);
        long offset =
                image.levelOffset(level)
                        + corner[2] * slicePitch
                        + corner[1] * rowPitch
                        + corner[0] * texel;
        return new Rect(offset, size[0] * texel, size[1], size[2], rowPitch, slicePitch);
    }

    /** The same rectangle, this many bytes further on. */
    public Rect movedBy(long distance) {
        return new Rect(offset + distance, width, height, depth, rowPitch, slicePitch);
    }

    /** A rectangle of this shape whose rows follow one another with no gaps. */
    public Rect packedAt(long start) {
        return new Rect(start, width, height, depth, width, width * height);
    }

    /** The distance from its first byte to the end of its last. */
    public long span() {
        return bytes() == 0 ? 0 : rowStart(height * depth - 1) + width;
    }

    long bytes() {
        return width * height * depth;
    }

    boolean hasGaps() {
        return span() != bytes();
    }

    /** Whether the two share a byte. The rows of each ascend, so one walk over both tells. */
    public boolean overlaps(Rect other) {
        if (offset + span() <= other.offset || other.offset + other.span() <= offset) return false;
        long row = 0;
        long otherRow = 0;
        while (row < height * depth && otherRow < other.height * other.depth) {
            long start = offset + rowStart(row);
            long otherStart = other.offset + other.rowStart(otherRow);
            if (start + width <= otherStart) row++;
            else if (otherStart + other.width <= start) otherRow++;
            else return true;
        }
        return false;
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
        if (!hasGaps() && !other.hasGaps()) return List.of(new Work.Run(from, to, bytes()));
        var runs = new ArrayList<Work.Run>();
        for (long row = 0; row < height * depth; row++) {
            runs.add(new Work.Run(from + rowStart(row), to + other.rowStart(row), width));
        }
        return runs;
    }
}
