package dev.quern.devices.image;

import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;

import java.util.List;
import java.util.Random;

/** The parts of test kernels that depend on an image's shape and format. */
final class ImageSources {
    private ImageSources() {}

    /** The swizzle that makes a coordinate or a gradient of a 4-vector. */
    static String lanes(int count) {
        return count == 1 ? ".x" : count == 2 ? ".xy" : "";
    }

    /** The end of the names of the builtins that read and write a format. */
    static String suffix(ImageFormat format) {
        return switch (format.type().sampledType()) {
            case INT -> "i";
            case UINT -> "ui";
            default -> "f";
        };
    }

    static List<ImageFormat> formatsOf(ImageShape shape) {
        return ImageFormat.all().stream()
                .filter(format -> format.order().name().equals("DEPTH") == shape.isDepth())
                .toList();
    }

    /** A small image of any size, with any number of mip levels if {@code mipmapped}. */
    static ImageDescriptor anySize(
            ImageShape shape, ImageFormat format, boolean mipmapped, Random random) {
        int[] sizes = random.ints(shape.axes(), 1, 10).toArray();
        ImageDescriptor image = ImageDescriptor.of(shape, format, sizes);
        if (!mipmapped || shape == ImageShape.IMAGE1D_BUFFER) return image;
        int longest = Math.max(image.width(), Math.max(image.height(), image.depth()));
        return image.withMipLevels(1 + random.nextInt(Integer.toBinaryString(longest).length()));
    }
}
