package dev.quern.runtime;

import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageFormat;

import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Converts between pictures and texels. Values keep their place between black and white: no gamma
 * curve is applied, so a grey of 128 is 128 in every channel. Alpha is never premultiplied.
 */
public final class Pictures {
    private static final int ALPHA = 3;

    private Pictures() {}

    /** RGBA with 8-bit channels, or with 16-bit ones if the picture has more than 8 bits. */
    public static ImageFormat formatOf(BufferedImage picture) {
        boolean deep = picture.getColorModel().getComponentSize(0) > Byte.SIZE;
        return deep
                ? new ImageFormat(ChannelOrder.RGBA, ChannelType.UNORM_INT16)
                : ImageFormat.RGBA8;
    }

    /**
     * A picture's texels. In an integer format, white is 255, or 65535 for a 16-bit picture, or the
     * format's largest value if that is less.
     */
    public static MemorySegment toTexels(BufferedImage picture, ImageFormat format) {
        int width = picture.getWidth();
        MemorySegment memory = Texels.allocate(format, (long) width * picture.getHeight());
        var texels = new Texels(format, memory);
        long ownWhite = Texels.largest(formatOf(picture).type());
        long white =
                format.type().isInteger() ? Math.min(ownWhite, Texels.largest(format.type())) : 1;
        var row = new double[4 * width];
        var color = new double[4];
        for (int y = 0; y < picture.getHeight(); y++) {
            if (hasPlainSamples(picture.getColorModel())) readSamples(picture, y, row);
            else if (hasPlainInks(picture.getColorModel())) readInks(picture, y, row);
            else readColors(picture, y, row);
            for (int x = 0; x < width; x++) {
                for (int c = 0; c < 4; c++) color[c] = row[4 * x + c] * (double) white;
                texels.set((long) y * width + x, color);
            }
        }
        return memory;
    }

    /** For these, getRGB would brighten greys and drop all but 8 bits. */
    private static boolean hasPlainSamples(ColorModel model) {
        int space = model.getColorSpace().getType();
        int type = model.getTransferType();
        return model instanceof ComponentColorModel
                && !model.isAlphaPremultiplied()
                && (space == ColorSpace.TYPE_GRAY || space == ColorSpace.TYPE_RGB)
                && (type == DataBuffer.TYPE_BYTE || type == DataBuffer.TYPE_USHORT);
    }

    private static void readSamples(BufferedImage picture, int y, double[] row) {
        ColorModel model = picture.getColorModel();
        int width = picture.getWidth();
        int bands = model.getNumComponents();
        int[] samples = picture.getRaster().getPixels(0, y, width, 1, new int[width * bands]);
        Arrays.fill(row, 1);
        for (int c = 0; c < (model.hasAlpha() ? 4 : 3); c++) {
            int band = c == ALPHA ? bands - 1 : Math.min(c, model.getNumColorComponents() - 1);
            double white = (1 << model.getComponentSize(band)) - 1;
            for (int x = 0; x < width; x++) row[4 * x + c] = samples[x * bands + band] / white;
        }
    }

    /** CMYK with no colour profile, which getRGB would brighten too. */
    private static boolean hasPlainInks(ColorModel model) {
        ColorSpace space = model.getColorSpace();
        return space.getType() == ColorSpace.TYPE_CMYK
                && !(space instanceof ICC_ColorSpace)
                && !model.hasAlpha();
    }

    private static void readInks(BufferedImage picture, int y, double[] row) {
        picture.getRaster().getPixels(0, y, picture.getWidth(), 1, row);
        double full = (1L << picture.getColorModel().getComponentSize(0)) - 1.0;
        for (int at = 0; at < row.length; at += 4) {
            double paper = 1 - row[at + 3] / full;
            for (int c = 0; c < 3; c++) row[at + c] = (1 - row[at + c] / full) * paper;
            row[at + ALPHA] = 1;
        }
    }

    private static void readColors(BufferedImage picture, int y, double[] row) {
        int width = picture.getWidth();
        int[] colors = picture.getRGB(0, y, width, 1, new int[width], 0, width);
        for (int x = 0; x < width; x++) {
            int rgba = Integer.rotateLeft(colors[x], Byte.SIZE);
            for (int c = 0; c < 4; c++) row[4 * x + c] = (rgba >>> (24 - 8 * c) & 0xFF) / 255.0;
        }
    }

    /**
     * A picture of some texels: grey if they have one channel, and 16 bits deep if their channels
     * are 16-bit integers, normalized or not. Values beyond black and white are saturated.
     */
    public static BufferedImage toPicture(
            ImageFormat format, int width, int height, MemorySegment memory) {
        boolean grey = format.order().channels() == 1;
        boolean deep = format.type().size() == 2 && format.type() != ChannelType.HALF_FLOAT;
        BufferedImage picture = blank(width, height, grey, deep);
        int white = deep ? 0xFFFF : 0xFF;
        int scale = format.type().isInteger() ? 1 : white;
        int bands = grey ? 1 : 4;
        int first = format.order() == ChannelOrder.A ? ALPHA : 0;
        var texels = new Texels(format, memory);
        double[] color = {0, 0, 0, white};
        var row = new int[width * bands];
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                texels.get((long) y * width + x, color);
                for (int c = 0; c < bands; c++) {
                    long sample = (long) Math.rint(color[first + c] * scale);
                    row[x * bands + c] = Math.clamp(sample, 0, white);
                }
            }
            picture.getRaster().setPixels(0, y, width, 1, row);
        }
        return picture;
    }

    private static BufferedImage blank(int width, int height, boolean grey, boolean deep) {
        if (grey) {
            int type = deep ? BufferedImage.TYPE_USHORT_GRAY : BufferedImage.TYPE_BYTE_GRAY;
            return new BufferedImage(width, height, type);
        }
        if (!deep) return new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
        var model =
                new ComponentColorModel(
                        ColorSpace.getInstance(ColorSpace.CS_sRGB),
                        true,
                        false,
                        Transparency.TRANSLUCENT,
                        DataBuffer.TYPE_USHORT);
        return new BufferedImage(
                model, model.createCompatibleWritableRaster(width, height), false, null);
    }
}
