package dev.quern.runtime.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.awt.image.BufferedImage;
import java.awt.image.WritableRaster;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * What the JDK's PNG decoder passes over or gets wrong: checksums, EXIF, animation and grey keys.
 */
final class PngChunks {
    private static final int SIGNATURE_SIZE = 8;

    // Places in the header chunk.
    private static final int BIT_DEPTH = 8;
    private static final int COLOR_TYPE = 9;

    private PngChunks() {}

    /** The page for a file and what the decoder made of it. */
    static Page complete(byte[] file, BufferedImage picture) throws PictureException {
        Map<String, byte[]> chunks = chunks(file);
        byte[] animation = chunks.get("acTL");
        if (animation != null && ByteBuffer.wrap(animation).getInt() > 1) {
            throw new PictureException(
                    "is an animated PNG, which is not supported; convert it to TIFF or GIF");
        }
        byte[] header = chunks.get("IHDR");
        byte[] key = chunks.get("tRNS");
        int bits = header != null && header[COLOR_TYPE] == 0 ? header[BIT_DEPTH] : Byte.SIZE;
        if (bits < Byte.SIZE && key != null && picture.getRaster().getNumBands() == 2)
            applyKey(picture.getRaster(), key[1] * 0xFF / ((1 << bits) - 1));
        byte[] exif = chunks.get("eXIf");
        return Page.of(picture, exif == null ? Orientation.TOP_LEFT : Orientation.ofExif(exif));
    }

    /**
     * The decoder widens greys to 8 bits, but not the transparent one that it compares them with.
     */
    private static void applyKey(WritableRaster raster, int grey) {
        for (int y = 0; y < raster.getHeight(); y++) {
            for (int x = 0; x < raster.getWidth(); x++)
                raster.setSample(x, y, 1, raster.getSample(x, y, 0) == grey ? 0 : 0xFF);
        }
    }

    /** The data of each chunk but the pixels'. A chunk is a length, a type, data and a checksum. */
    private static Map<String, byte[]> chunks(byte[] file) throws PictureException {
        var chunks = new HashMap<String, byte[]>();
        for (int at = SIGNATURE_SIZE; file.length - at >= 3 * Integer.BYTES; ) {
            int length = ByteBuffer.wrap(file).getInt(at);
            var type = new String(file, at + Integer.BYTES, Integer.BYTES, ISO_8859_1);
            int data = at + 2 * Integer.BYTES;
            if (length < 0 || length > file.length - data - Integer.BYTES || type.equals("IEND"))
                break;
            var checksum = new CRC32();
            checksum.update(file, data - Integer.BYTES, Integer.BYTES + length);
            boolean isSound =
                    (int) checksum.getValue() == ByteBuffer.wrap(file).getInt(data + length);
            // A capital letter marks a chunk that the pixels depend on.
            if (!isSound && Character.isUpperCase(type.charAt(0)))
                throw new PictureException("is damaged (a wrong checksum in " + type + ")");
            if (isSound && !type.equals("IDAT"))
                chunks.put(type, Arrays.copyOfRange(file, data, data + length));
            at = data + length + Integer.BYTES;
        }
        return chunks;
    }
}
