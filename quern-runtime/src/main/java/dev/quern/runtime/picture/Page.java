package dev.quern.runtime.picture;

import static dev.quern.runtime.picture.Texels.ALPHA;

import dev.quern.abi.ScalarType;

import java.awt.color.ColorSpace;
import java.awt.color.ICC_ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DirectColorModel;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.util.Arrays;

/** One decoded raster, and what its bands mean. No colour model touches the samples. */
final class Page {
    /** What the first bands hold. */
    enum Colors {
        GREY(1),
        WHITE_IS_ZERO(1),
        PALETTE(1),
        RGB(3),
        CMYK(4);

        final int bands;

        Colors(int bands) {
            this.bands = bands;
        }
    }

    /** What the band after the colours holds. Any later bands are left out. */
    enum Alpha {
        NONE,
        STRAIGHT,
        PREMULTIPLIED
    }

    private static final int[][] NO_PALETTE = {};

    private final Raster raster;
    private final Orientation orientation;
    private final ScalarType type;
    private final Colors colors;
    private final Alpha alpha;
    private final int[][] palette;

    /** For each band, what stretches its samples over all the bits of the type. */
    private final double[] gains;

    /**
     * A page whose bands have these numbers of bits.
     *
     * @param palette red, green, blue and alpha for each index, as samples of {@code type}
     */
    Page(
            Raster raster,
            Orientation orientation,
            ScalarType type,
            int[] bits,
            Colors colors,
            Alpha alpha,
            int[][] palette) {
        if (raster.getNumBands() < colors.bands + (alpha == Alpha.NONE ? 0 : 1))
            throw new IllegalArgumentException("too few samples for each pixel");
        if (colors == Colors.PALETTE && palette.length == 0)
            throw new IllegalArgumentException("an empty palette");
        this.raster = raster;
        this.orientation = orientation;
        this.type = type;
        this.colors = colors;
        this.alpha = alpha;
        this.palette = palette;
        gains = new double[bits.length];
        for (int band = 0; band < bits.length; band++) {
            boolean isIndex = colors == Colors.PALETTE && band == 0;
            boolean stretches = !isIndex && (type == ScalarType.UCHAR || type == ScalarType.USHORT);
            gains[band] = stretches ? white() / ((1 << bits[band]) - 1) : 1;
        }
    }

    static Page of(BufferedImage picture, Orientation orientation) {
        ColorModel model = picture.getColorModel();
        Raster raster = picture.getRaster();
        int[] bits = model.getComponentSize();
        if (model instanceof IndexColorModel indexed && raster.getNumBands() == 1) {
            return new Page(
                    raster,
                    orientation,
                    ScalarType.UCHAR,
                    new int[] {model.getPixelSize()},
                    Colors.PALETTE,
                    Alpha.NONE,
                    paletteOf(indexed));
        }
        ColorSpace space = model.getColorSpace();
        boolean isPlain = model instanceof ComponentColorModel || model instanceof DirectColorModel;
        boolean isInks =
                space.getType() == ColorSpace.TYPE_CMYK && !(space instanceof ICC_ColorSpace);
        boolean isGrey = space.getType() == ColorSpace.TYPE_GRAY;
        if (!isPlain || !(isInks || isGrey || space.getType() == ColorSpace.TYPE_RGB))
            return of(asRgb(picture), orientation);
        Alpha alpha = model.isAlphaPremultiplied() ? Alpha.PREMULTIPLIED : Alpha.STRAIGHT;
        return new Page(
                raster,
                orientation,
                typeOf(model),
                bits,
                isInks ? Colors.CMYK : isGrey ? Colors.GREY : Colors.RGB,
                model.hasAlpha() ? alpha : Alpha.NONE,
                NO_PALETTE);
    }

    private static ScalarType typeOf(ColorModel model) {
        int bits = 0;
        for (int size : model.getComponentSize()) bits = Math.max(bits, size);
        return switch (model.getTransferType()) {
            case DataBuffer.TYPE_FLOAT -> ScalarType.FLOAT;
            case DataBuffer.TYPE_DOUBLE -> ScalarType.DOUBLE;
            case DataBuffer.TYPE_SHORT -> ScalarType.SHORT;
            default ->
                    bits > Short.SIZE
                            ? ScalarType.INT
                            : bits > Byte.SIZE ? ScalarType.USHORT : ScalarType.UCHAR;
        };
    }

    private static int[][] paletteOf(IndexColorModel model) {
        var palette = new int[model.getMapSize()][];
        for (int i = 0; i < palette.length; i++) {
            palette[i] =
                    new int[] {
                        model.getRed(i), model.getGreen(i), model.getBlue(i), model.getAlpha(i)
                    };
        }
        return palette;
    }

    /** For colours that mean nothing as red, green and blue until their model converts them. */
    private static BufferedImage asRgb(BufferedImage picture) {
        int width = picture.getWidth();
        int type =
                picture.getColorModel().hasAlpha()
                        ? BufferedImage.TYPE_INT_ARGB
                        : BufferedImage.TYPE_INT_RGB;
        var converted = new BufferedImage(width, picture.getHeight(), type);
        var row = new int[width];
        for (int y = 0; y < picture.getHeight(); y++)
            converted.setRGB(
                    0, y, width, 1, picture.getRGB(0, y, width, 1, row, 0, width), 0, width);
        return converted;
    }

    int width() {
        return orientation.isSideways() ? raster.getHeight() : raster.getWidth();
    }

    int height() {
        return orientation.isSideways() ? raster.getWidth() : raster.getHeight();
    }

    ScalarType type() {
        return type;
    }

    boolean isGrey() {
        for (int[] entry : palette) {
            if (entry[0] != entry[1] || entry[0] != entry[2]) return false;
        }
        return colors.bands == 1;
    }

    boolean hasAlpha() {
        for (int[] entry : palette) {
            if (entry[ALPHA] != white()) return true;
        }
        return alpha != Alpha.NONE;
    }

    private double white() {
        return (double) Texels.largest(type);
    }

    /** Stores the pixels upright, from texel {@code first} on. */
    void copyTo(Texels target, long first) {
        double targetWhite = target.isInteger() ? (double) Texels.largest(target.type()) : 1;
        // Samples of 8 and 16 bits lie between black and white. Wider ones are just numbers.
        boolean isShade = !type.isFloat() && type.size() <= Short.BYTES;
        double opaque = type.isFloat() ? targetWhite : Math.min(white(), targetWhite);
        double scale = isShade ? opaque / white() : 1;
        boolean hasAlpha = hasAlpha();
        int width = raster.getWidth();
        int bands = raster.getNumBands();
        var row = new double[width * bands];
        var color = new double[4];
        for (int y = 0; y < raster.getHeight(); y++) {
            raster.getPixels(raster.getMinX(), raster.getMinY() + y, width, 1, row);
            for (int x = 0; x < width; x++) {
                decode(row, x * bands, color);
                for (int c = 0; c < 4; c++) color[c] *= scale;
                if (!hasAlpha) color[ALPHA] = opaque;
                target.set(first + orientation.place(x, y, width, raster.getHeight()), color);
            }
        }
    }

    /** One pixel as red, green, blue and straight alpha, in the units of the type. */
    private void decode(double[] row, int at, double[] color) {
        double coverage = alpha == Alpha.NONE ? white() : sample(row, at, colors.bands);
        boolean divides = alpha == Alpha.PREMULTIPLIED && coverage != 0;
        double gain = divides ? white() / coverage : 1;
        color[ALPHA] = coverage;
        switch (colors) {
            case GREY -> Arrays.fill(color, 0, ALPHA, sample(row, at, 0) * gain);
            case WHITE_IS_ZERO -> {
                // The ends of a signed range change places, as those of an unsigned one do.
                double ends = type.isSigned() ? -1 : white();
                Arrays.fill(color, 0, ALPHA, ends - sample(row, at, 0) * gain);
            }
            case PALETTE -> {
                int[] entry = palette[Math.clamp((int) row[at], 0, palette.length - 1)];
                for (int c = 0; c < (alpha == Alpha.NONE ? 4 : 3); c++) color[c] = entry[c];
            }
            case RGB -> {
                for (int c = 0; c < 3; c++) color[c] = sample(row, at, c) * gain;
            }
            case CMYK -> {
                double paper = 1 - sample(row, at, 3) * gain / white();
                for (int c = 0; c < 3; c++)
                    color[c] = (white() - sample(row, at, c) * gain) * paper;
            }
        }
    }

    /** A raster knows no signed bytes and no unsigned ints. */
    private double sample(double[] row, int at, int band) {
        double value = row[at + band];
        if (type == ScalarType.CHAR) return (byte) value;
        if (type == ScalarType.UINT) return (double) Integer.toUnsignedLong((int) value);
        return value * gains[band];
    }
}
