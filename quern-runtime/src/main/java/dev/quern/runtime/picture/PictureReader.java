package dev.quern.runtime.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

import javax.imageio.IIOException;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** Decodes a picture file of any format, and puts a decoder's failure into words. */
final class PictureReader {
    static final String CUT_SHORT = "is cut short";

    private static final List<String> TIFF_SIGNATURES = List.of("II*\0", "MM\0*", "II+\0", "MM\0+");

    private final byte[] bytes;
    private final SizeLimit limit;

    PictureReader(byte[] bytes, int longestSide) {
        this.bytes = bytes;
        limit = new SizeLimit(longestSide);
    }

    List<Page> read() throws PictureException {
        var start = new String(bytes, 0, Math.min(Integer.BYTES, bytes.length), ISO_8859_1);
        try {
            return TIFF_SIGNATURES.contains(start) ? TiffPages.read(bytes, limit) : readOther();
        } catch (PictureException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            if (e instanceof EOFException || e.getCause() instanceof EOFException)
                throw new PictureException(CUT_SHORT);
            if (e instanceof IIOException)
                throw new PictureException("cannot be decoded: " + e.getMessage());
            // The decoders meet damage with all manner of exceptions.
            throw new PictureException("is damaged (" + e + ")");
        }
    }

    private List<Page> readOther() throws IOException {
        try (var in = new MemoryCacheImageInputStream(new ByteArrayInputStream(bytes))) {
            Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
            if (!readers.hasNext())
                throw new PictureException("is not a PNG, JPEG, GIF, BMP or TIFF picture");
            ImageReader reader = readers.next();
            try {
                String format = reader.getFormatName().toLowerCase(Locale.ROOT);
                boolean isGif = format.equals("gif");
                reader.setInput(in, !isGif, !isGif);
                if (isGif) return GifFrames.read(reader, limit);
                limit.admit(reader.getWidth(0), reader.getHeight(0));
                return List.of(
                        switch (format) {
                            case "jpeg" -> Page.of(readJpeg(reader), Orientation.ofJpeg(bytes));
                            case "png" -> PngChunks.complete(bytes, reader.read(0));
                            default -> Page.of(reader.read(0), Orientation.TOP_LEFT);
                        });
            } finally {
                reader.dispose();
            }
        }
    }

    private static BufferedImage readJpeg(ImageReader reader) throws IOException {
        // The decoder only warns of a file that is cut short or corrupt, and fills in with grey.
        var warnings = new ArrayList<String>();
        reader.addIIOReadWarningListener((_, text) -> warnings.add(text));
        ImageReadParam param = reader.getDefaultReadParam();
        // Naming the bands keeps it from converting them by the file's colour profile.
        if (reader.getImageTypes(0).next().getNumBands() == 3)
            param.setSourceBands(new int[] {0, 1, 2});
        BufferedImage picture = reader.read(0, param);
        for (String text : warnings) {
            if (text.startsWith("Truncated")) throw new PictureException(CUT_SHORT);
            if (text.startsWith("Corrupt") && !text.contains("extraneous"))
                throw new PictureException("is damaged (" + text + ")");
        }
        return picture;
    }
}
