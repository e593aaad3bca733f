package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.assertFails;
import static dev.quern.devices.Fixtures.kernel;
import static dev.quern.devices.Fixtures.start;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Image;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Wrapped segments behave on every device as native memory does on {@code cpu}. */
class WrappedSegmentTest {
    private static final Range ONE = Range.of(1);

    /** A heap segment and a native one. */
    private static List<MemorySegment> segments(int size) {
        return List.of(
                MemorySegment.ofArray(new long[size / 8]), Arena.ofAuto().allocate(size, 128));
    }

    private static void together(Runnable one, Runnable other) throws Exception {
        FutureTask<?> task = start(one);
        other.run();
        task.get();
    }

    @OnEveryDevice(staging = true)
    void oneArrayWrappedTwiceGetsTheResultsAndShowsLaterChanges(String name) {
        String source =
                """
                kernel void k(global float *out, const global float *in) {
                    out[get_global_id(0)] = 2 * in[get_global_id(0)];
                }
                """;
        try (Device device = Device.open(name)) {
            float[] data = {1, 2, 3};
            Buffer out = device.buffer(MemorySegment.ofArray(data));
            Buffer in = device.buffer(MemorySegment.ofArray(data));
            Kernel kernel = kernel(device, source);
            kernel.prepare(Range.of(3), out, in);
            assertArrayEquals(new float[] {1, 2, 3}, data);
            kernel.run(Range.of(3), out, in);
            assertArrayEquals(new float[] {2, 4, 6}, data);
            data[1] = 10;
            kernel.run(Range.of(3), in, out);
            assertArrayEquals(new float[] {4, 20, 12}, data);
        }
    }

    @OnEveryDevice(staging = true)
    void slicesOverlapForTheKernelAtAnyOffset(String name) {
        String source =
                """
                kernel void bytes(global uchar *a, global uchar *b, const global uchar *c) {
                    for (int i = 0; i < 40; i++) { a[i] += c[39 - i]; b[i] ^= a[i / 2] + i; }
                }
                kernel void words(global uint *a, global uint4 *b, const global uint *c) {
                    for (int i = 0; i < 2; i++) { a[i] += c[9 - i]; b[i] += vload4(i, a); }
                }
                """;
        int[][] starts = {
            {0, 0, 0}, {0, 16, 32}, {4, 8, 20}, {1, 2, 3}, {37, 0, 75}, {5, 5, 50}, {3, 35, 19}
        };
        var random = new Random(1);
        try (Device device = Device.open(name)) {
            Program program = device.build(source);
            for (MemorySegment all : segments(128)) {
                for (int[] at : starts) {
                    var model = new byte[128];
                    random.nextBytes(model);
                    all.copyFrom(MemorySegment.ofArray(model));
                    Object[] slices =
                            Arrays.stream(at)
                                    .mapToObj(start -> device.buffer(all.asSlice(start, 40)))
                                    .toArray();
                    program.kernel("bytes").run(ONE, slices);
                    program.kernel("words").run(ONE, slices);
                    runOnTheHost(model, at[0], at[1], at[2]);
                    assertArrayEquals(model, all.toArray(JAVA_BYTE), Arrays.toString(at));
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"flags=-arch=spir", "flags=-physical-storage-buffers"})
    @Lavapipe.Tested
    void slicesOverlapWithOtherKindsOfPointer(String option) {
        slicesOverlapForTheKernelAtAnyOffset(Lavapipe.device(option));
    }

    private static void runOnTheHost(byte[] all, int a, int b, int c) {
        for (int i = 0; i < 40; i++) {
            all[a + i] += all[c + 39 - i];
            all[b + i] ^= (byte) (all[a + i / 2] + i);
        }
        MemorySegment words = MemorySegment.ofArray(all);
        for (long i = 0; i < 2; i++) {
            add(words, a + 4 * i, words.get(JAVA_INT_UNALIGNED, c + 4 * (9 - i)));
            int[] lanes = words.asSlice(a + 16 * i, 16).toArray(JAVA_INT_UNALIGNED);
            for (int lane = 0; lane < 4; lane++) add(words, b + 16 * i + 4L * lane, lanes[lane]);
        }
    }

    private static void add(MemorySegment words, long offset, int value) {
        words.set(JAVA_INT_UNALIGNED, offset, words.get(JAVA_INT_UNALIGNED, offset) + value);
    }

    @OnEveryDevice(staging = true)
    void imagesShareTheirSegments(String name) {
        String source =
                """
                kernel void twice(read_only image2d_t in, write_only image2d_t out) {
                    int2 at = (int2)(get_global_id(0), get_global_id(1));
                    write_imagef(out, at, 2 * read_imagef(in, at));
                }
                kernel void mixed(global float *all, read_only image2d_t in) {
                    all[0] = read_imagef(in, (int2)(1, 1)).x;
                }
                """;
        var square = ImageDescriptor.of(ImageShape.IMAGE2D, ImageFormat.R_FLOAT, 2, 2);
        try (Device device = Device.open(name)) {
            Program program = device.build(source);
            for (MemorySegment all : segments(40)) {
                Image in = device.image(square, all.asSlice(4, 16));
                Image out = device.image(square, device.buffer(all.asSlice(20)));
                all.copyFrom(MemorySegment.ofArray(new float[] {0, 1, 2, 3, 4, 0, 0, 0, 0, 9}));
                program.kernel("twice").run(Range.of(2, 2), in, out);
                program.kernel("mixed").run(ONE, device.buffer(all), out);
                assertArrayEquals(
                        new float[] {8, 1, 2, 3, 4, 2, 4, 6, 8, 9}, all.toArray(JAVA_FLOAT));
                assertArrayEquals(new float[] {2, 4, 6, 8}, out.toFloatArray());
            }
        }
    }

    @OnEveryDevice(staging = true)
    void threadsAndDevicesWriteAlternateBytes(String name) throws Exception {
        String source =
                "kernel void k(global uchar *p, int odd) { p[2 * get_global_id(0) + odd]++; }";
        int rounds = 30;
        var expected = new byte[2048];
        Arrays.fill(expected, (byte) (3 * rounds));
        try (Device device = Device.open(name);
                Device cpu = Device.open()) {
            Kernel own = kernel(device, source);
            Kernel foreign = kernel(cpu, source);
            for (MemorySegment all : segments(expected.length)) {
                Buffer shared = device.buffer(all);
                for (Buffer second : List.of(shared, device.buffer(all), cpu.buffer(all))) {
                    Kernel other = second.device() == cpu ? foreign : own;
                    together(
                            () -> repeat(rounds, () -> own.run(Range.of(1024), shared, 0)),
                            () -> repeat(rounds, () -> other.run(Range.of(1024), second, 1)));
                }
                assertArrayEquals(expected, all.toArray(JAVA_BYTE));
            }
        }
    }

    private static void repeat(int times, Runnable action) {
        for (int i = 0; i < times; i++) action.run();
    }

    @OnEveryDevice(staging = true)
    void launchesAtOnceLoseNoAtomicUpdate(String name) throws Exception {
        try (Device device = Device.open(name)) {
            Kernel count =
                    kernel(device, "kernel void k(global int *p, int i) { atomic_inc(p + i); }");
            for (MemorySegment all : segments(16)) {
                Buffer low = device.buffer(all.asSlice(0, 8));
                Buffer high = device.buffer(all.asSlice(4, 8));
                together(
                        () -> repeat(40, () -> count.run(Range.of(2000), low, 1)),
                        () -> repeat(40, () -> count.run(Range.of(2000), high, 0)));
                assertArrayEquals(new int[] {0, 160_000, 0, 0}, all.toArray(JAVA_INT));
            }
        }
    }

    @OnEveryDevice(staging = true)
    void slicesThatDoNotOverlapTakeAtomicsAtAnyOffset(String name) {
        String source =
                "kernel void k(global int *a, global int *b) { atomic_inc(a); atomic_add(b, 2); }";
        var bytes = new byte[12];
        MemorySegment all = MemorySegment.ofArray(bytes);
        try (Device device = Device.open(name)) {
            kernel(device, source)
                    .run(
                            Range.of(9),
                            device.buffer(all.asSlice(1, 4)),
                            device.buffer(all.asSlice(8)));
        }
        assertArrayEquals(new byte[] {0, 9, 0, 0, 0, 0, 0, 0, 18, 0, 0, 0}, bytes);
    }

    @OnEveryDevice(staging = true)
    void theHostKeepsWhatItWritesBesideAKernel(String name) throws Exception {
        try (Device device = Device.open(name)) {
            Kernel even =
                    kernel(device, "kernel void k(global uchar *p) { p[2 * get_global_id(0)]++; }");
            for (MemorySegment all : segments(64)) {
                Buffer buffer = device.buffer(all);
                FutureTask<?> launches =
                        start(() -> repeat(50, () -> even.run(Range.of(32), buffer)));
                for (byte count = 0; !launches.isDone(); count++) {
                    assertEquals(count, all.get(JAVA_BYTE, 9));
                    all.set(JAVA_BYTE, 9, (byte) (count + 1));
                    Thread.onSpinWait();
                }
                launches.get();
                assertEquals(50, all.get(JAVA_BYTE, 8));
            }
        }
    }

    @OnEveryDevice(notOnVulkan = "launches run one after another")
    void aLaunchStartsAndEndsWhileAnotherUsesTheArray(Device device) throws Exception {
        String source =
                """
                kernel void wait(global int *p, volatile global int *flag) {
                    p[0] = flag[0] = 1;
                    while (!flag[1]) {}
                }
                kernel void add(global int *p) { p[1] += 10; }
                """;
        Program program = device.build(source);
        var data = new int[2];
        Buffer buffer = device.buffer(MemorySegment.ofArray(data));
        Buffer flag = device.allocate(8);
        FutureTask<?> waiting = start(() -> program.kernel("wait").run(ONE, buffer, flag));
        while (flag.toIntArray()[0] == 0 && !waiting.isDone()) Thread.sleep(1);
        data[1] = 5;
        program.kernel("add").run(ONE, buffer);
        int seen = data[1];
        buffer.write(4, new int[] {7});
        flag.write(4, new int[] {1});
        waiting.get();
        assertEquals(15, seen);
        assertArrayEquals(new int[] {1, 7}, data);
    }

    @OnEveryDevice(staging = true)
    void transfersWorkOnTheSegment(String name) {
        try (Device device = Device.open(name)) {
            for (MemorySegment all : segments(24)) {
                Buffer wrapped = device.buffer(all);
                Buffer own = device.buffer(new int[] {1, 2, 3});
                wrapped.fill(9);
                wrapped.write(4, new int[] {8});
                own.copyTo(4, wrapped, 8, 8);
                wrapped.copyTo(4, device.buffer(all.asSlice(4)), 4, 12);
                all.set(JAVA_INT, 20, 6);
                assertArrayEquals(new int[] {9, 8, 8, 2, 3, 6}, all.toArray(JAVA_INT));
                assertArrayEquals(all.toArray(JAVA_INT), wrapped.toIntArray());
                wrapped.copyTo(16, own, 0, 8);
                assertArrayEquals(new int[] {3, 6, 3}, own.toIntArray());
            }
        }
    }

    @OnEveryDevice(staging = true)
    void largeAndEmptySegmentsWork(String name) {
        String source =
                """
                kernel void k(global int *p, global int *unused) {
                    p[get_global_id(0) * 1001] = get_global_id(0);
                }
                """;
        var data = new int[1_000_003];
        var expected = new int[data.length];
        for (int i = 0; i < 1000; i++) expected[3 + i * 1001] = i;
        MemorySegment all = MemorySegment.ofArray(data);
        try (Device device = Device.open(name)) {
            Buffer most = device.buffer(all.asSlice(12));
            for (long start : new long[] {0, 12, 20, all.byteSize()})
                kernel(device, source)
                        .run(Range.of(1000), most, device.buffer(all.asSlice(start, 0)));
        }
        assertArrayEquals(expected, data);
    }

    @OnEveryDevice(staging = true)
    void aFailedLaunchLeavesWhatItWrote(String name) {
        try (Device device = Device.open(name)) {
            Kernel endless =
                    kernel(
                            device,
                            "kernel void k(volatile global int *p) { do p[0] = 7; while (!p[1]); }");
            for (MemorySegment all : segments(8)) {
                Buffer buffer = device.buffer(all);
                endless.withTimeout(Duration.ofMinutes(1)).prepare(ONE, buffer);
                Kernel limited = endless.withTimeout(Duration.ofMillis(200));
                assertThrows(LaunchException.class, () -> limited.run(ONE, buffer));
                assertEquals(7, all.get(JAVA_INT, 0));
            }
        }
    }

    @OnEveryDevice(staging = true)
    void aSliceEndsWhereItEndsThoughAnotherGoesOn(String name) {
        String source = "kernel void k(global int *all, global int *part, int i) { part[i] = 1; }";
        try (Device device = Device.open(name)) {
            Kernel kernel = kernel(device, source);
            for (MemorySegment all : segments(32)) {
                for (long start : new long[] {0, 8}) {
                    Buffer part = device.buffer(all.asSlice(start, 8));
                    for (int i : new int[] {-1, 2}) {
                        assertFails(
                                LaunchException.class,
                                () -> kernel.run(ONE, device.buffer(all), part, i),
                                "offset " + 4 * i + " of argument 'part', which has 8 bytes");
                    }
                }
                assertArrayEquals(new int[8], all.toArray(JAVA_INT));
            }
        }
    }

    @OnEveryDevice(staging = true)
    void aConfinedArenaServesItsThreadUntilItCloses(String name) {
        try (Device device = Device.open(name)) {
            Kernel kernel =
                    kernel(device, "kernel void k(global int *p) { p[get_global_id(0)] = 3; }");
            Buffer buffer;
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment all = arena.allocate(JAVA_INT, 5000);
                buffer = device.buffer(all);
                kernel.run(Range.of(5000), buffer);
                assertEquals(15_000, Arrays.stream(all.toArray(JAVA_INT)).sum());
                FutureTask<?> foreign = start(() -> kernel.run(ONE, buffer));
                assertInstanceOf(
                        IllegalStateException.class,
                        assertThrows(ExecutionException.class, foreign::get).getCause());
            }
            assertFails(IllegalStateException.class, () -> kernel.run(ONE, buffer), "'p'", "arena");
        }
    }
}
