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
        shape.add((long) descriptor.format().order().channels());
        return new ImageData(descriptor, bytes, shape);
    }

    /** The same image with other contents. */
    public ImageData with(MemorySegment contents) {
        return new ImageData(descriptor, contents, shape);
    }

    public NpyArray toNpy() {
        return new NpyArray(descriptor.format().type().storage(), shape, bytes);
    }

    public PictureWriter toPicture() {
        var texels = new Texels(descriptor.format(), bytes);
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
        return new BufferData(element, bytes, scalar, shape).values(view);
    }
}
