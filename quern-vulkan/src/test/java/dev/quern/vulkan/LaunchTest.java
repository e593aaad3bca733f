package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Image;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.LaunchException.Kind;
import dev.quern.runtime.Local;
import dev.quern.runtime.Pipe;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.runtime.Region;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What sets a launch on Vulkan apart from one on the other devices. */
@Lavapipe.Tested
class LaunchTest {
    private Device device;

    @BeforeEach
    void open() {
        device = Device.open(Lavapipe.device());
    }

    @AfterEach
    void close() {
        if (device != null) device.close();
    }

    private Kernel kernel(String source) {
        return device.build(source).kernels().getFirst();
    }

    private static void assertFails(Kind kind, String phrase, Executable launch) {
        LaunchException failure = assertThrows(LaunchException.class, launch);
        assertEquals(kind, failure.kind(), failure::getMessage);
        assertTrue(failure.getMessage().contains(phrase), failure::getMessage);
    }

    /** A lane that is no work-item would load a step of 0, and never leave the loop. */
    @Test
    void onlyWorkItemsKeepALoopGoing() {
        Buffer out = device.buffer(new int[22]);
        kernel(
                        """
                        kernel void k(global int *out, global const int *steps) {
                            int trips = 0;
                            for (int i = 0; i < 6; i += steps[get_global_id(0)], trips++)
                                barrier(CLK_LOCAL_MEM_FENCE);
                            out[get_global_id(0)] = trips;
                        }
                        """)
                .run(Range.of(22).withLocal(11), out, device.buffer(filled(22, 2)));
        assertArrayEquals(filled(22, 3), out.toIntArray());
    }

    private static int[] filled(int count, int value) {
        return IntStream.generate(() -> value).limit(count).toArray();
    }

    @Test
    void moreGroupsThanOneDispatchTakes() {
        int groups = 140_001;
        Buffer out = device.allocate(8L * groups);
        kernel(
                        """
                        kernel void k(global int2 *out) {
                            out[get_group_id(1)] = (int2)(get_global_id(1), get_num_groups(1));
                        }
                        """)
                .run(Range.of(1, groups).withLocal(1, 1).withOffset(0, 5), out);
        assertArrayEquals(
                IntStream.range(0, groups).flatMap(i -> IntStream.of(i + 5, groups)).toArray(),
                out.toIntArray());
    }

    @Test
    void overhangingWorkItemsDoNothing() {
        Kernel kernel =
                kernel("kernel void k(global int *n) { atomic_add(n, get_global_id(0) + 1); }");
        for (Range range :
                List.of(Range.of(131), Range.of(7, 11), Range.of(3, 1, 5).withOffset(0, 9, 9))) {
            Buffer sum = device.allocate(4);
            kernel.run(range, sum);
            assertEquals(range.size() * (range.global(0) + 1) / 2, sum.toIntArray()[0]);
        }
    }

    @Test
    void idsPast32BitsAreRefused() {
        Kernel kernel = kernel("kernel void k(global ulong *id) { *id = get_global_id(0); }");
        Buffer id = device.allocate(8);
        kernel.run(Range.of(1).withOffset(4_000_000_000L), id);
        assertEquals(4_000_000_000L, id.toLongArray()[0]);
        assertFails(
                Kind.LIMIT, "global ids", () -> kernel.run(Range.of(1).withOffset(1L << 32), id));
    }

    /** Newer versions of lavapipe have no cap, so the right answer passes too. */
    @Test
    void aLongLoopNeverGivesAWrongResult() {
        Kernel kernel =
                kernel(
                        """
                        kernel void k(global uint *out, int outer, int inner) {
                            uint hash = 0;
                            if (get_global_id(0) != 13) return;
                            for (int i = 0; i < outer; i++)
                                for (int j = 0; j < inner; j++) hash = hash * 31 + j;
                            *out = hash;
                        }
                        """);
        for (int[] iterations :
                new int[][] {{1, 60_000}, {1, 65_535}, {1, 400_000}, {600, 600}, {3, 5}}) {
            int hash = 0;
            for (int i = 0; i < iterations[0] * iterations[1]; i++)
                hash = hash * 31 + i % iterations[1];
            Buffer out = device.allocate(4);
            try {
                kernel.run(Range.of(32), out, iterations[0], iterations[1]);
                assertEquals(hash, out.toIntArray()[0]);
            } catch (LaunchException capped) {
                assertTrue(iterations[0] * iterations[1] > 60_000, capped::getMessage);
                assertTrue(capped.getMessage().contains("iterations in all"), capped::getMessage);
            }
        }
    }

    @Test
    void aTimeoutStopsALongRange() {
        Kernel kernel = kernel("kernel void k(global uint *n) { atomic_inc(n); }");
        Buffer count = device.allocate(4);
        assertFails(
                Kind.TIMEOUT,
                "timed out",
                () ->
                        kernel.withTimeout(Duration.ofMillis(200))
                                .run(Range.of(1 << 30, 1 << 20), count));
        count.fill(0);
        kernel.run(Range.of(100), count);
        assertEquals(100, count.toIntArray()[0]);
    }

    @Test
    void wildIndicesLeaveTheProcessAndOtherBuffersAlone() {
        Kernel kernel =
                kernel(
                        """
                        kernel void k(global int *p, local int *given, int at) {
                            local int shared[16];
                            int own[16] = {0};
                            shared[at] = given[at] = own[at] = p[at] = 1;
                            barrier(CLK_LOCAL_MEM_FENCE);
                            p[0] = shared[at + 1] + given[at + 1] + own[at + 1] + p[at + 1];
                        }
                        """);
        Buffer target = device.allocate(64);
        Buffer neighbour = device.allocate(4096);
        for (int at : new int[] {40, 1 << 28, -(1 << 27), Integer.MAX_VALUE - 1}) {
            kernel.withoutBoundsChecks().run(Range.of(8), target, Local.bytes(64), at);
        }
        assertArrayEquals(new byte[4096], neighbour.toByteArray());
    }

    @Test
    void nullAndRepeatedBuffersAreSeenAsSuch() {
        Kernel kernel =
                kernel(
                        """
                        kernel void k(global int *out, global int *a, global int *b) {
                            out[0] = !a + 2 * !b + 4 * (a == b);
                            if (a && b) { *a = 1; *b = 2; out[1] = *a; }
                        }
                        """);
        Buffer out = device.allocate(8);
        Buffer one = device.allocate(4);
        kernel.run(Range.of(1), out, one, null);
        assertArrayEquals(new int[] {2, 0}, out.toIntArray());
        kernel.run(Range.of(1), out, null, null);
        assertArrayEquals(new int[] {7, 0}, out.toIntArray());
        kernel.run(Range.of(1), out, one, device.allocate(4));
        assertArrayEquals(new int[] {0, 1}, out.toIntArray());
        kernel.run(Range.of(1), out, one, one);
        assertArrayEquals(new int[] {4, 2}, out.toIntArray());
    }

    @ParameterizedTest
    @ValueSource(strings = {"flags=", "flags=-physical-storage-buffers"})
    void kernelsShareVariablesAndThePointersInThem(String option) {
        String source =
                """
                constant int table[] = {10, 20, 30};
                global int first = 1, second = 2;
                global int *chosen = &first;
                constant int *entry = table + 1;
                kernel void choose(global float *x) { chosen = &second; entry++; second += 5; *x = tan(*x); }
                kernel void look(global int *out) { *out = *chosen + *entry; }
                """;
        try (Device other = Device.open(Lavapipe.device(option))) {
            Program program = other.build(source);
            Buffer out = other.allocate(4);
            program.kernel("look").run(Range.of(1), out);
            assertEquals(21, out.toIntArray()[0]);
            program.kernel("choose").run(Range.of(1), out);
            program.kernel("look").run(Range.of(1), out);
            assertEquals(37, out.toIntArray()[0]);
        }
    }

    @Test
    void constantsLongerThanOneString() {
        Buffer at = device.buffer(new int[] {0, 70_000, 99_999});
        kernel(
                        """
                        constant int table[100000] = {7, [70000] = 8, [99999] = 9};
                        kernel void k(global int *at) { at[get_global_id(0)] = table[at[get_global_id(0)]]; }
                        """)
                .run(Range.of(3), at);
        assertArrayEquals(new int[] {7, 8, 9}, at.toIntArray());
    }

    @Test
    void kernelsBeyondTheDevicesLimitsAreRefused() {
        Buffer buffer = device.allocate(4);
        assertFails(
                Kind.LIMIT,
                "private memory",
                () ->
                        kernel(
                                        "kernel void k(global int *p) { int a[1 << 20]; a[*p] = 1; *p = a[1]; }")
                                .run(Range.of(1), buffer));
    }

    /** lavapipe 22.3 takes 32 buffers, and 26.2 as many as a kernel can have. */
    @Test
    void manyBuffersAreAllBoundOrRefused() {
        Buffer buffer = device.allocate(4);
        String parameters =
                IntStream.range(0, 200)
                        .mapToObj(i -> "global int *p" + i)
                        .collect(Collectors.joining(","));
        String body =
                IntStream.range(0, 200)
                        .mapToObj(i -> "++*p" + i + ";")
                        .collect(Collectors.joining());
        Object[] arguments = Collections.nCopies(200, buffer).toArray();
        try {
            kernel("kernel void k(" + parameters + ") {" + body + "}").run(Range.of(1), arguments);
            assertArrayEquals(new int[] {200}, buffer.toIntArray());
        } catch (LaunchException e) {
            assertEquals(Kind.LIMIT, e.kind());
            assertTrue(
                    e.getMessage().contains("201 buffers (one for bounds checks)"), e::getMessage);
        }
    }

    @Test
    void texelsFollowAnImageBetweenKernelsBuffersAndTheHost() {
        Program program =
                device.build(
                        """
                        kernel void next(read_only image2d_t in, write_only image2d_t out) {
                            int2 at = (int2)(get_global_id(0), get_global_id(1));
                            write_imagef(out, at, read_imagef(in, at) + 1);
                        }
                        kernel void twice(global float *texels) { texels[get_global_id(0)] *= 2; }
                        """);
        var descriptor = ImageDescriptor.of(ImageShape.IMAGE2D, ImageFormat.R_FLOAT, 2, 2);
        Buffer texels = device.buffer(new float[] {1, 2, 3, 4});
        Image a = device.image(descriptor, texels);
        Image b = device.image(descriptor);
        Kernel next = program.kernel("next");
        next.run(a.range(), a, b);
        next.run(Range.of(2, 1), b, a);
        program.kernel("twice").run(Range.of(4), texels);
        next.run(a.range(), a, b);
        b.write(Region.of(1, 1, 1, 1), new float[] {-5});
        next.run(a.range(), b, a);
        assertArrayEquals(new float[] {7, 9, 7, -5}, b.toFloatArray());
        assertArrayEquals(new float[] {8, 10, 8, -4}, texels.toFloatArray());
        next.run(a.range(), a, a);
        assertArrayEquals(new float[] {9, 11, 9, -3}, a.toFloatArray());
    }

    @Test
    void anImageOfIntegersCanBeOnlyMeasured() {
        var format = new ImageFormat(ChannelOrder.RGBA, ChannelType.UNSIGNED_INT8);
        Image image = device.image(ImageDescriptor.of(ImageShape.IMAGE2D, format, 5, 3));
        Buffer size = device.allocate(8);
        kernel(
                        "kernel void k(read_only image2d_t in, global int2 *size) { *size = get_image_dim(in); }")
                .run(Range.of(1), image, size);
        assertArrayEquals(new int[] {5, 3}, size.toIntArray());
    }

    @Test
    void printfAndPipesReachTheHost() {
        var text = new StringBuilder();
        device.setPrintfOutput(text);
        Kernel kernel =
                kernel(
                        """
                        __attribute__((noinline)) void say(int n) { printf("%s %d %.1v2hlf\\n", "got", n, (float2)(1, 2.5f)); }
                        kernel void k(write_only pipe int out, int n) { say(n); write_pipe(out, &n); }
                        """);
        Pipe pipe = device.pipe(4, 8);
        kernel.run(Range.of(1), pipe, 7);
        kernel.run(Range.of(2), pipe, -1);
        assertEquals("got 7 1.0,2.5\n" + "got -1 1.0,2.5\n".repeat(2), text.toString());
        assertEquals(3, pipe.count());
    }

    @Test
    void manyThreadsBuildAndLaunchAtOnce() throws Exception {
        Kernel shared =
                kernel("kernel void add(global int *p, int n) { p[get_global_id(0)] += n; }");
        var tasks = new ArrayList<Callable<int[]>>();
        for (int thread = 0; thread < 6; thread++) {
            int n = thread;
            tasks.add(() -> {
                try (Program own =
                                device.build(
                                        "kernel void k(global int *p) { p[get_global_id(0)] += %d; }"
                                                .formatted(100 * n));
                        Buffer data = device.allocate(4 * 50)) {
                    for (int i = 0; i < 20; i++) {
                        shared.run(Range.of(50), data, n);
                        own.kernel("k").run(Range.of(50), data);
                    }
                    return data.toIntArray();
                }
            });
        }
        try (ExecutorService pool = Executors.newFixedThreadPool(tasks.size())) {
            List<Future<int[]>> results = pool.invokeAll(tasks);
            for (int n = 0; n < tasks.size(); n++) {
                var expected = new int[50];
                Arrays.fill(expected, 20 * 101 * n);
                assertArrayEquals(expected, results.get(n).get());
            }
        }
    }
}
