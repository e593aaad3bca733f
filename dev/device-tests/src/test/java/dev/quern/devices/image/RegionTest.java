package dev.quern.devices.image;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Device;
import dev.quern.runtime.Image;
import dev.quern.runtime.Region;

/** Regions in mip levels after the first. */
class RegionTest {
    @OnEveryDevice
    void atLevelMovesABoxToThatLevel(Device device) {
        var format = new ImageFormat(ChannelOrder.R, ChannelType.SIGNED_INT32);
        Image image =
                device.image(ImageDescriptor.of(ImageShape.IMAGE2D, format, 4, 4).withMipLevels(3));
        Region column = Region.of(1, 0, 1, 2);
        image.write(column.atLevel(1), new int[] {7, 8});
        var level = new int[4];
        image.read(image.region(1), level);
        assertArrayEquals(new int[] {0, 7, 0, 8}, level);
        assertArrayEquals(new int[16], image.toIntArray());
        assertThrows(ArgumentException.class, () -> image.fill(column.atLevel(2), 1));
        assertThrows(ArgumentException.class, () -> column.atLevel(-1));
    }
}
