package dev.quern.devices.image;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.abi.Addressing;
import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.Filter;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.DeviceException;
import dev.quern.runtime.Image;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Range;
import dev.quern.runtime.Region;
import dev.quern.runtime.Sampler;

import org.junit.jupiter.api.function.Executable;

import java.awt.image.BufferedImage;
import java.nio.FloatBuffer;
import java.util.List;

class ImageApiTest {

    @OnEveryDevice(staging = true)
    void regionsAreReadWrittenAndFilled(Device device) {
        Image volume = counting(device, ImageShape.IMAGE3D, 3, 2, 2);
        var box = FloatBuffer.allocate(4);
        volume.read(Region.of(1, 1, 0, 2, 1, 2), box);
        assertArrayEquals(new float[] {4, 5, 10, 11}, box.array());
        volume.write(Region.of(0, 0, 1, 1, 2, 1), new float[] {-1, -2});
        volume.fill(Region.of(1, 0, 2, 2), 0.5);
        assertArrayEquals(
                new float[] {0, .5f, .5f, 3, .5f, .5f, -1, 7, 8, -2, 10, 11},
                volume.toFloatArray());
    }

    @OnEveryDevice(staging = true)
    void aCopyMayOverlapItsSource(Device device) {
        Image image = counting(device, ImageShape.IMAGE2D, 3, 3);
        image.copyTo(Region.of(0, 0, 2, 2), image, Region.of(1, 1, 2, 2));
        assertArrayEquals(new float[] {0, 1, 2, 3, 0, 1, 6, 3, 4}, image.toFloatArray());
        Buffer column = device.allocate(16);
        image.copyTo(Region.of(2, 0, 1, 3), column, 4);
        assertArrayEquals(new float[] {0, 2, 1, 4}, column.toFloatArray());
    }

    @OnEveryDevice(staging = true)
    void aFillConvertsAsAKernelsWriteDoes(Device device) {
        Kernel write =
                device.build(
                                "kernel void k(write_only image1d_t i, float4 c) { write_imagef(i, 0, c); }")
                        .kernel("k");
        for (ChannelOrder order : List.of(ChannelOrder.BGRA, ChannelOrder.SRGBA, ChannelOrder.A)) {
            var texel =
                    ImageDescriptor.of(
                            ImageShape.IMAGE1D, new ImageFormat(order, ChannelType.UNORM_INT8), 1);
            Image written = device.image(texel), filled = device.image(texel);
            write.run(Range.of(1), written, new float[] {0.2f, -1, 7, 0.4f});
            filled.fill(0.2, -1, 7, 0.4);
            assertArrayEquals(written.toByteArray(), filled.toByteArray(), order.toString());
        }
    }

    @OnEveryDevice(staging = true)
    void mipLevelsAreFilledApartAndBlendedOnRequest(Device device) {
        Image image = device.image(floats(ImageShape.IMAGE2D, 4, 2).withMipLevels(3));
        for (int level = 0; level < 3; level++) image.fill(image.region(level), 8 * level);
        String source =
                """
                kernel void k(image2d_t i, sampler_t s, global float *out) {
                    *out = read_imagef(i, s, (float2) 0.5f, 1.25f).x;
                }
                """;
        Kernel kernel = device.build(source).kernel("k");
        Sampler sampler = Sampler.nearest(Addressing.REPEAT).normalized();
        Buffer out = device.allocate(4);
        kernel.run(Range.of(1), image, sampler, out);
        assertEquals(8, out.toFloatArray()[0]);
        kernel.run(Range.of(1), image, sampler.withMipFilter(Filter.LINEAR), out);
        assertEquals(10, out.toFloatArray()[0]);
    }

    @OnEveryDevice(staging = true)
    void anImageOverABufferSharesItsBytes(Device device) {
        Buffer buffer = device.buffer(new float[] {1, 2, 3});
        Image image = device.image(floats(ImageShape.IMAGE1D_BUFFER, 2), buffer);
        image.fill(9);
        image.close();
        assertArrayEquals(new float[] {9, 9, 3}, buffer.toFloatArray());
    }

    @OnEveryDevice(staging = true)
    void picturesComeBackUnchangedFromAnyColourFormat(Device device) {
        var picture = new BufferedImage(4, 2, BufferedImage.TYPE_INT_ARGB);
        int[] colours = {0x80FF4001, 0x00123456, 0xFFFFFFFF, 0x01808080};
        picture.setRGB(1, 0, 2, 2, colours, 0, 2);
        BufferedImage part = picture.getSubimage(1, 0, 2, 2);
        var bgra = new ImageFormat(ChannelOrder.BGRA, ChannelType.UNORM_INT8);
        assertArrayEquals(colours, device.image(part, bgra).toIntArray());
        for (ImageFormat format : List.of(ImageFormat.RGBA8, ImageFormat.RGBA_FLOAT, bgra)) {
            BufferedImage back = device.image(part, format).toBufferedImage();
            assertArrayEquals(colours, back.getRGB(0, 0, 2, 2, null, 0, 2), format.toString());
        }
    }

    @OnEveryDevice(staging = true)
    void mistakesAreNamed(Device device) {
        Image image = counting(device, ImageShape.IMAGE2D, 3, 3);
        Kernel kernel = device.build("kernel void k(image3d_t volume) {}").kernel("k");
        assertRefused("volume", () -> kernel.run(Range.of(1), image));
        assertRefused("3x3", () -> image.fill(Region.of(2, 2, 2, 1), 0));
        assertRefused("36 bytes", () -> image.write(image.region(), new float[8]));
        assertRefused("no mip level 1", () -> image.region(1));
        assertRefused("1 or 4 values", () -> image.fill(1, 2, 3));
        assertThrows(
                DeviceException.class, () -> device.image(floats(ImageShape.IMAGE2D, 1 << 20, 1)));
    }

    private static void assertRefused(String reason, Executable action) {
        String message = assertThrows(ArgumentException.class, action).getMessage();
        assertTrue(message.contains(reason), message);
    }

    private static ImageDescriptor floats(ImageShape shape, int... sizes) {
        return ImageDescriptor.of(shape, ImageFormat.R_FLOAT, sizes);
    }

    /** An image whose texels are 0, 1, 2 and so on. */
    private static Image counting(Device device, ImageShape shape, int... sizes) {
        ImageDescriptor descriptor = floats(shape, sizes);
        var texels = new float[(int) descriptor.byteSize() / Float.BYTES];
        for (int i = 0; i < texels.length; i++) texels[i] = (float) i;
        return device.image(descriptor, texels);
    }
}
