package dev.quern.runtime.picture;

import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.COMPRESSION_NONE;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.EXTRA_SAMPLES_UNASSOCIATED_ALPHA;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_BLACK_IS_ZERO;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_RGB;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.SAMPLE_FORMAT_FLOATING_POINT;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.SAMPLE_FORMAT_SIGNED_INTEGER;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.SAMPLE_FORMAT_UNSIGNED_INTEGER;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_BITS_PER_SAMPLE;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_COMPRESSION;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_EXTRA_SAMPLES;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_IMAGE_LENGTH;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_IMAGE_WIDTH;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_PHOTOMETRIC_INTERPRETATION;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_ROWS_PER_STRIP;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_SAMPLES_PER_PIXEL;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_SAMPLE_FORMAT;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_STRIP_BYTE_COUNTS;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_STRIP_OFFSETS;

import com.twelvemonkeys.imageio.metadata.Entry;
import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFEntry;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFWriter;

import dev.quern.abi.ScalarType;

import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

import javax.imageio.stream.ImageOutputStream;

/**
 * Writes texels as they are, a strip to a page. The writers of {@code ImageIO} go through a {@code
 * BufferedImage}, which has no halves, signed bytes or unsigned ints.
 */
final class TiffFile {
    /** Offsets have 32 bits, and some must be left for the tags. */
    private static final long MAX_OFFSET = 0xFFFF_0000L;

    private TiffFile() {}

    static void write(Texels texels, int width, int height, int pages, ImageOutputStream out)
            throws IOException {
        var writer = new TIFFWriter();
        out.setByteOrder(ByteOrder.LITTLE_ENDIAN);
        writer.writeTIFFHeader(out);
        long size = (long) width * height * texels.pictured().length * texels.type().size();
        for (int page = 0; page < pages; page++) {
            // A page is the offset of its tags, its strip, and then the tags.
            long link = out.getStreamPosition();
            if (link + size > MAX_OFFSET) throw new IOException("a TIFF file holds at most 4 GiB");
            writer.writeOffset(out, 0);
            long strip = out.getStreamPosition();
            for (long row = (long) page * height; row < (page + 1L) * height; row++)
                out.write(texels.asPictured(row * width, width).toArray(ValueLayout.JAVA_BYTE));
            if (size % 2 != 0) out.write(0);
            long tags = writer.writeIFD(tags(texels, width, height, strip, size), out);
            long end = out.getStreamPosition();
            out.seek(link);
            writer.writeOffset(out, tags);
            out.seek(end);
            out.flushBefore(end);
        }
        writer.writeOffset(out, 0);
    }

    private static List<Entry> tags(Texels texels, int width, int height, long strip, long size) {
        ScalarType type = texels.type();
        int channels = texels.pictured().length;
        int integers =
                type.isSigned() ? SAMPLE_FORMAT_SIGNED_INTEGER : SAMPLE_FORMAT_UNSIGNED_INTEGER;
        int photometric =
                channels < 3
                        ? PHOTOMETRIC_INTERPRETATION_BLACK_IS_ZERO
                        : PHOTOMETRIC_INTERPRETATION_RGB;
        var tags = new ArrayList<Entry>();
        tags.add(wide(TAG_IMAGE_WIDTH, width));
        tags.add(wide(TAG_IMAGE_LENGTH, height));
        tags.add(wide(TAG_ROWS_PER_STRIP, height));
        tags.add(wide(TAG_STRIP_OFFSETS, strip));
        tags.add(wide(TAG_STRIP_BYTE_COUNTS, size));
        tags.add(narrow(TAG_COMPRESSION, COMPRESSION_NONE, 1));
        tags.add(narrow(TAG_PHOTOMETRIC_INTERPRETATION, photometric, 1));
        tags.add(narrow(TAG_SAMPLES_PER_PIXEL, channels, 1));
        tags.add(narrow(TAG_BITS_PER_SAMPLE, Byte.SIZE * type.size(), channels));
        tags.add(
                narrow(
                        TAG_SAMPLE_FORMAT,
                        type.isFloat() ? SAMPLE_FORMAT_FLOATING_POINT : integers,
                        channels));
        if (channels % 2 == 0)
            tags.add(narrow(TAG_EXTRA_SAMPLES, EXTRA_SAMPLES_UNASSOCIATED_ALPHA, 1));
        return tags;
    }

    private static Entry wide(int tag, long value) {
        return new TIFFEntry(tag, TIFF.TYPE_LONG, value);
    }

    private static Entry narrow(int tag, int value, int times) {
        var values = new short[times];
        Arrays.fill(values, (short) value);
        return new TIFFEntry(tag, TIFF.TYPE_SHORT, times == 1 ? (Object) value : values);
    }
}
