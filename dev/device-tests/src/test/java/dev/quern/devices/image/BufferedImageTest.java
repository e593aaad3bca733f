package dev.quern.devices.image;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.awt.image.BufferedImage.TYPE_3BYTE_BGR;
import static java.awt.image.BufferedImage.TYPE_4BYTE_ABGR;
import static java.awt.image.BufferedImage.TYPE_BYTE_GRAY;
import static java.awt.image.BufferedImage.TYPE_BYTE_INDEXED;
import static java.awt.image.BufferedImage.TYPE_INT_ARGB;
import static java.awt.image.BufferedImage.TYPE_INT_RGB;
import static java.awt.image.BufferedImage.TYPE_USHORT_GRAY;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.Device;
import dev.quern.runtime.Image;
import dev.quern.runtime.Pictures;
import dev.quern.runtime.Region;
import dev.quern.runtime.picture.PictureWriter;
import dev.quern.runtime.picture.Texels;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Random;

import javax.imageio.ImageIO;

/** The quick ways in and out give what the conversion of each sample gives. */
class BufferedImageTest {
    private static final int[] COMMON = {
        TYPE_INT_RGB,
        TYPE_INT_ARGB,
        TYPE_3BYTE_BGR,
        TYPE_4BYTE_ABGR,
        TYPE_BYTE_GRAY,
        TYPE_USHORT_GRAY
    };

    private static BufferedImage noise(int type, int width, int height) {
        var picture = new BufferedImage(width, height, type);
        long count = (long) width * height * picture.getRaster().getNumBands();
        picture.getRaster().setPixels(0, 0, width, height, new Random(type).ints(count).toArray());
        return picture;
    }

    private static int[] samples(BufferedImage picture) {
        return picture.getRaster()
                .getPixels(0, 0, picture.getWidth(), picture.getHeight(), (int[]) null);
    }

    @Test
    void everyTypeGoesIntoEveryFormat() {
        try (Device device = Device.open("debug")) {
            for (int type = TYPE_INT_RGB; type <= TYPE_BYTE_INDEXED; type++) {
                BufferedImage part =
                        noise(type, 23, 7).getSubimage(1, 1, 22, 6).getSubimage(3, 2, 19, 4);
                for (ImageFormat format : ImageFormat.all()) {
                    assertArrayEquals(
                            Pictures.toTexels(part, format).toArray(JAVA_BYTE),
                            device.image(part, format).toByteArray(),
                            type + " as " + format);
                }
            }
        }
    }

    @Test
    void everyFormatComesOutWithAllThatItHas() {
        try (Device device = Device.open("debug")) {
            for (ImageFormat format : ImageFormat.all()) {
                boolean isDepth = format.order() == ChannelOrder.DEPTH;
                ImageShape shape = isDepth ? ImageShape.IMAGE2D_DEPTH : ImageShape.IMAGE2D;
                var bytes = new byte[9 * 5 * format.texelSize()];
                new Random(1).nextBytes(bytes);
                Image image = device.image(ImageDescriptor.of(shape, format, 9, 5), bytes);
                var texels = new Texels(format, MemorySegment.ofArray(bytes));
                BufferedImage expected =
                        new PictureWriter(texels, 9, 5, 1)
                                .toBufferedImage(false)
                                .getSubimage(2, 1, 6, 3);
                BufferedImage actual = image.toBufferedImage(Region.of(2, 1, 6, 3));
                assertArrayEquals(
                        Pictures.toTexels(expected, ImageFormat.RGBA_FLOAT).toArray(JAVA_BYTE),
                        Pictures.toTexels(actual, ImageFormat.RGBA_FLOAT).toArray(JAVA_BYTE),
                        format.toString());
            }
        }
    }

    /** Large enough for several strips on each of two threads. */
    @OnEveryDevice(staging = true)
    void largePicturesComeBackAsTheyWere(Device device) {
        for (int type : COMMON) {
            BufferedImage picture = noise(type, 811, 701);
            try (Image image = device.image(picture)) {
                BufferedImage back = image.toBufferedImage();
                int expected = type == TYPE_3BYTE_BGR ? TYPE_INT_RGB : type;
                assertEquals(type == TYPE_4BYTE_ABGR ? TYPE_INT_ARGB : expected, back.getType());
                assertArrayEquals(samples(picture), samples(back));
            }
        }
    }

    @Test
    void oneTexelKeepsAlphaOrColour() {
        try (Device device = Device.open("cpu:threads=2")) {
            for (int type : new int[] {TYPE_BYTE_GRAY, TYPE_USHORT_GRAY}) {
                Image image = device.image(noise(type, 811, 701));
                Region last = Region.of(810, 700, 1, 1);
                int white = type == TYPE_BYTE_GRAY ? 0xFF : 0xFFFF;
                image.fill(last, 0, 0, 1.0 / white, 1);
                assertArrayEquals(
                        new int[] {0, 0, 1},
                        image.toBufferedImage().getRaster().getPixel(810, 700, (int[]) null));
                image.fill(last, 0, 0, 0, 1 - 1.0 / white);
                assertArrayEquals(
                        new int[] {0, 0, 0, white - 1},
                        image.toBufferedImage().getRaster().getPixel(810, 700, (int[]) null));
            }
        }
    }

    private static BufferedImage filtered(Image in, ImageFormat format) {
        String source =
                """
                kernel void grey(read_only image2d_t in, write_only image2d_t out) {
                    int2 at = (int2)(get_global_id(0), get_global_id(1));
                    write_imagef(out, at, read_imagef(in, at).yyyw);
                }
                """;
        var descriptor = ImageDescriptor.of(ImageShape.IMAGE2D, format, in.width(), in.height());
        Image out = in.device().image(descriptor);
        in.device().build(source).kernel("grey").run(out.range(), in, out);
        Image copy = in.device().image(descriptor);
        out.copyTo(copy);
        return copy.toBufferedImage();
    }

    @Test
    void aFilteredPhotographCanBeSaved(@TempDir Path folder) throws IOException {
        try (Device device = Device.open("debug")) {
            for (int type : new int[] {TYPE_3BYTE_BGR, TYPE_BYTE_GRAY}) {
                Path file = folder.resolve("photo.jpg");
                assertTrue(ImageIO.write(noise(type, 8, 8), "jpg", file.toFile()));
                for (ImageFormat format :
                        new ImageFormat[] {ImageFormat.RGBA8, ImageFormat.RGBA_FLOAT}) {
                    BufferedImage result = filtered(device.image(file), format);
                    assertEquals(type == TYPE_BYTE_GRAY ? type : TYPE_INT_RGB, result.getType());
                    assertTrue(ImageIO.write(result, "jpg", new ByteArrayOutputStream()));
                }
            }
            var shorts = new ImageFormat(ChannelOrder.RGBA, ChannelType.UNORM_INT16);
            BufferedImage deep = filtered(device.image(noise(TYPE_INT_RGB, 8, 8)), shorts);
            assertFalse(deep.getColorModel().hasAlpha());
            Path file = folder.resolve("deep.png");
            assertTrue(ImageIO.write(deep, "png", file.toFile()));
            assertArrayEquals(samples(deep), samples(ImageIO.read(file.toFile())));
        }
    }
}
