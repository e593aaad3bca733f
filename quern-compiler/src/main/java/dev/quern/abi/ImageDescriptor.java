package dev.quern.abi;

/**
 * An image's shape, format and size. A size that the shape lacks is 1.
 *
 * <p>In memory, texels follow one another with no gaps: row by row, then slice by slice or layer by
 * layer, then mip level by mip level. Each level halves the sizes of the one before, rounding down
 * to no less than 1, and keeps all its layers.
 *
 * @param rowLength the texels from one row to the next. It is the width, unless a 2D image with one
 *     level lies over a buffer that has gaps
 */
public record ImageDescriptor(
        ImageShape shape,
        ImageFormat format,
        int width,
        int height,
        int depth,
        int layers,
        int mipLevels,
        int rowLength) {

    /** The most bytes of an image in the Java API, where they must fit an array. */
    public static final long MAX_BYTES = Integer.MAX_VALUE;

    /** The most texels of any image, so that each one's index fits an {@code int}. */
    private static final long MAX_TEXELS = Integer.MAX_VALUE;

    /** The most texels along an axis: a float coordinate can still name each one's centre. */
    public static final int MAX_SIZE = 1 << 22;

    /** The most texels of a buffer image, which is never sampled. */
    public static final int MAX_BUFFER_SIZE = 1 << 30;

    public ImageDescriptor {
        boolean isBuffer = shape == ImageShape.IMAGE1D_BUFFER;
        checkSize(shape, "width", width, isBuffer ? MAX_BUFFER_SIZE : MAX_SIZE);
        checkSize(shape, "height", height, shape.dimensions() >= 2 ? MAX_SIZE : 1);
        checkSize(shape, "depth", depth, shape.dimensions() == 3 ? MAX_SIZE : 1);
        checkSize(shape, "number of layers", layers, shape.isArray() ? MAX_SIZE : 1);
        int fullChain = Integer.SIZE - Integer.numberOfLeadingZeros(width | height | depth);
        checkSize(shape, "number of mip levels", mipLevels, isBuffer ? 1 : fullChain);
        if (shape.isDepth() != (format.order() == ChannelOrder.DEPTH)) {
            throw new IllegalArgumentException(
                    "an " + shape.keyword() + " cannot have the format " + format);
        }
        boolean mayHaveGaps = shape.axes() == 2 && !shape.isArray() && mipLevels == 1;
        if (mayHaveGaps ? rowLength < width : rowLength != width) {
            throw new IllegalArgumentException(
                    "this " + shape.keyword() + " cannot have rows of " + rowLength + " texels");
        }
        double texels = 0;
        for (int level = 0; level < mipLevels; level++) {
            texels += (double) at(rowLength, level) * at(height, level) * at(depth, level) * layers;
        }
        if (texels > MAX_TEXELS) {
            throw new IllegalArgumentException("an image must have fewer than 2^31 texels");
        }
    }

    /** An image with no gaps. */
    public ImageDescriptor(
            ImageShape shape,
            ImageFormat format,
            int width,
            int height,
            int depth,
            int layers,
            int mipLevels) {
        this(shape, format, width, height, depth, layers, mipLevels, width);
    }

    private static void checkSize(ImageShape shape, String what, int size, int most) {
        if (size >= 1 && size <= most) return;
        throw new IllegalArgumentException(
                "the %s of this %s must be %s, not %d"
                        .formatted(what, shape.keyword(), most == 1 ? "1" : "1 to " + most, size));
    }

    private static int at(int size, int level) {
        return Math.max(1, size >> level);
    }

    /**
     * An image with one mip level.
     *
     * @param sizes the shape's sizes, width first, and then the number of layers if it is an array
     */
    public static ImageDescriptor of(ImageShape shape, ImageFormat format, int... sizes) {
        int dimensions = shape.dimensions();
        if (sizes.length != shape.axes()) {
            throw new IllegalArgumentException(
                    "an %s has %d sizes, not %d"
                            .formatted(shape.keyword(), shape.axes(), sizes.length));
        }
        return new ImageDescriptor(
                shape,
                format,
                sizes[0],
                dimensions >= 2 ? sizes[1] : 1,
                dimensions == 3 ? sizes[2] : 1,
                shape.isArray() ? sizes[dimensions] : 1,
                1);
    }

    public ImageDescriptor withMipLevels(int levels) {
        return new ImageDescriptor(shape, format, width, height, depth, layers, levels, rowLength);
    }

    public ImageDescriptor withRowLength(int texels) {
        return new ImageDescriptor(shape, format, width, height, depth, layers, mipLevels, texels);
    }

    /** The bytes from one row of a level to the next. */
    public long rowPitch(int level) {
        return (long) at(rowLength, level) * format.texelSize();
    }

    /** The number of texels along axis 0, 1 or 2 of a level. Layers are an array's last axis. */
    public int extent(int axis, int level) {
        if (shape.isArray() && axis == shape.dimensions()) return layers;
        return at(axis == 0 ? width : axis == 1 ? height : depth, level);
    }

    /** Where a mip level starts, in bytes. */
    public long levelOffset(int level) {
        long bytes = 0;
        for (int i = 0; i < level; i++) bytes += rowPitch(i) * extent(1, i) * extent(2, i);
        return bytes;
    }

    /** The size of all levels together, in bytes. */
    public long byteSize() {
        return levelOffset(mipLevels);
    }

    public int field(ImageField field) {
        return switch (field) {
            case CHANNEL_ORDER -> format.order().code();
            case CHANNEL_TYPE -> format.type().code();
            case WIDTH -> width;
            case HEIGHT -> height;
            case DEPTH -> depth;
            case LAYERS -> layers;
            case MIP_LEVELS -> mipLevels;
            case ROW_LENGTH -> rowLength;
        };
    }

    @Override
    public String toString() {
        var text = new StringBuilder().append(width);
        for (int axis = 1; axis < shape.axes(); axis++) text.append('x').append(extent(axis, 0));
        return text + " " + format + " " + shape.keyword();
    }
}
