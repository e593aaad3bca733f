package dev.quern.cli.data;

import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.abi.ScalarType;
import dev.quern.runtime.picture.Picture;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Reads an image as the command line gives it: a file or {@code zeros:WxH}, and then perhaps a
 * channel order and type. Where those are left out, they follow from the file and the kernel.
 */
public final class ImageText {
    public static final String FORMS =
            "a picture file, FILE.npy or zeros:WxH, then if wanted ,ORDER and ,TYPE";

    private static final String ZEROS = "zeros:";
    private static final String MIPMAP = "mipmap:";

    private final ImageShape shape;
    private final @Nullable ScalarType sampled;
    private final boolean bytewise;
    private String origin;
    private @Nullable ChannelOrder order;
    private @Nullable ChannelType type;
    private boolean isDeep;

    /** The size of the first mip level, if the file holds several. */
    private @Nullable String mipmap;

    /**
     * Splits the text, and reads nothing yet.
     *
     * @param sampled what the kernel reads and writes the texels as, if it does
     * @param bytewise whether the kernel moves the image's bytes with block reads or writes
     */
    public ImageText(
            String text, ImageShape shape, @Nullable ScalarType sampled, boolean bytewise) {
        this.shape = shape;
        this.sampled = sampled;
        this.bytewise = bytewise;
        origin = text;
        for (int comma = text.lastIndexOf(','); comma >= 0; comma = origin.lastIndexOf(',')) {
            String word = origin.substring(comma + 1).strip();
            ChannelOrder asOrder = order == null ? Names.find(ChannelOrder.values(), word) : null;
            ChannelType asType = type == null ? Names.find(ChannelType.values(), word) : null;
            if (mipmap == null && word.startsWith(MIPMAP)) mipmap = word.substring(MIPMAP.length());
            else if (asOrder == null && asType == null) break;
            if (asOrder != null) order = asOrder;
            if (asType != null) type = asType;
            origin = origin.substring(0, comma);
        }
    }

    /** What must follow the name of a file from {@link ImageData#of} to give this image. */
    public static String suffix(ImageDescriptor image) {
        String format =
                "," + Names.of(image.format().order()) + "," + Names.of(image.format().type());
        if (image.mipLevels() == 1) return format;
        return IntStream.range(0, image.shape().axes())
                .mapToObj(axis -> Integer.toString(image.extent(axis, 0)))
                .collect(Collectors.joining("x", format + "," + MIPMAP, ""));
    }

    /** Loads the image. A picture with a side over {@code longestSide} is refused unread. */
    public ImageData load(int longestSide) throws IOException {
        if (origin.isEmpty()) throw new DataException("an image is " + FORMS);
        if (mipmap != null) return mipmapped(Npy.read(Path.of(origin)), mipmap);
        if (origin.startsWith(ZEROS)) return zeros(origin.substring(ZEROS.length()));
        NpyArray array = ArrayFiles.read(origin);
        try {
            return array != null
                    ? fromNpy(array)
                    : fromPicture(Picture.read(Path.of(origin), longestSide));
        } catch (DataException e) {
            throw e.in(origin);
        }
    }

    private ImageData zeros(String size) {
        var sizes = new ArrayList<>(Numbers.parseSizes(size, Integer.MAX_VALUE));
        while (sizes.size() > shape.axes() && sizes.getLast() == 1) sizes.removeLast();
        if (sizes.size() != shape.axes()) {
            throw new DataException(
                    "an empty " + shape.keyword() + " is " + ZEROS + String.join("x", axisNames()));
        }
        boolean oneByte = bytewise && sampled == null;
        ChannelType widest =
                oneByte
                        ? ChannelType.UNORM_INT8
                        : storedAs(sampled == null ? ScalarType.FLOAT : sampled);
        boolean onlyBytes = order != null && !order.allows(widest) && order.channels() == 4;
        ImageFormat format =
                format(oneByte ? 1 : 4, onlyBytes ? storedAs(ScalarType.UCHAR) : widest);
        ImageDescriptor descriptor = describe(format, sizes);
        return ImageData.of(descriptor, HostMemory.zeros(descriptor.byteSize()));
    }

    /** Whether the image was loaded from a file with samples of more than 8 bits. */
    public boolean isDeep() {
        return isDeep;
    }

    private ImageData fromPicture(Picture picture) {
        isDeep = picture.sampleType().size() > 1;
        ChannelType usual = shape.isDepth() ? ChannelType.FLOAT : storedAs(storage(picture));
        ImageFormat format = format(bytewise && picture.channels() == 1 ? 1 : 4, usual);
        try {
            return ImageData.of(picture.descriptor(shape, format), picture.toTexels(format));
        } catch (IllegalArgumentException e) {
            throw new DataException(String.valueOf(e.getMessage()));
        }
    }

    /** What holds a picture's samples in a way that the kernel can read. */
    private ScalarType storage(Picture picture) {
        ScalarType own = picture.format().type().storage();
        if (sampled == ScalarType.FLOAT && own.size() == Integer.BYTES) return ScalarType.FLOAT;
        if (sampled != ScalarType.INT) return own;
        // Unsigned samples fit a signed channel of twice the width.
        if (own == ScalarType.UCHAR) return ScalarType.SHORT;
        return own == ScalarType.USHORT ? ScalarType.INT : own;
    }

    private ImageData fromNpy(NpyArray array) {
        isDeep = array.type().size() > 1;
        var sizes = new ArrayList<>(array.shape().reversed());
        long channels = sizes.size() > shape.axes() ? sizes.removeFirst() : 1;
        while (sizes.size() > shape.axes() && sizes.getLast() == 1) sizes.removeLast();
        if (sizes.size() != shape.axes() || (channels != 1 && channels != 2 && channels != 4)) {
            throw new DataException(
                    "an %s needs the shape %s x C, with C of 1, 2 or 4, not %s"
                            .formatted(
                                    shape.keyword(),
                                    String.join(" x ", axisNames().reversed()),
                                    Npy.format(array.shape())));
        }
        return new ImageData(
                describe(formatOf(array, channels), sizes), array.data(), array.shape());
    }

    /** An array of the texels of each level in turn. Its length tells how many levels there are. */
    private ImageData mipmapped(NpyArray array, String size) {
        isDeep = array.type().size() > 1;
        if (array.shape().size() != 2)
            throw new DataException(
                    "mip levels need the shape TEXELS x C, not " + Npy.format(array.shape()));
        ImageDescriptor image =
                describe(
                        formatOf(array, array.shape().getLast()),
                        Numbers.parseSizes(size, Integer.MAX_VALUE));
        long bytes = array.data().byteSize();
        try {
            while (image.byteSize() < bytes) image = image.withMipLevels(image.mipLevels() + 1);
        } catch (IllegalArgumentException _) {
            // There are no further levels, and the sizes differ.
        }
        if (image.byteSize() == bytes) return new ImageData(image, array.data(), array.shape());
        throw new DataException(
                array.shape().getFirst() + " texels are no whole mip levels of " + size);
    }

    private ImageFormat formatOf(NpyArray array, long channels) {
        ImageFormat format = format((int) channels, storedAs(array.type()));
        if (format.order().channels() != channels || format.type().storage() != array.type()) {
            throw new DataException(
                    "%s channels of %s are not %s texels"
                            .formatted(channels, NpyArray.dtype(array.type()), format));
        }
        return format;
    }

    /** Narrow integers are normalized unless the kernel sees integers. */
    private ChannelType storedAs(ScalarType storage) {
        boolean integers = sampled == ScalarType.INT || sampled == ScalarType.UINT;
        for (ChannelType candidate : ChannelType.values()) {
            if (candidate.storage() == storage && !(integers && candidate.isNormalized())) {
                return candidate;
            }
        }
        throw new DataException(
                "no image stores %s; convert it with astype('%s')"
                        .formatted(
                                NpyArray.dtype(storage), storage.isFloat() ? "float32" : "int32"));
    }

    private ImageFormat format(int channels, ChannelType usualType) {
        ChannelOrder usual =
                channels == 1
                        ? ChannelOrder.R
                        : channels == 2 ? ChannelOrder.RG : ChannelOrder.RGBA;
        try {
            return new ImageFormat(
                    Objects.requireNonNullElse(order, shape.isDepth() ? ChannelOrder.DEPTH : usual),
                    Objects.requireNonNullElse(type, usualType));
        } catch (IllegalArgumentException e) {
            throw new DataException(String.valueOf(e.getMessage()));
        }
    }

    private ImageDescriptor describe(ImageFormat format, List<Long> sizes) {
        int[] sides =
                sizes.stream().mapToInt(size -> Math.clamp(size, 0, Integer.MAX_VALUE)).toArray();
        try {
            return ImageDescriptor.of(shape, format, sides);
        } catch (IllegalArgumentException e) {
            throw new DataException(String.valueOf(e.getMessage()));
        }
    }

    private List<String> axisNames() {
        var names = new ArrayList<>(List.of("W", "H", "D").subList(0, shape.dimensions()));
        if (shape.isArray()) names.add("LAYERS");
        return names;
    }
}
