package dev.quern.runtime;

import dev.quern.abi.Access;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.Parameter;
import dev.quern.abi.ScalarType;
import dev.quern.runtime.core.Rect;
import dev.quern.runtime.picture.PictureWriter;
import dev.quern.runtime.picture.Texels;

import org.jspecify.annotations.Nullable;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * Texels on a device. Reads, writes and copies move them as they are stored, with no conversion. On
 * the host and in a buffer, a region's texels follow one another with no gaps.
 *
 * <p>A region that does not lie inside the image, or data of another size than the region's, is an
 * {@link ArgumentException}.
 */
public final class Image extends Resource {

    private final ImageDescriptor descriptor;
    private final Buffer texels;
    private final boolean ownsTexels;

    /**
     * Whether this was made from grey pictures alone. Colour ones that a kernel turns grey stay
     * RGB, since {@code getRGB} and drawing treat the samples of a grey picture as linear light.
     */
    volatile boolean isFromGrey;

    Image(ImageDescriptor descriptor, Buffer texels, boolean ownsTexels) {
        super(texels.device(), "image");
        this.descriptor = descriptor;
        this.texels = texels;
        this.ownsTexels = ownsTexels;
    }

    /** The shape, format and size. */
    public ImageDescriptor descriptor() {
        return descriptor;
    }

    /** The order and type of the channels. */
    public ImageFormat format() {
        return descriptor.format();
    }

    /** The width of the first mip level, in texels. */
    public int width() {
        return descriptor.width();
    }

    /** The height of the first mip level, in texels; 1 for a 1D image. */
    public int height() {
        return descriptor.height();
    }

    /** All of the first mip level. */
    public Region region() {
        return region(0);
    }

    /** All of a mip level. */
    public Region region(int level) {
        if (level < 0 || level >= descriptor.mipLevels()) {
            throw new ArgumentException("a " + descriptor + " has no mip level " + level);
        }
        int width = descriptor.extent(0, level);
        int height = descriptor.extent(1, level);
        return new Region(0, 0, 0, width, height, descriptor.extent(2, level), level);
    }

    /** A range with a work-item for each texel of the first mip level. */
    public Range range() {
        var sizes = new long[descriptor.shape().axes()];
        for (int axis = 0; axis < sizes.length; axis++) sizes[axis] = descriptor.extent(axis, 0);
        return Range.of(sizes);
    }

    /** Copies a region into {@code to}. */
    public void read(Region region, MemorySegment to) {
        requireSize(region, to.byteSize());
        move(region, rect -> texels.read(rect, to));
    }

    /** Fills the remaining elements of {@code to}, and leaves its position as it was. */
    public void read(Region region, java.nio.Buffer to) {
        HostData.readInto(to, segment -> read(region, segment));
    }

    /** Copies a region into an array of exactly its size. */
    public void read(Region region, byte[] to) {
        read(region, MemorySegment.ofArray(to));
    }

    /** Copies a region into an array of exactly its size. */
    public void read(Region region, short[] to) {
        read(region, MemorySegment.ofArray(to));
    }

    /** Copies a region into an array of exactly its size. */
    public void read(Region region, int[] to) {
        read(region, MemorySegment.ofArray(to));
    }

    /** Copies a region into an array of exactly its size. */
    public void read(Region region, float[] to) {
        read(region, MemorySegment.ofArray(to));
    }

    /** Copies {@code from} into a region. */
    public void write(Region region, MemorySegment from) {
        requireSize(region, from.byteSize());
        move(region, rect -> texels.write(rect, from));
    }

    /** Copies the remaining elements of {@code from}, and leaves its position as it was. */
    public void write(Region region, java.nio.Buffer from) {
        write(region, HostData.of(from));
    }

    /** Copies an array into a region of exactly its size. */
    public void write(Region region, byte[] from) {
        write(region, MemorySegment.ofArray(from));
    }

    /** Copies an array into a region of exactly its size. */
    public void write(Region region, short[] from) {
        write(region, MemorySegment.ofArray(from));
    }

    /** Copies an array into a region of exactly its size. */
    public void write(Region region, int[] from) {
        write(region, MemorySegment.ofArray(from));
    }

    /** Copies an array into a region of exactly its size. */
    public void write(Region region, float[] from) {
        write(region, MemorySegment.ofArray(from));
    }

    /** A copy of the first mip level, as bytes. */
    public byte[] toByteArray() {
        var array = new byte[length(Byte.BYTES)];
        read(region(), array);
        return array;
    }

    /** A copy of the first mip level, as shorts. */
    public short[] toShortArray() {
        var array = new short[length(Short.BYTES)];
        read(region(), array);
        return array;
    }

    /** A copy of the first mip level, as ints. */
    public int[] toIntArray() {
        var array = new int[length(Integer.BYTES)];
        read(region(), array);
        return array;
    }

    /** A copy of the first mip level of an image whose channel type is {@code FLOAT}. */
    public float[] toFloatArray() {
        if (format().type().storage() != ScalarType.FLOAT) {
            throw new ArgumentException("a " + descriptor + " does not store floats");
        }
        var array = new float[length(Float.BYTES)];
        read(region(), array);
        return array;
    }

    /**
     * A picture of the first mip level, as {@link Pictures#toPicture} makes it. It is also grey if
     * the texels are, and come from grey pictures through launches and copies between images.
     */
    public BufferedImage toBufferedImage() {
        return toBufferedImage(region());
    }

    /** A picture of a region that is one slice or layer deep. */
    public BufferedImage toBufferedImage(Region region) {
        region.requireInside(descriptor);
        if (region.depth() != 1 || region.texels() == 0) {
            throw new ArgumentException("a picture needs a flat region with texels, not " + region);
        }
        return Pictures.of(this, region);
    }

    /**
     * Saves the first mip level. A {@code .tif} or {@code .tiff} file holds the texels exactly,
     * with a page for each slice or layer. A {@code .png} file holds a flat image, saturated, with
     * 16 bits unless the channels have 8.
     *
     * @throws ArgumentException if the file's name has another ending
     */
    public void save(Path file) throws IOException {
        Pictures.requireDesktop();
        Region region = region();
        List<String> endings = PictureWriter.endings(region.depth());
        for (String ending : endings) {
            if (!file.toString().toLowerCase(Locale.ROOT).endsWith(ending)) continue;
            var source = new Texels(format(), copyOf(region));
            try (OutputStream out = Files.newOutputStream(file)) {
                new PictureWriter(source, region.width(), region.height(), region.depth())
                        .write(ending, true, out);
            }
            return;
        }
        throw new ArgumentException(
                "a %s is saved in a %s file, not '%s'"
                        .formatted(descriptor, String.join(" or ", endings), file));
    }

    /**
     * Sets every texel of every mip level to a colour, as {@link #fill(Region, double...)} does.
     */
    public void fill(double... color) {
        for (int level = 0; level < descriptor.mipLevels(); level++) fill(region(level), color);
    }

    /**
     * Sets a region to a colour, converted as a kernel's write would convert it.
     *
     * @param color red, green, blue and alpha, or one value for all four
     */
    public void fill(Region region, double... color) {
        if (color.length != 1 && color.length != 4) {
            throw new ArgumentException("a colour has 1 or 4 values, not " + color.length);
        }
        MemorySegment texel = Texels.ofColor(format(), color);
        move(region, rect -> texels.fill(rect, texel));
    }

    /** Copies the first mip level to an image of the same format and size. */
    public void copyTo(Image target) {
        copyTo(region(), target, target.region());
    }

    /** Copies a region to one of the same size in an image of the same format. They may overlap. */
    public void copyTo(Region region, Image target, Region targetRegion) {
        requireSameDevice(target);
        if (!target.format().equals(format())) {
            throw new ArgumentException(
                    "cannot copy " + format() + " texels to an image of " + target.format());
        }
        if (region.width() != targetRegion.width()
                || region.height() != targetRegion.height()
                || region.depth() != targetRegion.depth()) {
            throw new ArgumentException("cannot copy " + region + " to " + targetRegion);
        }
        region.requireInside(descriptor);
        targetRegion.requireInside(target.descriptor);
        target.isFromGrey = isFromGrey;
        move(
                region,
                rect -> target.move(targetRegion, to -> texels.copyTo(rect, target.texels, to)));
    }

    /** Copies a region into a buffer, from byte {@code offset} on. */
    public void copyTo(Region region, Buffer target, long offset) {
        requireRoom(region, target, offset);
        move(region, rect -> texels.copyTo(rect, target, rect.packedAt(offset)));
    }

    /** Fills a region from the bytes of a buffer that start at {@code offset}. */
    public void copyFrom(Buffer source, long offset, Region region) {
        requireRoom(region, source, offset);
        move(region, rect -> source.copyTo(rect.packedAt(offset), texels, rect));
    }

    private MemorySegment copyOf(Region region) {
        MemorySegment copy = Texels.allocate(format(), region.texels());
        read(region, copy);
        return copy;
    }

    /** The texels that a segment of this size is read from or written to. */
    Rect rectOf(Region region, long size) {
        requireSize(region, size);
        return size == 0 ? Rect.of(0, 0) : region.in(descriptor);
    }

    private void move(Region region, Consumer<Rect> mover) {
        region.requireInside(descriptor);
        if (region.texels() == 0) return;
        enter();
        try {
            mover.accept(region.in(descriptor));
        } finally {
            leave();
        }
    }

    private long bytesOf(Region region) {
        region.requireInside(descriptor);
        return region.texels() * format().texelSize();
    }

    private int length(int elementSize) {
        if (format().texelSize() % elementSize != 0) {
            throw new ArgumentException(
                    format() + " texels are not made of " + elementSize + "-byte numbers");
        }
        return (int) (bytesOf(region()) / elementSize);
    }

    private void requireSize(Region region, long size) {
        if (size == bytesOf(region)) return;
        throw new ArgumentException(
                "the region %s has %s bytes of %s texels, not %s"
                        .formatted(region, bytesOf(region), format(), size));
    }

    private void requireRoom(Region region, Buffer buffer, long offset) {
        requireSameDevice(buffer);
        buffer.requireInside(offset, bytesOf(region));
        if (buffer == texels) {
            throw new ArgumentException("cannot copy between an image and the buffer it lies in");
        }
    }

    private void requireSameDevice(Resource other) {
        if (other.device() != device()) {
            throw new ArgumentException("cannot copy between different devices");
        }
    }

    /** Notes that the images that a launch writes come from those that it reads. */
    static void trace(List<Parameter> parameters, @Nullable Object[] values) {
        boolean reads = false;
        boolean areGrey = true;
        for (int i = 0; i < values.length; i++) {
            if (!(values[i] instanceof Image image) || has(parameters.get(i), Access.WRITE_ONLY))
                continue;
            reads = true;
            areGrey &= image.isFromGrey;
        }
        for (int i = 0; reads && i < values.length; i++) {
            if (values[i] instanceof Image image && !has(parameters.get(i), Access.READ_ONLY))
                image.isFromGrey = areGrey;
        }
    }

    private static boolean has(Parameter parameter, Access access) {
        return parameter.kind() instanceof Parameter.Image image && image.access() == access;
    }

    Buffer texels() {
        return texels;
    }

    @Override
    void free() {
        if (ownsTexels) texels.dispose();
    }

    @Override
    public String toString() {
        return "Image[" + descriptor + "]";
    }
}
