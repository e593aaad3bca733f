package dev.quern.runtime.picture;

import dev.quern.abi.ScalarType;

import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Makes pictures of texels: grey if they have one channel. */
public record PictureWriter(Texels texels, int width, int height, int pages) {
    private static final String PNG = ".png";
    private static final List<String> TIFF_ENDINGS = List.of(".tif", ".tiff");

    /** The endings of the files that can hold this many pages. */
    public static List<String> endings(int pages) {
        var endings = new ArrayList<>(TIFF_ENDINGS);
        if (pages == 1) endings.addFirst(PNG);
        return endings;
    }

    /**
     * Writes a file with one of the {@link #endings}. TIFF holds the texels exactly.
     *
     * @param deep whether a PNG has 16 bits for floats and 32-bit integers too
     */
    public void write(String ending, boolean deep, OutputStream out) throws IOException {
        try (var stream = new MemoryCacheImageOutputStream(out)) {
            if (ending.equals(PNG)) ImageIO.write(toBufferedImage(deep), "png", stream);
            else TiffFile.write(texels, width, height, pages, stream);
        }
    }

    /**
     * The first page, with values beyond black and white saturated. It has 16 bits if the texels
     * are 16-bit integers, or if they are wider than a byte and {@code deep}.
     */
    public BufferedImage toBufferedImage(boolean deep) {
        boolean hasShorts = hasShorts(texels.type(), deep);
        int[] places = texels.pictured();
        BufferedImage picture = blank(width, height, places.length, hasShorts);
        int white = hasShorts ? 0xFFFF : 0xFF;
        int scale = texels.isInteger() ? 1 : white;
        double[] color = {0, 0, 0, white};
        var row = new int[width * places.length];
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                texels.get((long) y * width + x, color);
                for (int c = 0; c < places.length; c++) {
                    long sample = (long) Math.rint(color[places[c]] * scale);
                    row[x * places.length + c] = Math.clamp(sample, 0, white);
                }
            }
            picture.getRaster().setPixels(0, y, width, 1, row);
        }
        return picture;
    }

    static boolean hasShorts(ScalarType type, boolean deep) {
        return deep ? type.size() > 1 : type.size() == 2 && !type.isFloat();
    }

    static BufferedImage blank(int width, int height, int channels, boolean hasShorts) {
        if (channels == 1) {
            int type = hasShorts ? BufferedImage.TYPE_USHORT_GRAY : BufferedImage.TYPE_BYTE_GRAY;
            return new BufferedImage(width, height, type);
        }
        if (channels == 4 && !hasShorts)
            return new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
        ComponentColorModel model = model(channels, hasShorts);
        return new BufferedImage(
                model, model.createCompatibleWritableRaster(width, height), false, null);
    }

    static ComponentColorModel model(int channels, boolean hasShorts) {
        boolean hasAlpha = channels % 2 == 0;
        return new ComponentColorModel(
                ColorSpace.getInstance(channels == 2 ? ColorSpace.CS_GRAY : ColorSpace.CS_sRGB),
                hasAlpha,
                false,
                hasAlpha ? Transparency.TRANSLUCENT : Transparency.OPAQUE,
                hasShorts ? DataBuffer.TYPE_USHORT : DataBuffer.TYPE_BYTE);
    }
}
