package dev.quern.driver.api;

import static dev.quern.driver.api.EntryPoint.*;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.opencl.CL30.*;

import static java.lang.foreign.ValueLayout.*;

import dev.quern.driver.abi.Pointers;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** Buffers, sub-buffers, rectangles, mappings and pipes. */
class BufferCallsTest {
    private static final String NEGATE =
            "kernel void k(global int *a) { a[get_global_id(0)] *= -1; }";

    @AutoClose private final Host cpu = new Host("cpu");

    @Test
    void flagsAndSizesAreChecked() {
        MemorySegment data = cpu.ints(0);
        for (long flags :
                new long[] {
                    CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY,
                    CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
                    CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY,
                    1 << 20
                }) cpu.makeWith(CL_INVALID_VALUE, clCreateBuffer, cpu.context, flags, 4, data);
        cpu.makeWith(CL_INVALID_HOST_PTR, clCreateBuffer, cpu.context, 0, 4, data);
        cpu.makeWith(CL_INVALID_HOST_PTR, clCreateBuffer, cpu.context, CL_MEM_COPY_HOST_PTR, 4, 0);
        long most = cpu.number(clGetDeviceInfo, cpu.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
        for (long size : new long[] {0, most + 1, -1})
            cpu.makeWith(CL_INVALID_BUFFER_SIZE, clCreateBuffer, cpu.context, 0, size, 0);
        long a = cpu.buffer(1, 2);
        for (long[] range : new long[][] {{4, 8}, {-4, 8}, {0, -1}, {Long.MAX_VALUE, 2}})
            cpu.gives(
                    CL_INVALID_VALUE,
                    clEnqueueReadBuffer,
                    cpu.queue,
                    a,
                    true,
                    range[0],
                    range[1],
                    data);
    }

    @Test
    void theHostsAccessCanBeLimited() {
        MemorySegment data = cpu.ints(3);
        long a =
                cpu.make(
                        clCreateBuffer,
                        cpu.context,
                        CL_MEM_HOST_WRITE_ONLY | CL_MEM_COPY_HOST_PTR,
                        4,
                        data);
        cpu.gives(CL_INVALID_OPERATION, clEnqueueReadBuffer, cpu.queue, a, true, 0, 4, data);
        cpu.makeWith(
                CL_INVALID_OPERATION,
                clEnqueueMapBuffer,
                cpu.queue,
                a,
                true,
                CL_MAP_READ,
                0,
                4,
                0,
                0,
                0);
        assertEquals(
                3,
                Pointers.getInt(
                        cpu.make(
                                clEnqueueMapBuffer,
                                cpu.queue,
                                a,
                                true,
                                CL_MAP_WRITE,
                                0,
                                4,
                                0,
                                0,
                                0)));
        cpu.makeWith(
                CL_INVALID_VALUE,
                clCreateSubBuffer,
                a,
                CL_MEM_HOST_READ_ONLY,
                CL_BUFFER_CREATE_TYPE_REGION,
                cpu.list(0, 4));
        long part =
                cpu.make(
                        clCreateSubBuffer,
                        a,
                        CL_MEM_READ_ONLY,
                        CL_BUFFER_CREATE_TYPE_REGION,
                        cpu.list(0, 4));
        assertEquals(
                CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_COPY_HOST_PTR,
                cpu.number(clGetMemObjectInfo, part, CL_MEM_FLAGS));
    }

    @Test
    void onCpuNothingIsCopied() {
        // Not even aligned for a vector.
        MemorySegment memory = cpu.ints(0, 1, 2, 3).asSlice(4);
        long a = cpu.make(clCreateBuffer, cpu.context, CL_MEM_USE_HOST_PTR, 12, memory);
        cpu.launch(cpu.kernel(NEGATE, a), 3);
        cpu.ok(clFinish, cpu.queue);
        assertArrayEquals(new int[] {-1, -2, -3}, memory.toArray(JAVA_INT));
        long own = cpu.buffer(5);
        long mapped =
                cpu.make(clEnqueueMapBuffer, cpu.queue, own, true, CL_MAP_READ, 0, 4, 0, 0, 0);
        cpu.ok(clEnqueueWriteBuffer, cpu.queue, own, true, 0, 4, new int[] {6});
        assertEquals(6, Pointers.getInt(mapped));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "debug", "vulkan", "vulkan:staging=true"})
    void aSubBufferIsMappedAndLaunched(String device) {
        try (var host = new Host(device)) {
            for (long flags : new long[] {CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR}) {
                int[] expected = IntStream.range(0, 40).toArray();
                MemorySegment memory = host.ints(expected);
                long whole = host.make(clCreateBuffer, host.context, flags, 160, memory);
                host.makeWith(
                        CL_MISALIGNED_SUB_BUFFER_OFFSET,
                        clCreateSubBuffer,
                        whole,
                        0,
                        CL_BUFFER_CREATE_TYPE_REGION,
                        host.list(4, 8));
                long part =
                        host.make(
                                clCreateSubBuffer,
                                whole,
                                0,
                                CL_BUFFER_CREATE_TYPE_REGION,
                                host.list(128, 12));
                host.launch(host.kernel(NEGATE, part), 3);
                long mapped =
                        host.make(
                                clEnqueueMapBuffer,
                                host.queue,
                                part,
                                true,
                                CL_MAP_WRITE,
                                4,
                                8,
                                0,
                                0,
                                0);
                assertEquals(flags == CL_MEM_USE_HOST_PTR, mapped == memory.address() + 132);
                assertEquals(-33, Pointers.getInt(mapped));
                Pointers.putInt(mapped + 4, 99);
                assertEquals(1, host.number(clGetMemObjectInfo, part, CL_MEM_MAP_COUNT));
                host.ok(clEnqueueUnmapMemObject, host.queue, part, mapped);
                host.gives(CL_INVALID_VALUE, clEnqueueUnmapMemObject, host.queue, part, mapped);
                System.arraycopy(new int[] {-32, -33, 99}, 0, expected, 32, 3);
                assertArrayEquals(expected, host.read(whole));
            }
        }
    }

    /** The offsets of a rectangle's bytes, from its origin, region and pitches. */
    private static int[] bytesOf(long[] origin, long[] region, int row, int slice) {
        return IntStream.range(0, (int) (region[0] * region[1] * region[2]))
                .map(i ->
                        (int)
                                (origin[0]
                                        + i % region[0]
                                        + (origin[1] + i / region[0] % region[1]) * row
                                        + (origin[2] + i / region[0] / region[1]) * slice))
                .toArray();
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "vulkan"})
    void rectanglesAreCopiedUnlessTheyShareAByte(String device) {
        var random = new Random(1);
        var model = new byte[2048];
        random.nextBytes(model);
        try (var host = new Host(device)) {
            long a =
                    host.make(
                            clCreateBuffer,
                            host.context,
                            CL_MEM_COPY_HOST_PTR,
                            model.length,
                            model);
            int overlaps = 0;
            for (int i = 0; i < 300; i++) {
                long[] region = random.longs(3, 1, 5).toArray();
                long[] from = random.longs(3, 0, 4).toArray();
                long[] to = random.longs(3, 0, 4).toArray();
                int row = (int) region[0] + random.nextInt(5);
                int slice = row * ((int) region[1] + random.nextInt(3));
                int[] read = bytesOf(from, region, row, slice);
                int[] written = bytesOf(to, region, row, slice);
                boolean overlap =
                        IntStream.of(read).anyMatch(at -> Arrays.binarySearch(written, at) >= 0);
                host.gives(
                        overlap ? CL_MEM_COPY_OVERLAP : CL_SUCCESS,
                        clEnqueueCopyBufferRect,
                        host.queue,
                        a,
                        a,
                        from,
                        to,
                        region,
                        row,
                        slice,
                        row,
                        slice);
                if (overlap) overlaps++;
                for (int j = 0; j < read.length && !overlap; j++)
                    model[written[j]] = model[read[j]];
                MemorySegment seen = host.memory(read.length);
                host.ok(
                        clEnqueueReadBufferRect,
                        host.queue,
                        a,
                        true,
                        to,
                        new long[3],
                        region,
                        row,
                        slice,
                        0,
                        0,
                        seen);
                for (int j = 0; j < written.length; j++)
                    assertEquals(model[written[j]], seen.get(JAVA_BYTE, j));
            }
            assertTrue(overlaps > 30 && overlaps < 270);
            assertArrayEquals(
                    MemorySegment.ofArray(model).toArray(JAVA_INT_UNALIGNED), host.read(a));
        }
    }

    @Test
    void aFillKeepsThePatternThatItWasGiven() {
        long a = cpu.buffer(0, 0, 0, 0, 0, 0);
        long gate = cpu.make(clCreateUserEvent, cpu.context);
        MemorySegment pattern = cpu.ints(1, 2);
        cpu.gives(CL_INVALID_VALUE, clEnqueueFillBuffer, cpu.queue, a, pattern, 8, 4, 16);
        cpu.gives(CL_INVALID_VALUE, clEnqueueFillBuffer, cpu.queue, a, pattern, 6, 0, 12);
        cpu.ok(clEnqueueFillBuffer, cpu.queue, a, pattern, 8, 8, 16, 1, cpu.list(gate));
        pattern.fill((byte) 0);
        cpu.ok(clSetUserEventStatus, gate, CL_COMPLETE);
        assertArrayEquals(new int[] {0, 0, 1, 2, 1, 2}, cpu.read(a));
    }

    @Test
    void memoryFollowsCommandsFromDeviceToDevice() {
        try (var host = new Host("cpu", "vulkan")) {
            long gpu = host.make(clCreateCommandQueue, host.context, Host.device("vulkan"), 0);
            long a = host.buffer(1, 2);
            long kernel =
                    host.kernel("kernel void k(global int *a) { a[get_global_id(0)] *= 3; }", a);
            long first =
                    host.event(
                            clEnqueueNDRangeKernel,
                            host.queue,
                            kernel,
                            1,
                            0,
                            host.list(2),
                            0,
                            0,
                            0);
            host.ok(clEnqueueMigrateMemObjects, gpu, 1, host.list(a), 0, 1, host.list(first));
            host.ok(clEnqueueNDRangeKernel, gpu, kernel, 1, 0, host.list(2));
            host.ok(clFinish, gpu);
            assertArrayEquals(new int[] {9, 18}, host.read(a));
        }
    }

    @Test
    void aPipeCarriesPacketsBetweenKernels() {
        long program =
                cpu.build(
                        """
                        kernel void put(write_only pipe int p) { int n = get_global_id(0); write_pipe(p, &n); }
                        kernel void sum(read_only pipe int p, global int *a) { for (int n; read_pipe(p, &n) == 0;) *a += n; }
                        """,
                        "-cl-std=CL3.0");
        cpu.makeWith(CL_INVALID_PIPE_SIZE, clCreatePipe, cpu.context, 0, 4, 0, 0);
        long pipe = cpu.make(clCreatePipe, cpu.context, 0, 4, 100, 0);
        assertEquals(100, cpu.number(clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS));
        long a = cpu.buffer(0);
        cpu.launch(cpu.kernel(program, "put", pipe), 100);
        cpu.launch(cpu.kernel(program, "sum", pipe, a), 1);
        assertArrayEquals(new int[] {4950}, cpu.read(a));
    }
}
