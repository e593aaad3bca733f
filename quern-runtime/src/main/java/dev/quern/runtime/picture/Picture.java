package dev.quern.runtime.picture;

import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.abi.ScalarType;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** One or more upright pages of one size and one type of sample. */
public final class Picture {
    private final List<Page> pages;
    private final Page first;

    private Picture(List<Page> pages) {
        this.pages = pages;
        first = pages.getFirst();
    }

    public static Picture of(BufferedImage picture) {
        return new Picture(List.of(Page.of(picture, Orientation.TOP_LEFT)));
    }

    /**
     * Reads a PNG, JPEG, GIF, BMP or TIFF file, unless its header shows it to be too large.
     *
     * @throws IOException with the file's name and the cause, if it is no picture, is damaged or of
     *     an unsupported kind, or has a side over {@code longestSide}
     */
    public static Picture read(Path file, int longestSide) throws IOException {
        try {
            if (Files.isDirectory(file)) throw new PictureException("is a directory");
            List<Page> pages = new PictureReader(Files.readAllBytes(file), longestSide).read();
            requireAlike(pages);
            return new Picture(pages);
        } catch (PictureException e) {
            throw new IOException(file + ": " + e.getMessage(), e);
        }
    }

    private static void requireAlike(List<Page> pages) throws PictureException {
        if (pages.isEmpty()) throw new PictureException("has no picture in it");
        for (int i = 1; i < pages.size(); i++) {
            if (describe(pages.get(i)).equals(describe(pages.getFirst()))) continue;
            throw new PictureException(
                    "has pages that differ: page 1 is %s, and page %s is %s"
                            .formatted(describe(pages.getFirst()), i + 1, describe(pages.get(i))));
        }
    }

    private static String describe(Page page) {
        return page.width() + "x" + page.height() + " " + page.type().keyword();
    }

    public int width() {
        return first.width();
    }

    public int height() {
        return first.height();
    }

    public int pages() {
        return pages.size();
    }

    /** The narrowest type that holds the samples. */
    public ScalarType sampleType() {
        return first.type();
    }

    /** 1 for grey or 3 for colour, and one more for alpha. */
    public int channels() {
        boolean isGrey = true;
        boolean hasAlpha = false;
        for (Page page : pages) {
            isGrey &= page.isGrey();
            hasAlpha |= page.hasAlpha();
        }
        return (isGrey ? 1 : 3) + (hasAlpha ? 1 : 0);
    }

    /** RGBA that holds the samples, normalized if they have 8 or 16 bits. No image has doubles. */
    public ImageFormat format() {
        for (ChannelType type : ChannelType.values()) {
            if (type.storage() == sampleType()) return new ImageFormat(ChannelOrder.RGBA, type);
        }
        return ImageFormat.RGBA_FLOAT;
    }

    /**
     * An image that the picture fills. Pages are its slices or layers.
     *
     * @throws IllegalArgumentException if the shape has no room for the rows or the pages
     */
    public ImageDescriptor descriptor(ImageShape shape, ImageFormat format) {
        if (shape.axes() < 3 && pages() > 1) {
            throw new IllegalArgumentException(
                    "the picture has %s pages, but an %s takes one; an image3d_t or an image2d_array_t takes them all"
                            .formatted(pages(), shape.keyword()));
        }
        if (shape.axes() == 1 && height() > 1) {
            throw new IllegalArgumentException(
                    "an " + shape.keyword() + " needs a picture one pixel high");
        }
        int[] sizes = {width(), height(), pages()};
        return ImageDescriptor.of(shape, format, Arrays.copyOf(sizes, shape.axes()));
    }

    public MemorySegment toTexels(ImageFormat format) {
        MemorySegment memory = Texels.allocate(format, (long) width() * height() * pages());
        copyTo(new Texels(format, memory));
        return memory;
    }

    /** Stores the pixels row by row and page by page. */
    public void copyTo(Texels target) {
        for (int i = 0; i < pages(); i++)
            pages.get(i).copyTo(target, (long) i * width() * height());
    }
}
