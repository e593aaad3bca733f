package dev.quern.cli.data;

import dev.quern.abi.DataLayout;
import dev.quern.abi.ScalarType;
import dev.quern.runtime.picture.Picture;
import dev.quern.runtime.picture.PictureWriter;
import dev.quern.runtime.picture.Texels;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Pictures as the contents of buffers, by way of an array shaped H×W×C. */
public final class BufferPictures {
    private static final List<String> ENDINGS =
            List.of(".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff");
    private static final int MAX_CHANNELS = 4;

    private BufferPictures() {}

    public static boolean isPictureFile(String name) {
        return ENDINGS.stream().anyMatch(name.toLowerCase(Locale.ROOT)::endsWith);
    }

    /**
     * A picture as the elements that a pointer points to. A vector of 3 or 4 takes a pixel as RGB
     * or RGBA, and anything else takes the channels that the picture has.
     *
     * @throws DataException if the elements are integers that cannot hold the samples
     */
    public static BufferData toBuffer(Picture picture, DataLayout pointee) {
        ScalarType samples = picture.sampleType();
        ScalarType type =
                pointee instanceof DataLayout.Opaque ? samples : BufferData.commonScalar(pointee);
        if (!holds(type, samples)) {
            throw new DataException(
                    "the picture has %s samples, which %s cannot hold"
                            .formatted(samples.keyword(), type.keyword()));
        }
        int lanes = pointee instanceof DataLayout.Numeric vector ? vector.lanes() : 1;
        int channels = lanes == 3 || lanes == 4 ? lanes : picture.channels();
        var shape = new ArrayList<>(List.of((long) picture.height(), (long) picture.width()));
        if (picture.pages() > 1) shape.addFirst((long) picture.pages());
        if (channels > 1) shape.add((long) channels);
        long count = (long) picture.width() * picture.height() * picture.pages() * channels;
        MemorySegment bytes = HostMemory.zeros(count * type.size());
        picture.copyTo(new Texels(type, channels, bytes));
        return BufferData.from(new NpyArray(type, shape, bytes), pointee);
    }

    private static boolean holds(ScalarType type, ScalarType samples) {
        if (type == samples || type.isFloat()) return true;
        if (samples.isFloat() || (samples.isSigned() && !type.isSigned())) return false;
        return type.size() > samples.size();
    }

    /**
     * A buffer as a picture, or null unless it is shaped H×W or D×H×W, with or without channels.
     */
    public static @Nullable PictureWriter toPicture(BufferData buffer) {
        if (buffer.extent().size() < 2 || buffer.length() == 0) return null;
        boolean isWideInteger = !buffer.scalar().isFloat() && buffer.scalar().size() == Long.BYTES;
        NpyArray array = buffer.toNpy();
        var sizes = new ArrayList<>(array.shape().reversed());
        long channels =
                sizes.size() > 2 && sizes.getFirst() <= MAX_CHANNELS ? sizes.removeFirst() : 1;
        if (sizes.size() > 3 || isWideInteger) return null;
        return new PictureWriter(
                new Texels(array.type(), (int) channels, array.data()),
                Math.toIntExact(sizes.get(0)),
                Math.toIntExact(sizes.get(1)),
                sizes.size() == 3 ? Math.toIntExact(sizes.get(2)) : 1);
    }
}
