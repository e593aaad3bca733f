package dev.quern.runtime.picture;

import static java.awt.image.BufferedImage.TYPE_3BYTE_BGR;
import static java.awt.image.BufferedImage.TYPE_4BYTE_ABGR;
import static java.awt.image.BufferedImage.TYPE_BYTE_GRAY;
import static java.awt.image.BufferedImage.TYPE_INT_ARGB;
import static java.awt.image.BufferedImage.TYPE_INT_RGB;
import static java.awt.image.BufferedImage.TYPE_USHORT_GRAY;

import dev.quern.abi.ImageFormat;

import org.jspecify.annotations.Nullable;

import java.awt.image.BufferedImage;
import java.awt.image.ComponentSampleModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.DataBufferInt;
import java.awt.image.DataBufferUShort;
import java.awt.image.Raster;
import java.awt.image.SinglePixelPackedSampleModel;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Gives the texels that {@link Page} would, straight from the array of a common picture. */
public final class CommonPicture {
    private static final VarHandle WORDS =
            MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private static final int[] GREYS = IntStream.range(0, 256).map(Packing::grey8).toArray();

    private final int type;
    private final Packing packing;
    private final DataBuffer data;
    private final int width;

    /** The array index of the first pixel, which is not 0 in a part of a larger picture. */
    private final int origin;

    private final int stride;

    private CommonPicture(BufferedImage picture, Packing packing) {
        this.packing = packing;
        Raster raster = picture.getRaster();
        type = picture.getType();
        data = raster.getDataBuffer();
        width = picture.getWidth();
        int x = -raster.getSampleModelTranslateX();
        int y = -raster.getSampleModelTranslateY();
        if (raster.getSampleModel() instanceof ComponentSampleModel bands) {
            origin = bands.getOffset(x, y, bands.getNumBands() - 1);
            stride = bands.getScanlineStride();
        } else {
            var words = (SinglePixelPackedSampleModel) raster.getSampleModel();
            origin = words.getOffset(x, y);
            stride = words.getScanlineStride();
        }
    }

    /** Null unless the picture is of a common type, and the format has its samples as they are. */
    public static @Nullable CommonPicture of(BufferedImage picture, ImageFormat format) {
        Packing packing = Packing.of(format);
        if (packing == null || picture.getRaster().getDataBuffer().getOffset() != 0) return null;
        boolean isWord = packing == Packing.RGBA8 || packing == Packing.BGRA8;
        boolean fits =
                switch (picture.getType()) {
                    case TYPE_INT_RGB, TYPE_INT_ARGB, TYPE_3BYTE_BGR, TYPE_4BYTE_ABGR -> isWord;
                    case TYPE_BYTE_GRAY -> isWord || packing == Packing.GREY8;
                    case TYPE_USHORT_GRAY -> packing == Packing.GREY16 || packing == Packing.RGBA16;
                    default -> false;
                };
        return fits ? new CommonPicture(picture, packing) : null;
    }

    public void copyTo(Strips strips, Strips.Rows target) {
        switch (packing) {
            case GREY8 -> copy(strips, target, byte[]::new, MemorySegment::ofArray, this::shades);
            case GREY16 -> copy(strips, target, short[]::new, MemorySegment::ofArray, this::shades);
            case RGBA16 -> copy(strips, target, long[]::new, MemorySegment::ofArray, this::longs);
            case RGBA8, BGRA8 -> {
                Row<int[]> row = type == TYPE_BYTE_GRAY ? this::greyWords : this::words;
                copy(strips, target, int[]::new, MemorySegment::ofArray, row);
            }
        }
    }

    /** Converts the row that starts at an index of the picture's array. */
    private interface Row<T> {
        void convert(int from, T texels, int to);
    }

    private <T> void copy(
            Strips strips,
            Strips.Rows target,
            IntFunction<T> scratch,
            Function<T, MemorySegment> segment,
            Row<T> row) {
        strips.all(
                scratch,
                (y, count, texels) -> {
                    for (int i = 0; i < count; i++)
                        row.convert(origin + (y + i) * stride, texels, i * width);
                    if (texels instanceof int[] words) arrange(words, count * width);
                    long size = (long) count * width * packing.size;
                    target.move(y, count, segment.apply(texels).asSlice(0, size));
                    return true;
                });
    }

    private void shades(int from, Object texels, int to) {
        Object samples = data instanceof DataBufferByte bytes ? bytes.getData() : shorts();
        System.arraycopy(samples, from, texels, to, width);
    }

    private void longs(int from, long[] texels, int to) {
        short[] shades = shorts();
        int distance = from - to;
        int end = to + width;
        for (int i = to; i < end; i++) texels[i] = Packing.grey16(shades[i + distance] & 0xFFFF);
    }

    private void greyWords(int from, int[] texels, int to) {
        byte[] shades = bytes();
        int distance = from - to;
        for (int i = to, end = to + width; i < end; i++)
            texels[i] = GREYS[shades[i + distance] & 0xFF];
    }

    /** Gives each pixel a word, in the picture's own order. */
    private void words(int from, int[] texels, int to) {
        switch (type) {
            case TYPE_3BYTE_BGR -> triples(bytes(), from, texels, to);
            case TYPE_4BYTE_ABGR -> {
                long size = Integer.BYTES;
                var source = MemorySegment.ofArray(bytes());
                var target = MemorySegment.ofArray(texels);
                MemorySegment.copy(source, from, target, to * size, width * size);
            }
            default -> System.arraycopy(((DataBufferInt) data).getData(), from, texels, to, width);
        }
    }

    /** Puts a strip's {@link #words} in order. Loops that work in place are vectorized. */
    private void arrange(int[] texels, int count) {
        if (type == TYPE_BYTE_GRAY) return;
        if (type == TYPE_4BYTE_ABGR) moveAlphaUp(texels, count);
        else if (type != TYPE_INT_ARGB) makeOpaque(texels, count);
        if (packing == Packing.RGBA8) Packing.swapRedAndBlue(texels, 0, count);
    }

    private static void moveAlphaUp(int[] texels, int count) {
        for (int i = 0; i < count; i++) texels[i] = (texels[i] >>> 8) | (texels[i] << 24);
    }

    private static void makeOpaque(int[] texels, int count) {
        for (int i = 0; i < count; i++) texels[i] |= Packing.OPAQUE;
    }

    /** Reads each pixel with the byte after it, but for the last, which may end the array. */
    private void triples(byte[] samples, int from, int[] texels, int to) {
        int last = width - 1;
        for (int x = 0; x < last; x++) texels[to + x] = (int) WORDS.get(samples, from + 3 * x);
        int at = from + 3 * last;
        texels[to + last] =
                (samples[at] & 0xFF) | ((samples[at + 1] & 0xFF) << 8) | (samples[at + 2] << 16);
    }

    private byte[] bytes() {
        return ((DataBufferByte) data).getData();
    }

    private short[] shorts() {
        return ((DataBufferUShort) data).getData();
    }
}
