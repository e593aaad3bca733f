package dev.quern.driver.api;

import static dev.quern.driver.api.EntryPoint.*;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.opencl.CL30.*;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** Arguments, queries, ranges, and what becomes of a bad access. */
class KernelCallsTest {
    private static final String SHIFT =
            """
            kernel void k(global int *to, global int *from, int read, int write) {
                int i = get_global_id(0);
                to[i + write] = from[i + read];
            }\
            """;

    @AutoClose private final Host host = new Host("cpu");

    private static long shift(Host host, long to, int read, int write) {
        long kernel = host.kernel(SHIFT, to, host.buffer(1, 2, 3));
        host.ok(clSetKernelArg, kernel, 2, 4, new int[] {read});
        host.ok(clSetKernelArg, kernel, 3, 4, new int[] {write});
        return kernel;
    }

    @Test
    void argumentsAreCheckedWhenTheyAreSet() {
        long kernel =
                host.kernel("kernel void k(global int *a, local int *b, float3 c, sampler_t d) {}");
        host.gives(CL_INVALID_ARG_INDEX, clSetKernelArg, kernel, 4, 4, new int[1]);
        host.gives(CL_INVALID_ARG_SIZE, clSetKernelArg, kernel, 0, 4, host.list(host.buffer(0)));
        host.gives(CL_INVALID_MEM_OBJECT, clSetKernelArg, kernel, 0, 8, host.list(kernel));
        host.gives(CL_INVALID_ARG_VALUE, clSetKernelArg, kernel, 1, 4, new int[1]);
        host.gives(CL_INVALID_ARG_SIZE, clSetKernelArg, kernel, 2, 12, new int[3]);
        assertTrue(
                host.messages.getLast().endsWith("parameter 'c' (float3): arg_size is 12, not 16"),
                host.messages.getLast());
        host.gives(CL_INVALID_SAMPLER, clSetKernelArg, kernel, 3, 8, 0);
        host.ok(clSetKernelArg, kernel, 0, 8, 0);
        host.gives(CL_INVALID_KERNEL_ARGS, clEnqueueTask, host.queue, kernel);
    }

    @Test
    void aLaunchAndACloneKeepTheArgumentsOfTheirTime() {
        long a = host.buffer(0);
        long kernel =
                host.kernel("kernel void k(global int *a, int digit) { *a = 10 * *a + digit; }", a);
        long gate = host.make(clCreateUserEvent, host.context);
        host.ok(clEnqueueBarrierWithWaitList, host.queue, 1, host.list(gate));
        host.ok(clSetKernelArg, kernel, 1, 4, new int[] {1});
        long clone = host.make(clCloneKernel, kernel);
        host.launch(kernel, 1);
        host.ok(clSetKernelArg, kernel, 1, 4, new int[] {2});
        for (long each : new long[] {kernel, clone, kernel}) host.launch(each, 1);
        host.ok(clSetUserEventStatus, gate, CL_COMPLETE);
        assertArrayEquals(new int[] {1212}, host.read(a));
    }

    /** A launch is kept for reuse, and must not outlive its memory. */
    @ParameterizedTest
    @ValueSource(ints = {1, 1 << 20})
    void anArgumentThatHasBeenReleasedIsRefused(int items) {
        long a = host.make(clCreateBuffer, host.context, 0, 4L * items, 0);
        long kernel = host.kernel("kernel void k(global int *a) { a[get_global_id(0)] = 1; }", a);
        for (int i = 0; i < 20; i++) host.launch(kernel, items);
        host.ok(clFinish, host.queue);
        host.ok(clReleaseMemObject, a);
        host.gives(
                CL_INVALID_OPERATION,
                clEnqueueNDRangeKernel,
                host.queue,
                kernel,
                1,
                0,
                host.list(items));
    }

    @Test
    void rangesAreChecked() {
        String source = "kernel void k(global int *a) { a[get_global_id(0)] = get_local_size(0); }";
        long a = host.buffer(0, 0, 0, 0);
        long uniform = host.kernel(source, a);
        host.gives(
                CL_INVALID_WORK_DIMENSION,
                clEnqueueNDRangeKernel,
                host.queue,
                uniform,
                4,
                0,
                new long[4]);
        host.gives(
                CL_INVALID_WORK_GROUP_SIZE,
                clEnqueueNDRangeKernel,
                host.queue,
                uniform,
                1,
                0,
                host.list(3),
                host.list(2));
        host.gives(
                CL_INVALID_WORK_ITEM_SIZE,
                clEnqueueNDRangeKernel,
                host.queue,
                uniform,
                1,
                0,
                host.list(8192),
                host.list(8192));
        host.gives(
                CL_INVALID_WORK_GROUP_SIZE,
                clEnqueueNDRangeKernel,
                host.queue,
                uniform,
                2,
                0,
                host.list(128, 128),
                host.list(128, 128));
        host.launch(uniform, 0);
        long uneven = host.kernel(host.build(source, "-cl-std=CL3.0"), "k", a);
        host.ok(
                clEnqueueNDRangeKernel,
                host.queue,
                uneven,
                1,
                host.list(1),
                host.list(3),
                host.list(2));
        assertArrayEquals(new int[] {0, 2, 2, 1}, host.read(a));
    }

    @Test
    void parametersAreDescribedIfTheBuildKeptThem() {
        String source = "kernel void k(constant uint4 *restrict a, write_only image2d_t b) {}";
        long kernel = host.kernel(host.build(source, "-cl-kernel-arg-info"), "k");
        assertEquals("uint4*", host.text(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME));
        assertEquals(
                CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT,
                host.number(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER));
        assertEquals(
                CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
                host.number(clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_ACCESS_QUALIFIER));
        host.gives(
                CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
                clGetKernelArgInfo,
                host.kernel(host.build(source, "-w"), "k"),
                1,
                CL_KERNEL_ARG_NAME);
        long plain = host.source(source);
        host.ok(clBuildProgram, plain);
        assertEquals(
                "b", host.text(clGetKernelArgInfo, host.kernel(plain, "k"), 1, CL_KERNEL_ARG_NAME));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "debug", "vulkan"})
    void queriesOfGroupsAgreeWithTheKernel(String device) {
        try (var other = new Host(device)) {
            long a = other.buffer(0, 0);
            String source =
                    """
                    kernel void k(global int *a, local int *more) {
                        local int own[40];
                        own[get_local_id(0)] = 0;
                        barrier(CLK_LOCAL_MEM_FENCE);
                        if (get_local_id(0) == 0) { a[0] = get_max_sub_group_size(); a[1] = get_num_sub_groups() + own[9]; }
                    }\
                    """;
            long kernel = other.kernel(source, a);
            other.ok(clSetKernelArg, kernel, 1, 100, 0);
            assertTrue(
                    other.number(clGetKernelWorkGroupInfo, kernel, 0, CL_KERNEL_LOCAL_MEM_SIZE)
                            >= 260);
            long[] group = {40};
            other.ok(clEnqueueNDRangeKernel, other.queue, kernel, 1, 0, group, group);
            int[] expected = {
                (int)
                        other.number(
                                clGetKernelSubGroupInfo,
                                kernel,
                                0,
                                CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                8,
                                group),
                (int)
                        other.number(
                                clGetKernelSubGroupInfo,
                                kernel,
                                0,
                                CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
                                8,
                                group)
            };
            assertArrayEquals(expected, other.read(a));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "debug", "vulkan"})
    void aBadReadGivesZeroAndIsReportedOnce(String device) {
        try (var other = new Host(device)) {
            long to = other.buffer(9, 9, 9);
            long kernel = shift(other, to, 1, 0);
            for (int i = 0; i < 3; i++) other.launch(kernel, 3);
            assertArrayEquals(new int[] {2, 3, 0}, other.read(to));
            assertEquals(1, other.messages.size(), other.messages.toString());
            assertTrue(
                    other.messages.getFirst().startsWith("<source>:3:"), other.messages.getFirst());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "debug", "vulkan"})
    void aBadWriteFailsItsCommandAndIsNotMade(String device) {
        try (var other = new Host(device)) {
            long whole = other.buffer(9, 9, 9, 9);
            long to =
                    other.make(
                            clCreateSubBuffer,
                            whole,
                            0,
                            CL_BUFFER_CREATE_TYPE_REGION,
                            other.list(0, 12));
            long kernel = shift(other, to, 0, 1);
            long event =
                    other.event(
                            clEnqueueNDRangeKernel,
                            other.queue,
                            kernel,
                            1,
                            0,
                            other.list(3),
                            0,
                            0,
                            0);
            other.ok(clFinish, other.queue);
            assertEquals(CL_OUT_OF_RESOURCES, other.statusOf(event));
            assertTrue(
                    other.messages.getFirst().startsWith("<source>:3:"), other.messages.toString());
            // With no event to tell the host, the next wait does.
            other.launch(kernel, 3);
            other.gives(CL_OUT_OF_RESOURCES, clFinish, other.queue);
            assertEquals(9, other.read(whole)[3]);
        }
    }

    @Test
    void onDebugARaceIsReportedOnceAndTheProgramGoesOn() {
        try (var other = new Host("debug")) {
            long kernel =
                    other.kernel("kernel void k(global int *a) {\n *a += 1; }", other.buffer(0));
            other.launch(kernel, 2);
            other.ok(clFinish, other.queue);
            List<String> first = List.copyOf(other.messages);
            assertTrue(first.getFirst().matches("<source>:2:.*race.*"), first.toString());
            other.launch(kernel, 2);
            other.ok(clFinish, other.queue);
            assertEquals(first, other.messages);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "debug", "vulkan"})
    void theSuggestedLocalSizeIsTheOneThatALaunchGets(String device) {
        try (var on = new Host(device)) {
            long out = on.buffer(0, 0, 0);
            long kernel =
                    on.kernel(
                            "kernel void k(global int *out) { if (!get_global_id(0) && !get_global_id(1) && !get_global_id(2)) for (int d = 0; d < 3; d++) out[d] = get_local_size(d); }",
                            out);
            for (long[] global : new long[][] {{1000, 1, 1}, {7, 100, 3}, {1, 1, 509}}) {
                MemorySegment local = on.memory(3 * Long.BYTES);
                on.ok(clGetKernelSuggestedLocalWorkSizeKHR, on.queue, kernel, 3, 0, global, local);
                on.launch(kernel, global);
                assertArrayEquals(
                        local.toArray(JAVA_LONG),
                        Arrays.stream(on.read(out)).asLongStream().toArray());
            }
        }
    }
}
