package dev.quern.runtime;

import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.runtime.picture.CommonPicture;
import dev.quern.runtime.picture.NarrowestPicture;
import dev.quern.runtime.picture.Picture;
import dev.quern.runtime.picture.Strips;

import org.jspecify.annotations.Nullable;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Objects;

/**
 * Converts between pictures and texels. Values keep their place between black and white: no gamma
 * curve is applied, so a grey of 128 is 128 in every channel. Floats and 32-bit integers keep their
 * values. Alpha is never premultiplied.
 *
 * <p>Pictures need the module {@code java.desktop}. Without it, a call that reads, makes or saves
 * one throws {@link UnsupportedOperationException}.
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
     * are 16-bit integers, normalized or not. Values beyond black and white are saturated. It has
     * alpha only if some pixel is not opaque.
     */
    public static BufferedImage toPicture(
            ImageFormat format, int width, int height, MemorySegment memory) {
        requireDesktop();
        long rowSize = (long) width * format.texelSize();
        return NarrowestPicture.of(
                format,
                new Strips(width, height, 1),
                (y, _, texels) -> texels.copyFrom(memory.asSlice(y * rowSize, texels.byteSize())),
                false);
    }

    /**
     * An image of a picture file. With no {@code format}, it has the one that holds the samples.
     */
    static Image load(Device device, Path file, ImageShape shape, @Nullable ImageFormat format)
            throws IOException {
        requireDesktop();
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
        Image image = device.image(descriptor, picture.toTexels(descriptor.format()).asReadOnly());
        image.isFromGrey = picture.channels() == 1;
        return image;
    }

    /** A 2D image of a picture. With no {@code format}, it has the one that holds the samples. */
    static Image copy(Device device, BufferedImage from, @Nullable ImageFormat wanted) {
        Picture picture = Picture.of(from);
        ImageFormat format = wanted == null ? picture.format() : wanted;
        boolean isDepth = format.order() == ChannelOrder.DEPTH;
        ImageShape shape = isDepth ? ImageShape.IMAGE2D_DEPTH : ImageShape.IMAGE2D;
        Image image = device.image(picture.descriptor(shape, format));
        image.isFromGrey = picture.channels() == 1;
        Region all = image.region();
        CommonPicture common = CommonPicture.of(from, format);
        if (common == null) image.write(all, picture.toTexels(format));
        else
            common.copyTo(
                    strips(image, all), (y, n, texels) -> image.write(rows(all, y, n), texels));
        return image;
    }

    /** A picture of a flat region. */
    static BufferedImage of(Image image, Region region) {
        requireDesktop();
        return NarrowestPicture.of(
                image.format(),
                strips(image, region),
                (y, count, texels) -> image.read(rows(region, y, count), texels),
                image.isFromGrey);
    }

    /** As many threads convert texels as would copy them. */
    private static Strips strips(Image image, Region region) {
        int threads = image.device().info().limits().computeUnits();
        return new Strips(region.width(), region.height(), threads);
    }

    private static Region rows(Region of, int y, int count) {
        return new Region(of.x(), of.y() + y, of.z(), of.width(), count, 1, of.level());
    }

    static void requireDesktop() {
        if (Objects.requireNonNull(ModuleLayer.boot()).findModule("java.desktop").isPresent())
            return;
        throw new UnsupportedOperationException(
                "pictures need the module java.desktop: add it with --add-modules, to java or to jlink, or move texels with Image.read and Image.write");
    }
}
