package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.assertFails;
import static dev.quern.devices.Fixtures.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.DeviceException;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Range;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

class BufferTest {
    private static final String DOUBLE =
            "kernel void k(global int *x) { x[get_global_id(0)] *= 2; }";

    @OnEveryDevice
    void arraysAreCopiedAndBytesHaveNoType(Device device) {
        float[] floats = {1f, -2f};
        Buffer buffer = device.buffer(floats);
        floats[0] = 5;
        assertArrayEquals(new int[] {0x3f800000, 0xc0000000}, buffer.toIntArray());
        assertArrayEquals(new long[] {0xc00000003f800000L}, buffer.toLongArray());
        assertArrayEquals(new short[] {0, 0x3f80, 0, (short) 0xc000}, buffer.toShortArray());
    }

    @OnEveryDevice
    void rangesAreReadWrittenFilledAndCopied(Device device) {
        Buffer buffer = device.allocate(28);
        assertArrayEquals(new int[7], buffer.toIntArray());
        buffer.fill(9);
        buffer.fill(4, 24, MemorySegment.ofArray(new int[] {1, 2}));
        buffer.write(24, new int[] {7});
        buffer.copyTo(0, buffer, 4, 12);
        assertArrayEquals(new int[] {9, 9, 1, 2, 2, 1, 7}, buffer.toIntArray());
        Buffer other = device.allocate(32);
        buffer.copyTo(other);
        var tail = new int[3];
        other.read(20, tail);
        assertArrayEquals(new int[] {1, 7, 0}, tail);
    }

    @OnEveryDevice
    void nioBuffersKeepTheirNumbersInEitherByteOrder(Device device) {
        FloatBuffer bigEndian = ByteBuffer.allocateDirect(12).asFloatBuffer();
        bigEndian.put(new float[] {1, 2, 3}).position(1);
        Buffer buffer = device.buffer(bigEndian);
        assertArrayEquals(new float[] {2, 3}, buffer.toFloatArray());
        buffer.write(4, FloatBuffer.wrap(new float[] {8}));
        buffer.read(0, bigEndian);
        assertEquals(FloatBuffer.wrap(new float[] {2, 8}), bigEndian);
    }

    @OnEveryDevice
    void aRangeOutsideIsRefused(Device device) {
        Buffer buffer = device.allocate(6);
        assertFails(ArgumentException.class, () -> buffer.write(4, new int[1]), "offset 4");
        assertFails(ArgumentException.class, () -> buffer.read(-1, new byte[1]), "offset -1");
        assertFails(ArgumentException.class, () -> buffer.copyTo(device.allocate(5)), "6 bytes");
        assertFails(ArgumentException.class, () -> buffer.fill(0), "pattern of 4");
        assertFails(ArgumentException.class, buffer::toIntArray, "4-byte");
        assertFails(DeviceException.class, () -> device.allocate(Long.MAX_VALUE), "limit");
    }

    @OnEveryDevice
    void aNativeSegmentIsSharedWhateverItsAlignment(Device device) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment segment = arena.allocate(4 * 65, 64).asSlice(4);
            Buffer buffer = device.buffer(segment);
            segment.setAtIndex(ValueLayout.JAVA_INT, 63, 21);
            kernel(device, DOUBLE).run(Range.of(64), buffer);
            assertEquals(42, segment.getAtIndex(ValueLayout.JAVA_INT, 63));
        }
    }

    @OnEveryDevice
    void aHeapSegmentIsSharedAndAReadOnlyOneIsCopied(Device device) {
        int[] numbers = {1, 2};
        Buffer shared = device.buffer(MemorySegment.ofArray(numbers));
        Buffer copied = device.buffer(MemorySegment.ofArray(numbers).asReadOnly());
        numbers[0] = 5;
        Kernel kernel = kernel(device, DOUBLE);
        kernel.run(Range.of(2), shared);
        kernel.run(Range.of(2), copied);
        assertArrayEquals(new int[] {10, 4}, numbers);
        assertArrayEquals(new int[] {2, 4}, copied.toIntArray());
    }

    @OnEveryDevice
    void aSegmentWhoseArenaIsClosedIsNeverTouched(Device device) {
        Buffer buffer;
        try (Arena arena = Arena.ofConfined()) {
            buffer = device.buffer(arena.allocate(4));
        }
        Kernel kernel = kernel(device, DOUBLE);
        assertFails(
                IllegalStateException.class, () -> kernel.run(Range.of(1), buffer), "'x'", "arena");
    }
}
