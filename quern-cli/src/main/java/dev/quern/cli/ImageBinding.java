package dev.quern.cli;

import dev.quern.abi.DataLayout;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageShape;
import dev.quern.abi.ScalarType;
import dev.quern.analysis.image.ImageCall;
import dev.quern.analysis.image.ImageUse;
import dev.quern.analysis.image.Origin;
import dev.quern.cli.data.BufferData;
import dev.quern.cli.data.BufferData.ScalarView;
import dev.quern.cli.data.HostMemory;
import dev.quern.cli.data.ImageData;
import dev.quern.cli.data.ImageText;
import dev.quern.cli.data.NpyArray;
import dev.quern.cli.range.Operand;
import dev.quern.intel.resource.ImageUses;
import dev.quern.runtime.Device;
import dev.quern.runtime.Image;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.internal.Internals;
import dev.quern.runtime.picture.PictureWriter;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The argument of an image parameter. */
record ImageBinding(Image value, ImageData first, boolean isDeep) implements Binding.Data {
    static ImageBinding parse(String text, Kernel kernel, int index, ImageShape shape)
            throws IOException {
        ImageUses uses = Internals.imageUses(kernel);
        ScalarType sampled = null;
        for (ScalarType type : List.of(ScalarType.UINT, ScalarType.INT, ScalarType.FLOAT)) {
            if (uses.isUsedAs(index, type)) sampled = type;
        }
        boolean bytewise = false;
        for (ImageUse use : uses.taking(new Origin.Argument(index))) {
            bytewise |= use.kind().isMedia() || use.kind() == ImageCall.Kind.SUB_GROUP_BLOCK;
        }
        Device device = kernel.program().device();
        int longestSide = device.info().limits().maxImage2dSize();
        var source = new ImageText(text, shape, sampled, bytewise);
        ImageData data = source.load(longestSide);
        return new ImageBinding(
                device.image(data.descriptor(), data.bytes().asReadOnly()), data, source.isDeep());
    }

    @Override
    public Operand operand(String name) {
        ImageDescriptor image = value.descriptor();
        var extent = new ArrayList<Long>();
        for (int axis = 0; axis < image.shape().axes(); axis++) {
            extent.add((long) image.extent(axis, 0));
        }
        return new Operand(name, Operand.Kind.IMAGE, extent, 1);
    }

    @Override
    public int pages() {
        return value.descriptor().extent(2, 0);
    }

    @Override
    public Snapshot read() {
        ImageData now = first.with(HostMemory.zeros(value.descriptor().byteSize()));
        for (int level = 0; level < value.descriptor().mipLevels(); level++)
            value.read(value.region(level), now.level(level));
        return new Contents(now);
    }

    @Override
    public void restore() {
        for (int level = 0; level < value.descriptor().mipLevels(); level++)
            value.write(value.region(level), first.level(level));
    }

    private record Contents(ImageData image) implements Snapshot {
        @Override
        public BufferData data() {
            NpyArray array = image.toNpy();
            return BufferData.of(new DataLayout.Numeric(array.type(), 1), array.data());
        }

        @Override
        public List<Object> values(ScalarView view) {
            return image.values(view);
        }

        @Override
        public NpyArray toNpy() {
            return image.toNpy();
        }

        @Override
        public PictureWriter toPicture() {
            return image.toPicture();
        }
    }
}
