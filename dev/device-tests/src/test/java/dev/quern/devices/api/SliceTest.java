package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.assertFails;
import static dev.quern.devices.Fixtures.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Image;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Range;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

class SliceTest {
    private static final String COUNT =
            "kernel void count(global int *p) { p[get_global_id(0)] = get_global_id(0) + 1; }";

    @OnEveryDevice(staging = true)
    void aSliceStartsAtAnyElement(Device device) {
        List<String> types = List.of("char", "short", "int", "long");
        for (int log = 0; log < types.size(); log++) {
            int width = 1 << log;
            Kernel count = kernel(device, COUNT.replace("int", types.get(log)));
            Buffer whole = device.allocate(512);
            for (int first : new int[] {0, 1, 3, 33}) {
                whole.fill((byte) -1);
                count.run(Range.of(5), whole.slice((long) first * width, 5L * width));
                var expected = new byte[512];
                Arrays.fill(expected, (byte) -1);
                Arrays.fill(expected, first * width, (first + 5) * width, (byte) 0);
                for (int i = 0; i < 5; i++) expected[(first + i) * width] = (byte) (i + 1);
                assertArrayEquals(expected, whole.toByteArray(), width + " bytes at " + first);
            }
        }
    }

    @OnEveryDevice(staging = true)
    void transfersCountFromTheSlice(Device device) {
        Buffer whole = device.buffer(new byte[] {0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
        Buffer inner = whole.slice(1, 8).slice(2, 3);
        assertArrayEquals(new byte[] {3, 4, 5}, inner.toByteArray());
        inner.copyTo(whole.slice(4, 3));
        inner.write(0, new byte[] {-1});
        whole.slice(7, 2).fill((byte) -2);
        assertArrayEquals(new byte[] {0, 1, 2, -1, 3, 4, 5, -2, -2, 9}, whole.toByteArray());
        var wrapped = new byte[4];
        inner.copyTo(device.buffer(MemorySegment.ofArray(wrapped)).slice(1, 3));
        assertArrayEquals(new byte[] {0, -1, 3, 4}, wrapped);
        assertEquals(0, whole.slice(10, 0).toByteArray().length);
        assertFails(ArgumentException.class, () -> inner.write(2, new byte[2]), "buffer of 3");
        assertFails(ArgumentException.class, () -> inner.slice(1, 3), "buffer of 3");
        assertFails(ArgumentException.class, () -> inner.slice(-1, 1), "offset -1");
    }

    @OnEveryDevice
    void aKernelHasTheSlicesBounds(Device device) {
        Buffer whole = device.allocate(64);
        Kernel put = kernel(device, "kernel void put(global int *p, int i) { p[i] = 1; }");
        for (int index : new int[] {-1, 3}) {
            assertFails(
                    LaunchException.class,
                    () -> put.run(Range.of(1), whole.slice(20, 12), index),
                    "offset " + 4 * index + " of argument 'p', which has 12 bytes");
        }
        assertFails(LaunchException.class, () -> put.run(Range.of(1), whole.slice(64, 0), 0));
        assertArrayEquals(new int[16], whole.toIntArray());
    }

    @OnEveryDevice(staging = true)
    void overlappingSlicesSeeEachOthersWrites(Device device) {
        Kernel carry =
                kernel(
                        device,
                        """
                        kernel void carry(global int *from, global int *to) {
                            for (int i = 0; i < 6; i++) to[i] = from[i] + 1;
                        }
                        """);
        for (Buffer whole :
                List.of(device.allocate(32), device.buffer(MemorySegment.ofArray(new int[8])))) {
            carry.run(Range.of(1), whole.slice(4, 24), whole.slice(8, 24));
            assertArrayEquals(new int[] {0, 0, 1, 2, 3, 4, 5, 6}, whole.toIntArray());
        }
    }

    @OnEveryDevice(staging = true)
    void anImageMayLieInASlice(Device device) {
        for (ImageShape shape : List.of(ImageShape.IMAGE1D, ImageShape.IMAGE1D_BUFFER)) {
            Kernel swap =
                    kernel(
                            device,
                            """
                            kernel void swap(read_only TYPE from, write_only TYPE to) {
                                int i = get_global_id(0);
                                write_imagef(to, i, read_imagef(from, i).wzyx);
                            }
                            """
                                    .replace(
                                            "TYPE",
                                            shape == ImageShape.IMAGE1D
                                                    ? "image1d_t"
                                                    : "image1d_buffer_t"));
            int[] texels = IntStream.range(0, 8).map(i -> 0x01020300 + i).toArray();
            Buffer whole = device.buffer(texels);
            var descriptor = ImageDescriptor.of(shape, ImageFormat.RGBA8, 2);
            Image from = device.image(descriptor, whole.slice(4, 8));
            Image to = device.image(descriptor, whole.slice(20, 8));
            swap.run(Range.of(2), from, to);
            texels[5] = Integer.reverseBytes(texels[1]);
            texels[6] = Integer.reverseBytes(texels[2]);
            assertArrayEquals(texels, whole.toIntArray(), shape.toString());
        }
    }

    @OnEveryDevice
    void aSliceClosesWithItsBufferButNotTheReverse(Device device) {
        Kernel count = kernel(device, COUNT);
        Buffer whole = device.allocate(16);
        Buffer first = whole.slice(0, 8);
        Buffer inner = first.slice(4, 4);
        Buffer second = whole.slice(8, 8);
        first.close();
        assertFails(IllegalStateException.class, inner::toIntArray, "slice is closed");
        count.run(Range.of(2), second);
        assertArrayEquals(new int[] {0, 0, 1, 2}, whole.toIntArray());
        whole.close();
        assertFails(
                IllegalStateException.class,
                () -> count.run(Range.of(2), second),
                "buffer is closed");
        assertFails(IllegalStateException.class, () -> whole.slice(0, 4), "buffer is closed");
        second.close();
    }
}
