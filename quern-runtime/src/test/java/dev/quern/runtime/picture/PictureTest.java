package dev.quern.runtime.picture;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.abi.ScalarType;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Device;
import dev.quern.runtime.Image;
import dev.quern.runtime.Pictures;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;

/** The files beside this test were written by tifffile, libtiff, Pillow and PyPNG. */
class PictureTest {
    @TempDir Path folder;

    private static byte[] fixture(String name) throws IOException {
        try (InputStream bytes = PictureTest.class.getResourceAsStream(name)) {
            return bytes.readAllBytes();
        }
    }

    private Picture read(byte[] bytes) throws IOException {
        return Picture.read(Files.write(folder.resolve("picture"), bytes), 4096);
    }

    private static Texels texels(Picture picture) {
        ScalarType type = picture.sampleType();
        var memory = MemorySegment.ofArray(new byte[count(picture) * type.size()]);
        var texels = new Texels(type, picture.channels(), memory);
        picture.copyTo(texels);
        return texels;
    }

    private static int count(Picture picture) {
        return picture.width() * picture.height() * picture.pages() * picture.channels();
    }

    private static double[] samples(Picture picture) {
        Texels texels = texels(picture);
        int[] places = texels.pictured();
        var samples = new double[count(picture)];
        var color = new double[4];
        for (int i = 0; i < samples.length; i++) {
            texels.get(i / places.length, color);
            samples[i] = color[places[i % places.length]];
        }
        return samples;
    }

    /** The pattern of the 18x3 files, which reaches well into each type's range. */
    private static double[] pattern(ScalarType type, int channels) {
        var samples = new double[18 * 3 * channels];
        for (int i = 0; i < samples.length; i++) {
            int pixel = i / channels;
            double level = 7 * (pixel % 18) + 31 * (pixel / 18) + 13 * (i % channels);
            double step = type.size() == 1 ? 1 : type.size() == 2 ? 251 : 16_000_001;
            samples[i] =
                    type.isFloat()
                            ? (level - 100) / 4
                            : (level - (type.isSigned() ? 120 : 0)) * step;
        }
        return samples;
    }

    @ParameterizedTest
    @CsvSource({
        "char-grey-packbits.tif, CHAR, 1",
        "uchar-grey-alpha-extra.tif, UCHAR, 2",
        "uchar-with-thumbnail.tif, UCHAR, 1",
        "short-rgba-planar-tiled.tif, SHORT, 4",
        "ushort-rgb-lzw-predictor-big-endian.tif, USHORT, 3",
        "ushort-white-is-zero.tif, USHORT, 1",
        "ushort-palette.tif, USHORT, 3",
        "ushort-grey-alpha-gamma.png, USHORT, 2",
        "int-rgb-deflate-predictor.tif, INT, 3",
        "uint-grey-bigtiff.tif, UINT, 1",
        "half-grey-alpha.tif, HALF, 2",
        "float-rgb-extra-float-predictor.tif, FLOAT, 3",
        "double-grey-big-endian.tif, DOUBLE, 1",
        "double-rgba.tif, DOUBLE, 4"
    })
    void samplesAreReadAndSavedAsTheyAre(String name, ScalarType type, int channels)
            throws IOException {
        Picture picture = read(fixture(name));
        Path saved = folder.resolve("saved.tif");
        try (OutputStream out = Files.newOutputStream(saved)) {
            new PictureWriter(texels(picture), 18, 3, 1).write(".tif", false, out);
        }
        for (Picture each : List.of(picture, Picture.read(saved, 18))) {
            assertEquals(type, each.sampleType());
            assertArrayEquals(pattern(type, channels), samples(each));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "premultiplied.tif, 500 1000 1500 13107",
        "grey-key.png, 0 255 85 255 170 0 255 255",
        "frames.gif, 10 20 30 255 10 20 30 255 10 20 30 255"
                + " 200 100 0 255 10 20 30 255 10 20 30 255"
                + " 200 100 0 255 200 100 0 255 10 20 30 255"
    })
    void alphaIsStraightAndFramesAreWhole(String name, String expected) throws IOException {
        assertArrayEquals(numbers(expected), samples(read(fixture(name))));
    }

    private static double[] numbers(String text) {
        return Arrays.stream(text.split(" ", -1)).mapToDouble(Double::parseDouble).toArray();
    }

    /** The file's profile says that its greys of 100 are linear light. */
    @Test
    void aColourProfileChangesNothing() throws IOException {
        assertEquals(100, samples(read(fixture("profile.jpg")))[0]);
    }

    @Test
    void aPictureMayBeCompressedAThousandfold() throws IOException {
        assertEquals(1024, read(fixture("blank.tif")).height());
    }

    /** Each file stores the rows 0 50 100 and 150 200 250. */
    @ParameterizedTest
    @CsvSource({
        "0, 3, 0 50 100 150 200 250",
        "1, 3, 0 50 100 150 200 250",
        "2, 3, 100 50 0 250 200 150",
        "3, 3, 250 200 150 100 50 0",
        "4, 3, 150 200 250 0 50 100",
        "5, 2, 0 150 50 200 100 250",
        "6, 2, 150 0 200 50 250 100",
        "7, 2, 250 100 200 50 150 0",
        "8, 2, 100 250 50 200 0 150"
    })
    void everyOrientationComesOutUpright(byte orientation, int width, String expected)
            throws IOException {
        for (String name : List.of("turned.jpg", "turned.png", "turned.tif")) {
            byte[] file = fixture(name);
            var text = new String(file, ISO_8859_1);
            String entry = "\1\22\0\3\0\0\0\1\0";
            file[text.indexOf(entry) + entry.length()] = orientation;
            if (name.endsWith("png")) mendChecksum(file, text.indexOf("eXIf"));
            Picture picture = read(file);
            assertEquals(width, picture.width(), name);
            assertArrayEquals(numbers(expected), samples(picture), 2, name);
        }
    }

    private static void mendChecksum(byte[] png, int type) {
        int length = Integer.BYTES + ByteBuffer.wrap(png).getInt(type - Integer.BYTES);
        var checksum = new CRC32();
        checksum.update(png, type, length);
        ByteBuffer.wrap(png).putInt(type + length, (int) checksum.getValue());
    }

    @ParameterizedTest
    @CsvSource({
        "long.tif, 64-bit integers",
        "complex.tif, complex samples",
        "zstd.tif, Compression",
        "uneven-pages.tif, page 2 is 2x1",
        "frames.png, animated PNG"
    })
    void whatIsNotSupportedIsNamed(String name, String cause) throws IOException {
        assertRefused(fixture(name), cause);
    }

    @Test
    void aPngWithAChangedByteIsRefused() throws IOException {
        byte[] file = fixture("grey-key.png");
        file[new String(file, ISO_8859_1).indexOf("IEND") - 5]++;
        assertRefused(file, "wrong checksum");
    }

    private void assertRefused(byte[] file, String cause) {
        String message = assertThrows(IOException.class, () -> read(file)).getMessage();
        assertTrue(message.contains("picture: ") && message.contains(cause), message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "turned.jpg",
                "turned.tif",
                "uchar-with-thumbnail.tif",
                "int-rgb-deflate-predictor.tif",
                "ushort-grey-alpha-gamma.png"
            })
    void aFileThatIsCutShortLosesNothingUnnoticed(String name) throws IOException {
        byte[] whole = fixture(name);
        double[] expected = samples(read(whole));
        int refused = 0;
        for (int length = 0; length < whole.length; length += 3) {
            try {
                assertArrayEquals(expected, samples(read(Arrays.copyOf(whole, length))));
            } catch (IOException _) {
                refused++;
            }
        }
        assertTrue(refused > whole.length / 4);
    }

    @Test
    void aDeviceLoadsAndSavesFiles() throws IOException {
        Path turned = Files.write(folder.resolve("turned.tif"), fixture("turned.tif"));
        Path frames = Files.write(folder.resolve("frames.gif"), fixture("frames.gif"));
        try (Device device = Device.open("debug")) {
            Image upright = device.image(turned, ImageShape.IMAGE2D, ImageFormat.R_FLOAT);
            upright.save(folder.resolve("upright.png"));
            Image deep = device.image(folder.resolve("upright.png"));
            assertEquals("2x3 RGBA UNORM_INT16 image2d_t", deep.descriptor().toString());
            assertEquals((short) (150 * 257), deep.toShortArray()[0]);

            assertThrows(ArgumentException.class, () -> device.image(frames));
            Image volume = device.image(frames, ImageShape.IMAGE3D);
            assertThrows(ArgumentException.class, () -> volume.save(folder.resolve("volume.png")));
            volume.save(folder.resolve("volume.tif"));
            Image layers = device.image(folder.resolve("volume.tif"), ImageShape.IMAGE2D_ARRAY);
            assertArrayEquals(volume.toByteArray(), layers.toByteArray());
        }
    }

    private static BufferedImage grey(int dataType, double... samples) {
        ColorSpace space = ColorSpace.getInstance(ColorSpace.CS_GRAY);
        var model = new ComponentColorModel(space, false, false, Transparency.OPAQUE, dataType);
        var raster = model.createCompatibleWritableRaster(samples.length, 1);
        raster.setPixels(0, 0, samples.length, 1, samples);
        return new BufferedImage(model, raster, false, null);
    }

    @ParameterizedTest
    @CsvSource({
        DataBuffer.TYPE_USHORT + ", UNORM_INT16, 1 40000",
        DataBuffer.TYPE_SHORT + ", SNORM_INT16, -32768 1234",
        DataBuffer.TYPE_INT + ", SIGNED_INT32, -5 2000000001",
        DataBuffer.TYPE_FLOAT + ", FLOAT, -0.125 900",
        DataBuffer.TYPE_DOUBLE + ", FLOAT, 0.16 1e30"
    })
    void aBufferedImageKeepsItsSamples(int dataType, ChannelType type, String samples) {
        BufferedImage picture = grey(dataType, numbers(samples));
        assertEquals(type, Pictures.formatOf(picture).type());
        assertArrayEquals(numbers(samples), samples(Picture.of(picture)));
    }

    @Test
    void aMissingAlphaIsOpaqueInEveryFormat() {
        BufferedImage floats = grey(DataBuffer.TYPE_FLOAT, 300);
        assertArrayEquals(
                new float[] {300, 300, 300, 1},
                Pictures.toTexels(floats, Pictures.formatOf(floats)).toArray(JAVA_FLOAT));
        BufferedImage shorts = grey(DataBuffer.TYPE_SHORT, -7);
        assertArrayEquals(
                new short[] {-7, -7, -7, 32767},
                Pictures.toTexels(shorts, Pictures.formatOf(shorts)).toArray(JAVA_SHORT));
    }

    @Test
    void aPremultipliedBufferedImageIsDividedByItsAlpha() {
        var picture = new BufferedImage(1, 1, BufferedImage.TYPE_INT_ARGB_PRE);
        picture.getRaster().setPixel(0, 0, new int[] {10, 20, 0, 51});
        assertArrayEquals(
                new byte[] {50, 100, 0, 51},
                Pictures.toTexels(picture, ImageFormat.RGBA8).toArray(JAVA_BYTE));
    }
}
