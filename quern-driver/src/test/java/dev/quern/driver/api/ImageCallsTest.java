package dev.quern.driver.api;

import static dev.quern.driver.api.EntryPoint.*;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.opencl.CL30.*;

import static java.lang.foreign.ValueLayout.*;

import dev.quern.abi.ChannelOrder;
import dev.quern.driver.abi.Pointers;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Images and samplers. */
class ImageCallsTest {
    private static final int[] INTS = {CL_R, CL_SIGNED_INT32};

    @AutoClose private final Host cpu = new Host("cpu");

    /**
     * A {@code cl_image_desc}: its type, sizes, layers, pitches, mip levels and buffer, or the
     * first of them.
     */
    private static long[] description(long... fields) {
        return Arrays.copyOf(fields, 9);
    }

    private static int[] read(Host host, long image, long[] origin, long... region) {
        MemorySegment texels = host.memory(4 * region[0] * region[1] * region[2]);
        host.ok(clEnqueueReadImage, host.queue, image, true, origin, region, 0, 0, texels);
        return texels.toArray(JAVA_INT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "vulkan", "vulkan:staging=true"})
    void aMappingHasTheHostsPitchAndLeavesTheRestAlone(String device) {
        try (var host = new Host(device)) {
            for (long flags : new long[] {CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR}) {
                MemorySegment memory = host.ints(1, 2, 3, -1, 4, 5, 6, -1);
                long image =
                        host.make(clCreateImage2D, host.context, flags, INTS, 3, 2, 16, memory);
                String source =
                        """
                        kernel void k(read_write image2d_t image) {
                            int2 at = (int2)(get_global_id(0), get_global_id(1));
                            write_imagei(image, at, 10 * read_imagei(image, at));
                        }\
                        """;
                host.launch(host.kernel(source, image), 3, 2);
                MemorySegment pitch = host.memory(Long.BYTES);
                long mapped =
                        host.make(
                                clEnqueueMapImage,
                                host.queue,
                                image,
                                true,
                                CL_MAP_WRITE,
                                host.list(1, 0, 0),
                                host.list(1, 2, 1),
                                pitch,
                                0,
                                0,
                                0,
                                0);
                assertEquals(flags == CL_MEM_USE_HOST_PTR ? 16 : 12, pitch.get(JAVA_LONG, 0));
                assertEquals(flags == CL_MEM_USE_HOST_PTR, mapped == memory.address() + 4);
                assertEquals(20, Pointers.getInt(mapped));
                Pointers.putInt(mapped + pitch.get(JAVA_LONG, 0), 7);
                host.ok(
                        clEnqueueWriteImage,
                        host.queue,
                        image,
                        true,
                        host.list(2, 0, 0),
                        host.list(1, 1, 1),
                        0,
                        0,
                        new int[] {8});
                host.ok(clEnqueueUnmapMemObject, host.queue, image, mapped);
                assertArrayEquals(
                        new int[] {10, 20, 8, 40, 7, 60}, read(host, image, new long[3], 3, 2, 1));
                assertEquals(-1, memory.getAtIndex(JAVA_INT, 3));
            }
        }
    }

    @Test
    void theLayersOfA1dArrayAreSlices() {
        long image =
                cpu.make(
                        clCreateImage,
                        cpu.context,
                        CL_MEM_COPY_HOST_PTR,
                        INTS,
                        description(CL_MEM_OBJECT_IMAGE1D_ARRAY, 2, 0, 0, 2, 0, 12),
                        new int[] {1, 2, 0, 3, 4, 0});
        MemorySegment texels = cpu.memory(24);
        cpu.ok(
                clEnqueueReadImage,
                cpu.queue,
                image,
                true,
                new long[3],
                cpu.list(2, 2, 1),
                0,
                16,
                texels);
        assertArrayEquals(new int[] {1, 2, 0, 0, 3, 4}, texels.toArray(JAVA_INT));
        assertEquals(0, cpu.number(clGetImageInfo, image, CL_IMAGE_HEIGHT));
        assertEquals(2, cpu.number(clGetImageInfo, image, CL_IMAGE_ARRAY_SIZE));
    }

    @Test
    void aMipLevelFollowsTheCoordinates() {
        long image =
                cpu.make(
                        clCreateImage,
                        cpu.context,
                        0,
                        INTS,
                        description(CL_MEM_OBJECT_IMAGE2D, 4, 4, 0, 0, 0, 0, 2),
                        0);
        cpu.ok(
                clEnqueueFillImage,
                cpu.queue,
                image,
                new int[] {5, 0, 0, 0},
                cpu.list(1, 0, 1),
                cpu.list(1, 2, 1));
        assertArrayEquals(new int[] {0, 5, 0, 5}, read(cpu, image, cpu.list(0, 0, 1), 2, 2, 1));
        assertArrayEquals(new int[16], read(cpu, image, new long[3], 4, 4, 1));
        cpu.gives(
                CL_INVALID_VALUE,
                clEnqueueFillImage,
                cpu.queue,
                image,
                new int[4],
                cpu.list(0, 0, 1),
                cpu.list(3, 1, 1));
    }

    @Test
    void aFillConvertsItsColour() {
        long image =
                cpu.make(
                        clCreateImage2D,
                        cpu.context,
                        0,
                        new int[] {CL_BGRA, CL_UNORM_INT8},
                        1,
                        1,
                        0,
                        0);
        cpu.ok(
                clEnqueueFillImage,
                cpu.queue,
                image,
                new float[] {2, 0.2f, -1, 0.4f},
                new long[3],
                cpu.list(1, 1, 1));
        assertArrayEquals(new int[] {0x66FF3300}, read(cpu, image, new long[3], 1, 1, 1));
    }

    @Test
    void texelsMoveBetweenBuffersAndImages() {
        long buffer = cpu.buffer(1, 2, 3, 4);
        long over =
                cpu.make(
                        clCreateImage,
                        cpu.context,
                        0,
                        INTS,
                        description(CL_MEM_OBJECT_IMAGE1D_BUFFER, 4, 0, 0, 0, 0, 0, 0, buffer),
                        0);
        long cube = cpu.make(clCreateImage3D, cpu.context, 0, INTS, 2, 2, 2, 0, 0, 0);
        cpu.ok(
                clEnqueueCopyBufferToImage,
                cpu.queue,
                buffer,
                cube,
                0,
                cpu.list(1, 0, 0),
                cpu.list(1, 2, 2));
        cpu.ok(
                clEnqueueCopyImage,
                cpu.queue,
                cube,
                over,
                cpu.list(0, 1, 1),
                new long[3],
                cpu.list(2, 1, 1));
        cpu.ok(
                clEnqueueCopyImageToBuffer,
                cpu.queue,
                cube,
                buffer,
                cpu.list(1, 1, 0),
                cpu.list(1, 1, 1),
                12);
        assertArrayEquals(new int[] {0, 4, 3, 2}, cpu.read(buffer));
        assertEquals(buffer, cpu.number(clGetImageInfo, over, CL_IMAGE_BUFFER));
        cpu.gives(
                CL_MEM_COPY_OVERLAP,
                clEnqueueCopyImage,
                cpu.queue,
                cube,
                cube,
                new long[3],
                new long[3],
                cpu.list(1, 1, 1));
    }

    @Test
    void whatIsNoImageIsRefused() {
        long[] plain = description(CL_MEM_OBJECT_IMAGE2D, 2, 2);
        cpu.makeWith(
                CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                clCreateImage,
                cpu.context,
                0,
                new int[] {CL_RGB, CL_FLOAT},
                plain,
                0);
        cpu.makeWith(
                CL_IMAGE_FORMAT_NOT_SUPPORTED,
                clCreateImage,
                cpu.context,
                0,
                new int[] {CL_RGB, CL_UNORM_SHORT_565},
                plain,
                0);
        cpu.makeWith(
                CL_INVALID_IMAGE_DESCRIPTOR,
                clCreateImage,
                cpu.context,
                0,
                INTS,
                description(CL_MEM_OBJECT_BUFFER, 2, 2),
                0);
        cpu.makeWith(
                CL_INVALID_IMAGE_DESCRIPTOR,
                clCreateImage,
                cpu.context,
                0,
                INTS,
                description(CL_MEM_OBJECT_IMAGE2D, 2, 2, 0, 0, 8),
                0);
        cpu.makeWith(
                CL_INVALID_IMAGE_SIZE,
                clCreateImage,
                cpu.context,
                0,
                INTS,
                description(CL_MEM_OBJECT_IMAGE2D, 1L << 32 | 2, 2),
                0);
        cpu.makeWith(
                CL_INVALID_IMAGE_SIZE,
                clCreateImage2D,
                cpu.context,
                CL_MEM_COPY_HOST_PTR,
                INTS,
                2,
                2,
                4,
                new int[4]);
    }

    @Test
    void everyListedFormatCanBeMade() {
        for (int type = CL_MEM_OBJECT_IMAGE2D; type <= CL_MEM_OBJECT_IMAGE1D_ARRAY; type++) {
            MemorySegment formats = cpu.memory(8 * 200);
            MemorySegment count = cpu.ints(0);
            cpu.ok(
                    clGetSupportedImageFormats,
                    cpu.context,
                    CL_MEM_READ_WRITE,
                    type,
                    200,
                    formats,
                    count);
            assertTrue(count.get(JAVA_INT, 0) > 50);
            for (int i = 0; i < count.get(JAVA_INT, 0); i++)
                cpu.ok(
                        clReleaseMemObject,
                        cpu.make(
                                clCreateImage,
                                cpu.context,
                                0,
                                formats.asSlice(8L * i),
                                description(type, 2, 2, 2, 2),
                                0));
        }
    }

    @Test
    void aSamplerReachesItsKernel() {
        long image =
                cpu.make(
                        clCreateImage,
                        cpu.context,
                        CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                        new int[] {CL_R, CL_FLOAT},
                        description(CL_MEM_OBJECT_IMAGE1D, 2),
                        new float[] {10, 30});
        long[] properties = {
            CL_SAMPLER_ADDRESSING_MODE,
            CL_ADDRESS_REPEAT,
            CL_SAMPLER_FILTER_MODE,
            CL_FILTER_LINEAR,
            0
        };
        long sampler = cpu.make(clCreateSamplerWithProperties, cpu.context, properties);
        assertEquals(CL_TRUE, cpu.number(clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS));
        cpu.makeWith(
                CL_INVALID_VALUE,
                clCreateSampler,
                cpu.context,
                true,
                CL_FILTER_LINEAR,
                CL_FILTER_LINEAR);
        long a = cpu.buffer(0);
        cpu.launch(
                cpu.kernel(
                        "kernel void k(image1d_t i, sampler_t s, global int *a) { *a = read_imagef(i, s, 1.0f).x; }",
                        image,
                        sampler,
                        a),
                1);
        assertArrayEquals(new int[] {20}, cpu.read(a));
        long writer = cpu.kernel("kernel void k(write_only image1d_t i) {}");
        cpu.gives(CL_INVALID_ARG_VALUE, clSetKernelArg, writer, 0, 8, cpu.list(image));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "debug", "vulkan"})
    void anImageOverABufferKeepsItsPitch(String device) {
        try (var host = new Host(device)) {
            long buffer = host.buffer(1, 2, -1, 3, 4, -1, 5, 6, -1);
            long image =
                    host.make(
                            clCreateImage,
                            host.context,
                            0,
                            INTS,
                            description(CL_MEM_OBJECT_IMAGE2D, 2, 3, 0, 0, 12, 0, 0, buffer),
                            0);
            assertEquals(12, host.number(clGetImageInfo, image, CL_IMAGE_ROW_PITCH));
            String source =
                    """
                    kernel void k(read_write image2d_t image) {
                        int2 at = (int2)(get_global_id(0), get_global_id(1));
                        write_imagei(image, at, 10 * read_imagei(image, at) + get_image_width(image));
                    }
                    """;
            host.launch(host.kernel(source, image), 2, 3);
            assertArrayEquals(new int[] {12, 22, -1, 32, 42, -1, 52, 62, -1}, host.read(buffer));
            assertArrayEquals(new int[] {42, 62}, read(host, image, host.list(1, 1, 0), 1, 2, 1));
            for (long pitch : new long[] {4, 16})
                host.makeWith(
                        CL_INVALID_IMAGE_DESCRIPTOR,
                        clCreateImage,
                        host.context,
                        0,
                        INTS,
                        description(CL_MEM_OBJECT_IMAGE2D, 2, 3, 0, 0, pitch, 0, 0, buffer),
                        0);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "vulkan"})
    void readOnlyAndWriteOnlyImagesOverBuffersKeepTheirPitches(String device) {
        try (var host = new Host(device)) {
            long from = host.buffer(1, 2, -1, 3, 4, -1);
            long to = host.buffer(0, 0, -2, -2, 0, 0, -2, -2);
            long[] images = {from, to};
            for (int i = 0; i < 2; i++)
                images[i] =
                        host.make(
                                clCreateImage,
                                host.context,
                                0,
                                INTS,
                                description(
                                        CL_MEM_OBJECT_IMAGE2D,
                                        2,
                                        2,
                                        0,
                                        0,
                                        12 + 4 * i,
                                        0,
                                        0,
                                        images[i]),
                                0);
            String source =
                    """
                    kernel void k(read_only image2d_t from, write_only image2d_t to) {
                        int2 at = (int2)(get_global_id(0), get_global_id(1));
                        write_imagei(to, at, read_imagei(from, at));
                    }
                    """;
            host.launch(host.kernel(source, images[0], images[1]), 2, 2);
            assertArrayEquals(new int[] {1, 2, -2, -2, 3, 4, -2, -2}, host.read(to));
        }
    }

    @Test
    void blocksOfAnImageOverABufferKeepItsPitch() {
        long buffer = cpu.buffer(1, -1, 2, -1);
        long image =
                cpu.make(
                        clCreateImage,
                        cpu.context,
                        0,
                        INTS,
                        description(CL_MEM_OBJECT_IMAGE2D, 1, 2, 0, 0, 8, 0, 0, buffer),
                        0);
        String source =
                "kernel void k(read_write image2d_t image) { intel_sub_group_block_write2(image, (int2)0, intel_sub_group_block_read2(image, (int2)0).yx); }";
        cpu.launch(cpu.kernel(source, image), 16);
        assertArrayEquals(new int[] {2, -1, 1, -1}, cpu.read(buffer));
    }

    /** Only the pages that are used take memory. */
    @Test
    void anImageMayPassFourGigabytes() {
        int side = 16_400;
        long image =
                cpu.make(
                        clCreateImage2D,
                        cpu.context,
                        0,
                        new int[] {CL_RGBA, CL_SIGNED_INT32},
                        side,
                        side,
                        0,
                        0);
        long out = cpu.buffer(0);
        String source =
                """
                kernel void k(read_write image2d_t image, global int *out) {
                    int2 at = get_image_dim(image) - 1 - (int2)(get_global_id(0), 0);
                    write_imagei(image, at, at.x);
                    atomic_add(out, read_imagei(image, at).w);
                }
                """;
        cpu.launch(cpu.kernel(source, image, out), 32);
        assertArrayEquals(new int[] {32 * side - 33 * 16}, cpu.read(out));
        MemorySegment last = cpu.memory(16);
        cpu.ok(
                clEnqueueReadImage,
                cpu.queue,
                image,
                true,
                cpu.list(side - 1, side - 1, 0),
                cpu.list(1, 1, 1),
                0,
                0,
                last);
        assertEquals(side - 1, last.get(JAVA_INT, 0));
        cpu.ok(clReleaseMemObject, image);
    }

    @Test
    void anImageOverAnImageReadsItsBytesInAnotherOrder() {
        long plain =
                cpu.make(
                        clCreateImage2D,
                        cpu.context,
                        CL_MEM_COPY_HOST_PTR,
                        new int[] {CL_RGBA, CL_UNORM_INT8},
                        1,
                        1,
                        0,
                        new int[] {128});
        long[] shape = description(CL_MEM_OBJECT_IMAGE2D, 1, 1, 0, 0, 0, 0, 0, plain);
        long curved =
                cpu.make(
                        clCreateImage,
                        cpu.context,
                        0,
                        new int[] {ChannelOrder.SRGBA.code(), CL_UNORM_INT8},
                        shape,
                        0);
        long out = cpu.buffer(0);
        cpu.launch(
                cpu.kernel(
                        "kernel void k(image2d_t image, global int *out) { *out = 100 * read_imagef(image, (int2)0).x; }",
                        curved,
                        out),
                1);
        assertArrayEquals(new int[] {21}, cpu.read(out));
        cpu.makeWith(
                CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, clCreateImage, cpu.context, 0, INTS, shape, 0);
    }
}
