package dev.quern.runtime.picture;

import com.twelvemonkeys.imageio.metadata.Directory;
import com.twelvemonkeys.imageio.metadata.Entry;
import com.twelvemonkeys.imageio.metadata.jpeg.JPEG;
import com.twelvemonkeys.imageio.metadata.jpeg.JPEGSegment;
import com.twelvemonkeys.imageio.metadata.jpeg.JPEGSegmentUtil;
import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFReader;
import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Where a file's first row and first column belong, in the order of their numbers in EXIF. */
enum Orientation {
    TOP_LEFT,
    TOP_RIGHT,
    BOTTOM_RIGHT,
    BOTTOM_LEFT,
    LEFT_TOP,
    RIGHT_TOP,
    RIGHT_BOTTOM,
    LEFT_BOTTOM;

    /** Whether the file's rows are the upright picture's columns. */
    boolean isSideways() {
        return compareTo(LEFT_TOP) >= 0;
    }

    /** The upright position, counted row by row, of a pixel of the file's raster. */
    long place(int x, int y, long width, long height) {
        long fromRight = width - 1 - x;
        long fromBottom = height - 1 - y;
        return switch (this) {
            case TOP_LEFT -> y * width + x;
            case TOP_RIGHT -> y * width + fromRight;
            case BOTTOM_RIGHT -> fromBottom * width + fromRight;
            case BOTTOM_LEFT -> fromBottom * width + x;
            case LEFT_TOP -> x * height + y;
            case RIGHT_TOP -> x * height + fromBottom;
            case RIGHT_BOTTOM -> fromRight * height + fromBottom;
            case LEFT_BOTTOM -> fromRight * height + y;
        };
    }

    /** Cameras write 0 when they cannot tell, so a number that is not defined means upright. */
    static Orientation of(Directory tags) {
        Entry entry = tags.getEntryById(TIFF.TAG_ORIENTATION);
        int number = entry != null && entry.getValue() instanceof Number n ? n.intValue() : 1;
        return number >= 1 && number <= values().length ? values()[number - 1] : TOP_LEFT;
    }

    static Orientation ofJpeg(byte[] file) throws IOException {
        List<JPEGSegment> segments =
                JPEGSegmentUtil.readSegments(
                        new ByteArrayImageInputStream(file), JPEG.APP1, "Exif");
        if (segments.isEmpty()) return TOP_LEFT;
        byte[] padded = segments.getFirst().data().readAllBytes();
        return ofExif(Arrays.copyOfRange(padded, Math.min(1, padded.length), padded.length));
    }

    /** As in any viewer, a picture with EXIF data that cannot be read is shown as it is stored. */
    static Orientation ofExif(byte[] exif) {
        try {
            return of(new TIFFReader().read(new ByteArrayImageInputStream(exif)));
        } catch (IOException | RuntimeException _) {
            return TOP_LEFT;
        }
    }
}
