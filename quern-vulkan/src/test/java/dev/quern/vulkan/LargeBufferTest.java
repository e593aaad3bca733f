package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Image;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Buffers that one descriptor cannot take. {@code range} makes small ones such. */
@Lavapipe.Tested
class LargeBufferTest {
    private static final int RANGE = 1024;
    private static final int WORDS = 900;

    /** Unaligned vectors, bytes, atomics and stored pointers, on both sides of each border. */
    private static final String MIXED =
            """
            __attribute__((noinline)) int sum(global const int *p) { int4 v = vload4(0, p); return v.x + v.y + v.z + v.w; }
            kernel void mix(global int *out, global const int *in, global int *other, global ulong *kept) {
                int i = get_global_id(0), n = get_global_size(0);
                global int *either = i % 3 ? out : other;
                kept[i] = (uintptr_t)(in + n - 1 - i);
                either[i] = sum(in + min(i, n - 4)) + *(global const int *)(uintptr_t)((volatile global ulong *)kept)[i];
                ((global uchar *)either)[4 * i + 1] ^= ((global const uchar *)in)[3 * i];
                kept[i] = (out == other) + 2 * (in + i < in + n);
            }
            kernel void count(global int *bins, global const uint *in) {
                atomic_add(bins + in[get_global_id(0)] % get_global_size(0), get_global_id(0));
            }
            """;

    @ParameterizedTest
    @ValueSource(strings = {"flags=", "flags=-arch=spir -no-8bit-storage=ssbo", "long=emulated"})
    void kernelsAgreeWithTheDebugDevice(String option) {
        try (Device vulkan = Device.open(Lavapipe.device("range=" + RANGE, option));
                Device debug = Device.open("debug")) {
            assertEquals(mix(debug), mix(vulkan));
        }
    }

    private static List<String> mix(Device device) {
        Program program = device.build(MIXED);
        Buffer in = device.buffer(new Random(1).ints(WORDS, 0, 1 << 20).toArray());
        Buffer out = device.allocate(4 * WORDS);
        Buffer other = device.allocate(4 * WORDS);
        Buffer kept = device.allocate(8 * WORDS);
        program.kernel("mix").run(Range.of(WORDS), out, in, other, kept);
        program.kernel("count").withoutBoundsChecks().run(Range.of(WORDS), other, in);
        var results = new ArrayList<String>();
        for (Buffer buffer : List.of(out, other, kept))
            results.add(Arrays.toString(buffer.toIntArray()));
        program.kernel("mix").run(Range.of(WORDS), out, in, out, kept);
        for (Buffer buffer : List.of(out, kept)) results.add(Arrays.toString(buffer.toIntArray()));
        return results;
    }

    @Test
    void theDriversOwnRangeIsNoLimit() {
        long size = (257L << 20) + 4;
        try (Device device = Device.open(Lavapipe.device())) {
            assertTrue(device.info().limits().maxAllocation() >= 1 << 30);
            Buffer large = device.allocate(size);
            Kernel mark =
                    device.build(
                                    "kernel void k(global int *p, long step, long from) { long i = from + step * get_global_id(0); p[i] += i; }")
                            .kernel("k");
            mark.run(Range.of(258), large, 1L << 18, 0L);
            var word = new int[1];
            for (long megabyte : new long[] {1, 127, 128, 129, 256, 257}) {
                large.read(megabyte << 20, word);
                assertEquals(megabyte << 18, word[0]);
            }
            LaunchException failure =
                    assertThrows(
                            LaunchException.class,
                            () -> mark.run(Range.of(1), large, 0L, size / 4));
            assertTrue(
                    failure.getMessage()
                            .contains("offset " + size + " of argument 'p', which has " + size),
                    failure::getMessage);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"images=vulkan", "images=software"})
    void anImageMayHaveALargeBuffer(String option) {
        try (Device device = Device.open(Lavapipe.device("range=" + RANGE, option))) {
            var descriptor = ImageDescriptor.of(ImageShape.IMAGE2D, ImageFormat.R_FLOAT, 30, 30);
            var values = new float[WORDS];
            for (int i = 0; i < WORDS; i++) values[i] = i;
            Image in = device.image(descriptor, device.buffer(values));
            Image out = device.image(descriptor);
            device.build(
                            """
                            kernel void k(read_only image2d_t in, write_only image2d_t out) {
                                int2 at = (int2)(get_global_id(0), get_global_id(1));
                                write_imagef(out, 29 - at, 899 - read_imagef(in, at));
                            }
                            """)
                    .kernel("k")
                    .run(in.range(), in, out);
            assertArrayEquals(values, out.toFloatArray());
        }
    }
}
