package dev.quern.runtime.picture;

import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.COMPRESSION_JPEG;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.COMPRESSION_NONE;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.COMPRESSION_OLD_JPEG;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.EXTRA_SAMPLES_ASSOCIATED_ALPHA;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.EXTRA_SAMPLES_UNASSOCIATED_ALPHA;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.NEW_SUBFILE_TYPE_REDUCED_RESOLUTION;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.NEW_SUBFILE_TYPE_TRANSPARENCY;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_BLACK_IS_ZERO;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_CMYK;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_PALETTE_COLOR;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_RGB;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_WHITE_IS_ZERO;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PLANAR_CONFIGURATION_PLANAR;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.SAMPLE_FORMAT_FLOATING_POINT;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.SAMPLE_FORMAT_SIGNED_INTEGER;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.SAMPLE_FORMAT_UNDEFINED;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.SAMPLE_FORMAT_UNSIGNED_INTEGER;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_BITS_PER_SAMPLE;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_COLOR_MAP;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_COMPRESSION;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_EXTRA_SAMPLES;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_ICC_PROFILE;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_NEW_SUBFILE_TYPE;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_PHOTOMETRIC_INTERPRETATION;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_PLANAR_CONFIGURATION;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_SAMPLES_PER_PIXEL;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_SAMPLE_FORMAT;

import com.twelvemonkeys.imageio.metadata.CompoundDirectory;
import com.twelvemonkeys.imageio.metadata.Directory;
import com.twelvemonkeys.imageio.metadata.Entry;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFReader;
import com.twelvemonkeys.imageio.plugins.tiff.TIFFImageReaderSpi;

import dev.quern.abi.ScalarType;
import dev.quern.runtime.picture.Page.Alpha;
import dev.quern.runtime.picture.Page.Colors;

import java.awt.image.BufferedImage;
import java.awt.image.Raster;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;

/**
 * The pages of a TIFF file. Their rasters are taken raw and read by their tags, since a decoded
 * {@code BufferedImage} has its floats clamped and cannot tell signed samples from unsigned ones.
 */
final class TiffPages {
    private static final int TAG_IMAGE_DEPTH = 32997;

    /**
     * The file as a stream of no known length. Given one, the decoder refuses a picture that is
     * very well compressed, such as a mask.
     */
    private static final class Input extends MemoryCacheImageInputStream {
        boolean hasMetEnd;

        Input(byte[] bytes) {
            super(new ByteArrayInputStream(bytes));
        }

        @Override
        public int read() throws IOException {
            int next = super.read();
            hasMetEnd |= next < 0;
            return next;
        }

        @Override
        public int read(byte[] to, int offset, int length) throws IOException {
            int count = super.read(to, offset, length);
            hasMetEnd |= count < length;
            return count;
        }
    }

    private final byte[] bytes;
    private final ImageReader reader;
    private final int index;
    private final Directory tags;

    private TiffPages(byte[] bytes, ImageReader reader, int index, Directory tags) {
        this.bytes = bytes;
        this.reader = reader;
        this.index = index;
        this.tags = tags;
    }

    static List<Page> read(byte[] bytes, SizeLimit limit) throws IOException {
        ImageReader reader = new TIFFImageReaderSpi().createReaderInstance(null);
        try (var in = new Input(bytes)) {
            var directories = (CompoundDirectory) new TIFFReader().read(in);
            // The library ends the chain of pages quietly where it leads out of the file.
            if (in.hasMetEnd) throw new PictureException(PictureReader.CUT_SHORT);
            in.seek(0);
            reader.setInput(in);
            var pages = new ArrayList<Page>();
            for (int i = 0; i < directories.directoryCount(); i++) {
                var page = new TiffPages(bytes, reader, i, directories.getDirectory(i));
                if (directories.directoryCount() > 1 && page.isAccessory()) continue;
                limit.admit(reader.getWidth(i), reader.getHeight(i));
                pages.add(page.decode());
            }
            return pages;
        } finally {
            reader.dispose();
        }
    }

    /** Whether this is a thumbnail or a mask of another page. */
    private boolean isAccessory() {
        int kinds = NEW_SUBFILE_TYPE_REDUCED_RESOLUTION | NEW_SUBFILE_TYPE_TRANSPARENCY;
        return (number(TAG_NEW_SUBFILE_TYPE, 0) & kinds) != 0;
    }

    private Page decode() throws IOException {
        if (number(TAG_IMAGE_DEPTH, 1) > 1) throw unsupported("slices within one page");
        ScalarType type = sampleType();
        Orientation orientation = Orientation.of(tags);
        int photometric = number(TAG_PHOTOMETRIC_INTERPRETATION, -1);
        int compression = number(TAG_COMPRESSION, COMPRESSION_NONE);
        boolean isJpeg = compression == COMPRESSION_JPEG || compression == COMPRESSION_OLD_JPEG;
        boolean hasProfile = tags.getEntryById(TAG_ICC_PROFILE) != null;
        Colors colors =
                switch (photometric) {
                    case PHOTOMETRIC_INTERPRETATION_WHITE_IS_ZERO -> Colors.WHITE_IS_ZERO;
                    case PHOTOMETRIC_INTERPRETATION_BLACK_IS_ZERO -> Colors.GREY;
                    case PHOTOMETRIC_INTERPRETATION_RGB -> isJpeg ? null : Colors.RGB;
                    case PHOTOMETRIC_INTERPRETATION_PALETTE_COLOR -> Colors.PALETTE;
                    case PHOTOMETRIC_INTERPRETATION_CMYK -> hasProfile ? null : Colors.CMYK;
                    case -1 -> type.size() == 1 ? null : bands() < 3 ? Colors.GREY : Colors.RGB;
                    default -> null;
                };
        if (colors == null) return Page.of(converted(isJpeg), orientation);
        Raster raster =
                hasAwkwardBands(type, colors)
                        ? rasterFromJdk(type, colors)
                        : reader.readRaster(index, null);
        var bits = new int[raster.getNumBands()];
        int[] widths = numbers(TAG_BITS_PER_SAMPLE);
        Arrays.setAll(bits, i -> i < widths.length ? widths[i] : number(TAG_BITS_PER_SAMPLE, 1));
        int[][] palette = {};
        if (colors == Colors.PALETTE) {
            type = hasDeepPalette() ? ScalarType.USHORT : ScalarType.UCHAR;
            palette = palette(type);
        }
        return new Page(raster, orientation, type, bits, colors, alpha(colors), palette);
    }

    /** Whether the page has bands that TwelveMonkeys refuses, or loses count of. */
    private boolean hasAwkwardBands(ScalarType type, Colors colors) throws IOException {
        if (type == ScalarType.DOUBLE && bands() > colors.bands) return true;
        boolean isPlanar = number(TAG_PLANAR_CONFIGURATION, 1) == PLANAR_CONFIGURATION_PLANAR;
        return !isPlanar && reader.getRawImageType(index).getNumBands() != bands();
    }

    /** The JDK's decoder takes any bands, though no halves and few predictors. */
    private Raster rasterFromJdk(ScalarType type, Colors colors) throws IOException {
        if (type == ScalarType.HALF || colors == Colors.WHITE_IS_ZERO)
            throw unsupported("extra samples beside halves or inverted greys");
        Iterator<ImageReader> readers = ImageIO.getImageReadersByFormatName("tiff");
        ImageReader own = readers.next();
        while (own.getClass().getModule() != ImageIO.class.getModule()) own = readers.next();
        try (var in = new Input(bytes)) {
            own.setInput(in);
            return own.read(index).getRaster();
        } catch (IllegalArgumentException _) {
            throw unsupported("these extra samples in BigTIFF");
        } finally {
            own.dispose();
        }
    }

    /** A page whose samples are no colours until the decoder has converted them, as from YCbCr. */
    private BufferedImage converted(boolean isJpeg) throws IOException {
        ImageReadParam param = reader.getDefaultReadParam();
        if (isJpeg && bands() == 3) {
            // The JPEG decoder would convert its samples to any other colour space.
            int type = BufferedImage.TYPE_3BYTE_BGR;
            param.setDestination(
                    new BufferedImage(reader.getWidth(index), reader.getHeight(index), type));
        }
        return reader.read(index, param);
    }

    private ScalarType sampleType() throws PictureException {
        int bits = number(TAG_BITS_PER_SAMPLE, 1);
        int format = number(TAG_SAMPLE_FORMAT, SAMPLE_FORMAT_UNSIGNED_INTEGER);
        if (format > SAMPLE_FORMAT_UNDEFINED) throw unsupported("complex samples");
        if (format == SAMPLE_FORMAT_FLOATING_POINT) {
            return switch (bits) {
                case 16 -> ScalarType.HALF;
                case 32 -> ScalarType.FLOAT;
                case 64 -> ScalarType.DOUBLE;
                default -> throw unsupported(bits + "-bit floats");
            };
        }
        if (bits > Integer.SIZE) throw unsupported(bits + "-bit integers");
        boolean isSigned = format == SAMPLE_FORMAT_SIGNED_INTEGER;
        if (bits > Short.SIZE) return isSigned ? ScalarType.INT : ScalarType.UINT;
        if (bits > Byte.SIZE) return isSigned ? ScalarType.SHORT : ScalarType.USHORT;
        return isSigned ? ScalarType.CHAR : ScalarType.UCHAR;
    }

    /** Old writers leave out the tag that says what the band after the colours is. */
    private Alpha alpha(Colors colors) {
        if (bands() <= colors.bands) return Alpha.NONE;
        return switch (number(TAG_EXTRA_SAMPLES, EXTRA_SAMPLES_UNASSOCIATED_ALPHA)) {
            case EXTRA_SAMPLES_ASSOCIATED_ALPHA -> Alpha.PREMULTIPLIED;
            case EXTRA_SAMPLES_UNASSOCIATED_ALPHA -> Alpha.STRAIGHT;
            default -> Alpha.NONE;
        };
    }

    /** A palette has 16 bits, which writers fill from 8 by shifting, repeating or not at all. */
    private boolean hasDeepPalette() {
        for (int level : numbers(TAG_COLOR_MAP)) {
            if (level > 0xFF && level % 0x100 != 0 && level % 0x101 != 0) return true;
        }
        return false;
    }

    private int[][] palette(ScalarType type) {
        int[] map = numbers(TAG_COLOR_MAP);
        boolean narrows = type == ScalarType.UCHAR && Arrays.stream(map).anyMatch(v -> v > 0xFF);
        var palette = new int[map.length / 3][4];
        for (int i = 0; i < palette.length; i++) {
            for (int c = 0; c < 3; c++)
                palette[i][c] = map[c * palette.length + i] >> (narrows ? Byte.SIZE : 0);
            palette[i][Texels.ALPHA] = (int) Texels.largest(type);
        }
        return palette;
    }

    private int bands() {
        return number(TAG_SAMPLES_PER_PIXEL, 1);
    }

    private int number(int tag, int otherwise) {
        int[] numbers = numbers(tag);
        return numbers.length == 0 ? otherwise : numbers[0];
    }

    private int[] numbers(int tag) {
        Entry entry = tags.getEntryById(tag);
        if (entry == null) return new int[0];
        if (entry.getValue() instanceof Number only) return new int[] {only.intValue()};
        var numbers = new int[entry.valueCount()];
        Arrays.setAll(numbers, i -> (int) Array.getLong(entry.getValue(), i));
        return numbers;
    }

    private static PictureException unsupported(String what) {
        return new PictureException("has " + what + ", which are not supported");
    }
}
