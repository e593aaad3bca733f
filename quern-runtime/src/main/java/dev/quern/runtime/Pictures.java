package dev.quern.runtime;

import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.runtime.picture.Picture;
import dev.quern.runtime.picture.PictureWriter;
import dev.quern.runtime.picture.Texels;

import org.jspecify.annotations.Nullable;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/**
 * Converts between pictures and texels. Values keep their place between black and white: no gamma
 * curve is applied, so a grey of 128 is 128 in every channel. Floats and 32-bit integers keep their
 * values. Alpha is never premultiplied.
 */
public final class Pictures {
    private Pictures() {}

    /**
     * RGBA with channels that hold the picture's samples: normalized ones for 8 and 16 bits, {@code
     * SIGNED_INT32} for wider integers, and {@code FLOAT} for floats and doubles.
     */
    public static ImageFormat formatOf(BufferedImage picture) {
        return Picture.of(picture).format();
    }

    /**
     * A picture's texels. In an integer format, white is 255, or 65535 for a 16-bit picture, or the
     * format's largest value if that is less.
     */
    public static MemorySegment toTexels(BufferedImage picture, ImageFormat format) {
        return Picture.of(picture).toTexels(format);
    }

    /**
     * A picture of some texels: grey if they have one channel, and 16 bits deep if their channels
     * are 16-bit integers, normalized or not. Values beyond black and white are saturated.
     */
    public static BufferedImage toPicture(
            ImageFormat format, int width, int height, MemorySegment memory) {
        return new PictureWriter(new Texels(format, memory), width, height, 1)
                .toBufferedImage(false);
    }

    /**
     * An image of a picture file. With no {@code format}, it has the one that holds the samples.
     */
    static Image load(Device device, Path file, ImageShape shape, @Nullable ImageFormat format)
            throws IOException {
        Picture picture = Picture.read(file, device.info().limits().maxImage2dSize());
        ImageFormat usual =
                shape.isDepth()
                        ? new ImageFormat(ChannelOrder.DEPTH, ChannelType.FLOAT)
                        : picture.format();
        ImageDescriptor descriptor;
        try {
            descriptor = picture.descriptor(shape, format == null ? usual : format);
        } catch (IllegalArgumentException e) {
            throw new ArgumentException(file + ": " + e.getMessage());
        }
        return device.image(descriptor, picture.toTexels(descriptor.format()).asReadOnly());
    }
}
