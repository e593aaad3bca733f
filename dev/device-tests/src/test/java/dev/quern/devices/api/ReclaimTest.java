package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.java;
import static dev.quern.devices.Fixtures.kernel;
import static dev.quern.devices.Fixtures.start;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Image;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Range;

import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;

/** What the host can no longer reach is freed, and nothing else is. */
class ReclaimTest {
    private static final String FILL = "kernel void k(global int *p) { p[get_global_id(0)] = 7; }";
    private static final int SIZE = 16 << 20;
    private static final Range MANY = Range.of(4096);

    private static boolean collectUntil(BooleanSupplier condition) throws InterruptedException {
        for (int i = 0; i < 300 && !condition.getAsBoolean(); i++) {
            System.gc();
            Thread.sleep(50);
        }
        return condition.getAsBoolean();
    }

    @OnEveryDevice(staging = true)
    void anOpenDeviceDoesNotKeepWhatItMade(String name) throws InterruptedException {
        try (Device device = Device.open(name)) {
            List<Reference<?>> made = makeAndDrop(device);
            assertTrue(collectUntil(() -> made.stream().allMatch(one -> one.refersTo(null))));
        }
    }

    private static List<Reference<?>> makeAndDrop(Device device) {
        Kernel kernel = kernel(device, FILL);
        MemorySegment segment = Arena.ofAuto().allocate(4 * MANY.size(), 4);
        Buffer own = device.allocate(segment.byteSize());
        kernel.run(MANY, own);
        kernel.run(MANY, device.buffer(segment));
        var references = new ArrayList<Reference<?>>();
        for (Object each : List.of(kernel.program(), own, segment, device.image(row(4))))
            references.add(new WeakReference<>(each));
        return references;
    }

    private static ImageDescriptor row(int width) {
        return ImageDescriptor.of(ImageShape.IMAGE2D, ImageFormat.R_FLOAT, width, 1);
    }

    @OnEveryDevice(staging = true)
    void aKernelOrAnImageKeepsAllThatItNeeds(String name) throws InterruptedException {
        Kernel kernel = kernel(Device.open(name), FILL);
        Image image =
                kernel.program()
                        .device()
                        .image(row(2), kernel.program().device().buffer(new float[] {1, 2}));
        var dropped = new WeakReference<>(image.device().allocate(8));
        assertTrue(collectUntil(() -> dropped.refersTo(null)));
        assertArrayEquals(new float[] {1, 2}, image.toFloatArray());
        Buffer out = image.device().allocate(4);
        kernel.run(Range.of(1), out);
        assertArrayEquals(new int[] {7}, out.toIntArray());
        image.device().close();
    }

    @OnEveryDevice(staging = true)
    void aLaunchKeepsWhatOnlyItRefersTo(String name) throws Exception {
        String source =
                """
                kernel void k(global int *sum, global int *scratch) {
                    scratch[get_global_id(0)] = 1;
                    atomic_add(sum, scratch[get_global_id(0)]);
                }
                """;
        var sum = new int[1];
        FutureTask<?> launches =
                start(() -> {
                    for (int i = 0; i < 3; i++) {
                        Device device = Device.open(name);
                        kernel(device, source)
                                .run(
                                        MANY,
                                        device.buffer(MemorySegment.ofArray(sum)),
                                        device.allocate(SIZE));
                    }
                });
        collectUntil(launches::isDone);
        launches.get();
        assertEquals(3 * MANY.size(), sum[0]);
    }

    /** Drops devices and memory, and prints what the process then has. */
    public static void main(String[] args) throws Exception {
        try (Device device = Device.open(args[0])) {
            long threads = threads();
            for (int i = 0; i < 6; i++) {
                Device dropped = Device.open(args[0]);
                kernel(dropped, FILL).run(MANY, dropped.allocate(4 * MANY.size()));
            }
            // The JVM and the cleaner start a few of their own.
            System.out.println(collectUntil(() -> threads() <= threads + 4));
            var packets = new byte[SIZE];
            var plane = ImageDescriptor.of(ImageShape.IMAGE2D, ImageFormat.R_FLOAT, 2048, 2048);
            for (int i = 0; i < 40; i++) {
                device.allocate(SIZE).fill(1);
                device.image(plane).fill(1);
                if (device.info().features().hasPipes())
                    device.pipe(4, SIZE / 4).write(MemorySegment.ofArray(packets));
            }
        }
        System.out.println(peakMegabytes());
    }

    private static long threads() {
        return new File("/proc/self/task").list().length;
    }

    private static long peakMegabytes() throws IOException {
        List<String> status = Files.readAllLines(Path.of("/proc/self/status"));
        String peak =
                status.stream().filter(line -> line.startsWith("VmHWM")).findAny().orElseThrow();
        return Long.parseLong(peak.replaceAll("\\D", "")) >> 10;
    }

    @OnEveryDevice(staging = true)
    @EnabledOnOs(OS.LINUX)
    void droppedDevicesAndMemoryAreFreedWithNoPressureOnTheHeap(String name) {
        List<String> lines =
                java("-XX:+UseSerialGC", "-Xmn200m", getClass().getName(), name)
                        .run()
                        .output()
                        .lines()
                        .toList();
        assertEquals("true", lines.getFirst());
        assertTrue(Long.parseLong(lines.getLast()) < 1100, lines.getLast() + " MiB");
    }
}
