package dev.quern.runtime.picture;

import dev.quern.abi.ImageFormat;

import org.jspecify.annotations.Nullable;

import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.DataBufferInt;
import java.awt.image.DataBufferUShort;
import java.awt.image.DirectColorModel;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;

/** Makes a picture of {@link PictureWriter}'s samples, without the channels that say nothing. */
public final class NarrowestPicture {
    private static final int[] COLOR_MASKS = {0xFF0000, 0xFF00, 0xFF};
    private static final int[] COLOR_BANDS = {0, 1, 2};

    private final Strips strips;
    private final Packing packing;
    private final Strips.Rows source;
    private final int width;
    private final int height;

    private NarrowestPicture(Strips strips, Packing packing, Strips.Rows source) {
        this.strips = strips;
        this.packing = packing;
        this.source = source;
        width = strips.width();
        height = strips.height();
    }

    /**
     * A picture with no alpha if every texel is opaque.
     *
     * @param mayBeGrey whether opaque texels with no colour make a grey picture
     */
    public static BufferedImage of(
            ImageFormat format, Strips strips, Strips.Rows source, boolean mayBeGrey) {
        Packing packing = Packing.of(format);
        var maker =
                packing == null
                        ? converting(format, strips, source)
                        : new NarrowestPicture(strips, packing, source);
        return maker.picture(mayBeGrey);
    }

    private static NarrowestPicture converting(
            ImageFormat format, Strips strips, Strips.Rows source) {
        boolean hasShorts = PictureWriter.hasShorts(format.type().storage(), false);
        Packing grey = hasShorts ? Packing.GREY16 : Packing.GREY8;
        Packing color = hasShorts ? Packing.RGBA16 : Packing.BGRA8;
        return new NarrowestPicture(
                strips,
                format.order().channels() == 1 ? grey : color,
                (y, count, samples) -> {
                    MemorySegment texels = Texels.allocate(format, (long) count * strips.width());
                    source.move(y, count, texels);
                    var strip =
                            new PictureWriter(new Texels(format, texels), strips.width(), count, 1);
                    samples.copyFrom(samplesOf(strip.toBufferedImage(false)));
                });
    }

    private BufferedImage picture(boolean mayBeGrey) {
        boolean hasShorts = packing == Packing.GREY16 || packing == Packing.RGBA16;
        if (packing == Packing.GREY8 || packing == Packing.GREY16) {
            BufferedImage picture = PictureWriter.blank(width, height, 1, hasShorts);
            read(picture, (_, _) -> true);
            return picture;
        }
        BufferedImage grey = !mayBeGrey ? null : hasShorts ? grey16() : grey8();
        return grey != null ? grey : hasShorts ? color16() : color8();
    }

    private BufferedImage color8() {
        BufferedImage picture = PictureWriter.blank(width, height, 4, false);
        var data = (DataBufferInt) picture.getRaster().getDataBuffer();
        int[] pixels = data.getData();
        Check isOpaque =
                (from, to) -> {
                    if (packing == Packing.RGBA8) Packing.swapRedAndBlue(pixels, from, to);
                    int common = Packing.OPAQUE;
                    for (int i = from; i < to; i++) common &= pixels[i];
                    return common == Packing.OPAQUE;
                };
        if (!read(picture, isOpaque)) return picture;
        return new BufferedImage(
                new DirectColorModel(24, COLOR_MASKS[0], COLOR_MASKS[1], COLOR_MASKS[2]),
                Raster.createPackedRaster(data, width, height, width, COLOR_MASKS, null),
                false,
                null);
    }

    private BufferedImage color16() {
        BufferedImage picture = PictureWriter.blank(width, height, 4, true);
        short[] samples = ((DataBufferUShort) picture.getRaster().getDataBuffer()).getData();
        Check isOpaque =
                (from, to) -> {
                    int common = -1;
                    for (int i = from; i < to; i++) common &= samples[4 * i + Texels.ALPHA];
                    return common == -1;
                };
        if (!read(picture, isOpaque)) return picture;
        WritableRaster colors =
                picture.getRaster().createWritableChild(0, 0, width, height, 0, 0, COLOR_BANDS);
        return new BufferedImage(PictureWriter.model(3, true), colors, false, null);
    }

    /** Work on the pixels from one index to another, which says whether they pass. */
    private interface Check {
        boolean test(int from, int to);
    }

    /** Fills a picture whose pixels have the texels' size, and says whether all pass. */
    private boolean read(BufferedImage picture, Check check) {
        var allPass = new AtomicBoolean(true);
        long rowSize = (long) width * packing.size;
        strips.all(
                _ -> samplesOf(picture),
                (y, count, samples) -> {
                    source.move(y, count, samples.asSlice(y * rowSize, count * rowSize));
                    if (!check.test(y * width, (y + count) * width)) allPass.set(false);
                    return true;
                });
        return allPass.get();
    }

    private @Nullable BufferedImage grey8() {
        BufferedImage picture = PictureWriter.blank(width, height, 1, false);
        byte[] shades = ((DataBufferByte) picture.getRaster().getDataBuffer()).getData();
        Strips.Step<int[]> narrow =
                (y, count, texels) -> {
                    int first = y * width;
                    int length = fetch(y, count, MemorySegment.ofArray(texels));
                    int color = 0;
                    for (int i = 0; i < length; i++)
                        color |= texels[i] ^ Packing.grey8(texels[i] & 0xFF);
                    for (int i = 0; i < length; i++) shades[first + i] = (byte) texels[i];
                    return color == 0;
                };
        return strips.all(int[]::new, narrow) ? picture : null;
    }

    private @Nullable BufferedImage grey16() {
        BufferedImage picture = PictureWriter.blank(width, height, 1, true);
        short[] shades = ((DataBufferUShort) picture.getRaster().getDataBuffer()).getData();
        Strips.Step<long[]> narrow =
                (y, count, texels) -> {
                    int first = y * width;
                    int length = fetch(y, count, MemorySegment.ofArray(texels));
                    long color = 0;
                    for (int i = 0; i < length; i++)
                        color |= texels[i] ^ Packing.grey16(texels[i] & 0xFFFF);
                    for (int i = 0; i < length; i++) shades[first + i] = (short) texels[i];
                    return color == 0;
                };
        return strips.all(long[]::new, narrow) ? picture : null;
    }

    /** Reads a strip, and gives the number of its texels. */
    private int fetch(int y, int count, MemorySegment scratch) {
        source.move(y, count, scratch.asSlice(0, (long) count * width * packing.size));
        return count * width;
    }

    private static MemorySegment samplesOf(BufferedImage picture) {
        DataBuffer data = picture.getRaster().getDataBuffer();
        if (data instanceof DataBufferByte bytes) return MemorySegment.ofArray(bytes.getData());
        if (data instanceof DataBufferInt words) return MemorySegment.ofArray(words.getData());
        return MemorySegment.ofArray(((DataBufferUShort) data).getData());
    }
}
