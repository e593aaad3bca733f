package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.assertFails;
import static dev.quern.devices.Fixtures.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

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
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;

import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

class MappedFileTest {
    private static final int[] NUMBERS = IntStream.range(0, 2048).toArray();
    private static final Range RANGE = Range.of(64).withLocal(64);
    private static final String COPIED = "a read-only segment is copied once";
    private static final String COPY =
            "kernel void copy(global int *from, global int *to) { to[get_global_id(0)] = from[get_global_id(0)]; }";

    private static final String WRITERS =
            """
            #define I get_global_id(0)
            #define WRITER(name) kernel void name(const global int *file, global int *other)
            #define P ((global int *)file)
            WRITER(plain) { P[I] = 1; }
            WRITER(update) { P[I] += other[I]; }
            WRITER(some_lanes) { if (I == 37) P[I] = 1; }
            WRITER(loop) { for (int i = 0; i < other[0] + 100; i++) P[I + i] += i; }
            WRITER(atomic) { atomic_inc(P); }
            WRITER(exchange) { atomic_cmpxchg(P + I, -1, 1); }
            WRITER(vector) { vstore4((int4)1, I, P); }
            WRITER(halves) { vstore_half(1.0f, I, (global half *)file); }
            WRITER(copied) {
                local int from[64];
                from[I] = 1;
                barrier(CLK_LOCAL_MEM_FENCE);
                event_t done = async_work_group_copy(P, from, 64, 0);
                wait_group_events(1, &done);
            }
            WRITER(chosen) { (I % 2 ? P : other)[I] = 1; }
            WRITER(stored) {
                global int *volatile both[] = {P, other};
                both[other[0]][I] = 1;
            }
            WRITER(integer) {
                volatile ulong address = (ulong)file;
                *(global int *)address = 1;
            }
            __attribute__((noinline)) void set(global int *p) { p[I] = 1; }
            WRITER(called) { set(other); set(P); }
            """;

    @TempDir private Path folder;

    private MemorySegment map(MapMode mode, Arena arena) throws IOException {
        Path file = folder.resolve("numbers");
        if (!Files.exists(file))
            Files.write(file, MemorySegment.ofArray(NUMBERS).toArray(JAVA_BYTE));
        try (var channel =
                FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            return channel.map(mode, 0, channel.size(), arena);
        }
    }

    @OnEveryDevice(notOnVulkan = COPIED)
    void aFileIsUsedInPlace(Device device) throws IOException {
        Kernel copy = kernel(device, COPY);
        Buffer to = device.allocate(4);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment shared = map(MapMode.READ_WRITE, arena);
            MemorySegment own = map(MapMode.PRIVATE, arena);
            Buffer overShared = device.buffer(map(MapMode.READ_ONLY, arena).asSlice(4100));
            Buffer overOwn = device.buffer(own.asReadOnly());
            shared.set(JAVA_INT, 4104, -1);
            own.set(JAVA_INT, 0, -2);
            copy.withoutBoundsChecks().run(Range.of(1), overShared.slice(4, 4), to);
            assertArrayEquals(new int[] {-1}, to.toIntArray());
            copy.run(Range.of(1), overOwn, to);
            assertArrayEquals(new int[] {-2}, to.toIntArray());
            assertFails(
                    LaunchException.class, () -> copy.run(Range.of(1), to, overOwn), "read-only");
        }
    }

    @OnEveryDevice
    @EnabledOnOs(OS.LINUX)
    void theArenaMayBeClosedOnceTheBufferIsMade(Device device) throws IOException {
        Buffer file;
        MemorySegment mapped;
        try (Arena arena = Arena.ofConfined()) {
            mapped = map(MapMode.READ_ONLY, arena);
            file = device.buffer(mapped);
        }
        Buffer to = device.allocate(file.size());
        device.queue().run(kernel(device, COPY), Range.of(NUMBERS.length), file, to).join();
        assertArrayEquals(NUMBERS, to.toIntArray());
        assertArrayEquals(NUMBERS, file.toIntArray());
        assertThrows(IllegalStateException.class, () -> device.buffer(mapped));
    }

    @OnEveryDevice(notOnVulkan = COPIED)
    void everyKindOfWriteIsABadAccess(Device device) throws IOException {
        Buffer file = device.buffer(map(MapMode.READ_ONLY, Arena.ofAuto()));
        for (Kernel writer : device.build(WRITERS).kernels()) {
            for (Kernel kernel : List.of(writer, writer.withoutBoundsChecks())) {
                Buffer other = device.allocate(256);
                var e =
                        assertThrows(
                                LaunchException.class,
                                () -> kernel.run(RANGE, file, other),
                                kernel.name());
                assertTrue(
                        e.getMessage().contains("argument 'file', which is constant or read-only"),
                        e.getMessage());
                assertTrue(Objects.requireNonNull(e.badAccess()).isWrite());
            }
        }
        assertArrayEquals(NUMBERS, file.toIntArray());
    }

    @OnEveryDevice(notOnVulkan = COPIED, everyWidth = true)
    void aWriteThatIsNotMadeIsNoFault(Device device) throws IOException {
        Kernel clip =
                kernel(
                        device,
                        "kernel void clip(global int *p, int most) { if (p[get_global_id(0)] > most) p[get_global_id(0)] = most; }");
        Buffer writable = device.buffer(NUMBERS);
        Buffer file = device.buffer(map(MapMode.READ_ONLY, Arena.ofAuto()));
        clip.run(RANGE, writable, 100);
        clip.run(RANGE, file, 100);
        Range wider = Range.of(128);
        assertFails(
                LaunchException.class,
                () -> clip.run(wider, file, 126),
                "work-item (127, 0, 0)",
                "offset 508");
        clip.run(wider, writable, 126);
        assertEquals(126, writable.toIntArray()[127]);
    }

    @OnEveryDevice(notOnVulkan = COPIED)
    void theHostAndImagesCannotWriteEither(Device device) throws IOException {
        MemorySegment mapped = map(MapMode.READ_ONLY, Arena.ofAuto());
        Buffer file = device.buffer(mapped);
        Buffer other = device.allocate(4);
        var descriptor = ImageDescriptor.of(ImageShape.IMAGE1D, ImageFormat.RGBA8, NUMBERS.length);
        Image image = device.image(descriptor, mapped);
        Program program =
                device.build(
                        """
                        kernel void get(read_only image1d_t i, global int *p) { *p = read_imagef(i, 9).x * 255 + 0.5f; }
                        kernel void put(write_only image1d_t i) { write_imagef(i, 0, (float4)1); }
                        """);
        List<Runnable> writes =
                List.of(
                        () -> file.write(0, new int[1]),
                        () -> file.slice(4, 4).fill(1),
                        () -> other.copyTo(file),
                        () -> device.queue().fill(file, 1).join(),
                        () -> image.fill(1),
                        () -> program.kernel("put").run(Range.of(1), image));
        for (Runnable write : writes)
            assertFails(ArgumentException.class, write::run, "read-only mapped file");
        program.kernel("get").run(Range.of(1), image, other);
        assertArrayEquals(new int[] {9}, other.toIntArray());
    }

    @OnEveryDevice
    void otherReadOnlySegmentsAndNioBuffersAreCopied(Device device) throws IOException {
        var copies = new ArrayList<Buffer>();
        Image image;
        try (Arena arena = Arena.ofConfined()) {
            var bytes = map(MapMode.READ_ONLY, arena).asByteBuffer();
            copies.add(device.buffer(MemorySegment.ofArray(NUMBERS).asReadOnly()));
            copies.add(device.buffer(arena.allocateFrom(JAVA_INT, NUMBERS).asReadOnly()));
            copies.add(device.buffer(bytes));
            image =
                    device.image(
                            ImageDescriptor.of(
                                    ImageShape.IMAGE1D, ImageFormat.RGBA8, NUMBERS.length),
                            bytes);
        }
        image.fill(0);
        Kernel copy = kernel(device, COPY);
        for (Buffer buffer : copies) {
            copy.run(Range.of(1), device.buffer(new int[] {-1}), buffer);
            assertArrayEquals(new int[] {-1, 1}, buffer.slice(0, 8).toIntArray());
        }
    }
}
