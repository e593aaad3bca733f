package dev.quern.runtime;

import dev.quern.abi.ImageDescriptor;
import dev.quern.runtime.core.Rect;

/**
 * A box of texels in one mip level of an image. An array's layers are its last axis: y for a 1D
 * array and z for a 2D array.
 */
public record Region(int x, int y, int z, int width, int height, int depth, int level) {
    /** Refuses a negative number with an {@link ArgumentException}. */
    public Region {
        if ((x | y | z | width | height | depth | level) < 0) {
            throw new ArgumentException("a region's corner, size and level cannot be negative");
        }
    }

    /** A run of texels in the first row and the first mip level. */
    public static Region of(int x, int width) {
        return of(x, 0, width, 1);
    }

    /** A rectangle in the first slice and the first mip level. */
    public static Region of(int x, int y, int width, int height) {
        return of(x, y, 0, width, height, 1);
    }

    /** A box in the first mip level. */
    public static Region of(int x, int y, int z, int width, int height, int depth) {
        return new Region(x, y, z, width, height, depth, 0);
    }

    /** The same box in another mip level. */
    public Region atLevel(int newLevel) {
        return new Region(x, y, z, width, height, depth, newLevel);
    }

    long texels() {
        return (long) width * height * depth;
    }

    void requireInside(ImageDescriptor image) {
        if (level >= image.mipLevels()
                || width > image.extent(0, level) - x
                || height > image.extent(1, level) - y
                || depth > image.extent(2, level) - z) {
            throw new ArgumentException("the region " + this + " does not fit a " + image);
        }
    }

    /** Its bytes among an image's texels. */
    Rect in(ImageDescriptor image) {
        return Rect.ofTexels(image, level, new long[] {x, y, z}, new long[] {width, height, depth});
    }

    @Override
    public String toString() {
        return "%sx%sx%s at (%s, %s, %s) of level %s"
                .formatted(width, height, depth, x, y, z, level);
    }
}
