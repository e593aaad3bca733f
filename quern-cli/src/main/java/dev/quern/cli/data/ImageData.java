package dev.quern.cli.data;

import dev.quern.abi.DataLayout;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ScalarType;
import dev.quern.runtime.picture.PictureWriter;
import dev.quern.runtime.picture.Texels;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * An image's texels on the host.
 *
 * @param shape the shape that they have in a .npy file
 */
public record ImageData(ImageDescriptor descriptor, MemorySegment bytes, List<Long> shape) {
    /** Texels with no .npy file behind them. Their shape is height, width and channels, in 2D. */
    public static ImageData of(ImageDescriptor descriptor, MemorySegment bytes) {
        var shape = new ArrayList<Long>();
        for (int axis = descriptor.shape().axes() - 1; axis >= 0; axis--) {
            shape.add((long) descriptor.extent(axis, 0));
        }
        // Mip levels differ in size, so their texels lie in one row.
        if (descriptor.mipLevels() > 1) {
            shape.clear();
            shape.add(bytes.byteSize() / descriptor.format().texelSize());
        }
        shape.add((long) descriptor.format().order().channels());
        return new ImageData(descriptor, bytes, shape);
    }

    /** The same for an image that may have gaps between its rows, which are dropped. */
    public static ImageData withoutGaps(ImageDescriptor descriptor, MemorySegment bytes) {
        ImageDescriptor tight = descriptor.withRowLength(descriptor.width());
        if (tight.equals(descriptor)) return of(tight, bytes);
        return of(tight, BufferData.restride(bytes, descriptor.rowPitch(0), tight.rowPitch(0)));
    }

    /** The texels of one mip level. */
    public MemorySegment level(int level) {
        long start = descriptor.levelOffset(level);
        return bytes.asSlice(start, descriptor.levelOffset(level + 1) - start);
    }

    /** The same image with other contents. */
    public ImageData with(MemorySegment contents) {
        return new ImageData(descriptor, contents, shape);
    }

    public NpyArray toNpy() {
        return new NpyArray(descriptor.format().type().storage(), shape, bytes);
    }

    public PictureWriter toPicture() {
        var texels = new Texels(descriptor.format(), level(0));
        return new PictureWriter(
                texels, descriptor.width(), descriptor.extent(1, 0), descriptor.extent(2, 0));
    }

    /** The stored values as nested lists: slices, rows, texels and, if several, channels. */
    public List<Object> values(BufferData.ScalarView view) {
        ScalarType scalar = descriptor.format().type().storage();
        DataLayout element = new DataLayout.Numeric(scalar, descriptor.format().order().channels());
        for (int axis = 0; axis < descriptor.shape().axes() - 1; axis++) {
            element = new DataLayout.Array(element, descriptor.extent(axis, 0));
        }
        return new BufferData(element, level(0), scalar, shape).values(view);
    }
}
