package dev.quern.cli.data;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;

import javax.imageio.IIOException;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Reads the picture formats that the JDK knows, and writes PNG. */
public final class PictureFiles {
    /** A picture's texels take up to 16 bytes each, and an image must stay under 2 GiB. */
    private static final long MAX_PIXELS = (1L << 27) - 1;

    private PictureFiles() {}

    /**
     * Reads a picture, unless its header shows it to be too large.
     *
     * @throws DataException if the file is no picture, is damaged, or has a side over {@code most}
     */
    public static BufferedImage read(Path file, int most) throws IOException {
        if (Files.isDirectory(file)) throw new DataException("is a directory").in(file);
        try (InputStream bytes = Files.newInputStream(file);
                var in = new MemoryCacheImageInputStream(bytes)) {
            Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
            if (!readers.hasNext()) {
                throw new DataException("is not a PNG, JPEG, GIF, BMP or TIFF picture");
            }
            ImageReader reader = readers.next();
            reader.setInput(in, true, true);
            try {
                return decode(reader, most);
            } finally {
                reader.dispose();
            }
        } catch (DataException e) {
            throw e.in(file);
        }
    }

    private static BufferedImage decode(ImageReader reader, int most) {
        // The JPEG decoder only warns of a file that is cut short, and fills the rest with grey.
        var cutShort = new boolean[1];
        reader.addIIOReadWarningListener(
                (_, text) -> cutShort[0] |= text.contains("Premature end"));
        try {
            long width = reader.getWidth(0);
            long height = reader.getHeight(0);
            if (Math.max(width, height) > most || width * height > MAX_PIXELS) {
                throw new DataException(
                        "is %sx%s, but a picture may have %s pixels a side and %s in all"
                                .formatted(width, height, most, MAX_PIXELS));
            }
            BufferedImage picture = reader.read(0);
            if (cutShort[0]) throw new DataException("is cut short");
            return picture;
        } catch (DataException e) {
            throw e;
        } catch (IIOException e) {
            throw new DataException("cannot be decoded: " + e.getMessage());
        } catch (IOException | RuntimeException e) {
            // The JDK's decoders meet damage with all manner of exceptions.
            throw new DataException("is damaged (" + e + ")");
        }
    }

    public static void writePng(BufferedImage picture, OutputStream out) throws IOException {
        try (var stream = new MemoryCacheImageOutputStream(out)) {
            ImageIO.write(picture, "png", stream);
        }
    }
}
