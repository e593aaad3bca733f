package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Transfers, both in place and through staging as on a discrete GPU, against the debug device. */
@Lavapipe.Tested
class StorageTest {
    private static final int SIZE = 1001;

    @ParameterizedTest
    @ValueSource(strings = {"staging=false", "staging=true"})
    void randomTransfersAgreeWithHostMemory(String option) {
        try (Device vulkan = Device.open(Lavapipe.device(option));
                Device debug = Device.open("debug")) {
            assertEquals(transfer(debug), transfer(vulkan));
        }
    }

    private static List<String> transfer(Device device) {
        var random = new Random(3);
        List<Buffer> buffers = List.of(device.allocate(SIZE), device.allocate(SIZE));
        var reads = new ArrayList<String>();
        for (int step = 0; step < 400; step++) {
            Buffer buffer = buffers.get(random.nextInt(2));
            var bytes = new byte[random.nextInt(SIZE / 3) * 3];
            random.nextBytes(bytes);
            int room = SIZE - bytes.length + 1;
            int offset = random.nextInt(room);
            switch (random.nextInt(4)) {
                case 0 -> buffer.write(offset, bytes);
                case 1 ->
                        buffer.fill(
                                offset,
                                bytes.length,
                                MemorySegment.ofArray(new byte[] {1, 2, (byte) step}));
                case 2 ->
                        buffer.copyTo(
                                offset,
                                buffers.get(random.nextInt(2)),
                                random.nextInt(room),
                                bytes.length);
                default -> {
                    buffer.read(offset, bytes);
                    reads.add(HexFormat.of().formatHex(bytes));
                }
            }
        }
        return reads;
    }

    @Test
    void transfersLargerThanTheStagingBuffer() {
        int[] numbers = IntStream.range(0, 9_000_000).toArray();
        try (Device device = Device.open(Lavapipe.device("staging=true"))) {
            Buffer buffer = device.buffer(numbers);
            assertArrayEquals(numbers, buffer.toIntArray());
            buffer.fill(4, 12L * 2_000_000, MemorySegment.ofArray(new int[] {7, 8, 9}));
            for (int i = 0; i < 6_000_000; i++) numbers[i + 1] = 7 + i % 3;
            assertArrayEquals(numbers, buffer.toIntArray());
        }
    }
}
