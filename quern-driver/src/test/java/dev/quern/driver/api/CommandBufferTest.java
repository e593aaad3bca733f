package dev.quern.driver.api;

import static dev.quern.driver.api.EntryPoint.*;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.opencl.CL30.*;
import static org.lwjgl.opencl.KHRCommandBuffer.*;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.lang.foreign.MemorySegment;

class CommandBufferTest {
    private static final String STEP =
            "kernel void k(global int *a, int n) { a[get_global_id(0)] = 2 * a[get_global_id(0)] + n; }";

    private static long create(Host host) {
        return host.make(clCreateCommandBufferKHR, 1, host.list(host.queue), 0);
    }

    private static void recordLaunch(Host host, long commands, long kernel, int n, long items) {
        host.ok(clSetKernelArg, kernel, 1, Integer.BYTES, new int[] {n});
        host.ok(clCommandNDRangeKernelKHR, commands, 0, 0, kernel, 1, 0, host.list(items));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "debug", "vulkan"})
    void itKeepsItsArgumentsAndRunsAgain(String device) {
        try (var host = new Host(device)) {
            long work = host.buffer(0, 0);
            long result = host.buffer(0, 0, 0, 0);
            long kernel = host.kernel(STEP, work);
            long commands = create(host);
            recordLaunch(host, commands, kernel, 1, 2);
            recordLaunch(host, commands, kernel, 10, 1);
            host.ok(clCommandFillBufferKHR, commands, 0, 0, result, new int[] {-1}, 4, 0, 16);
            long[] origin = {0, 0, 0};
            MemorySegment point = host.ints(0);
            host.ok(
                    clCommandCopyBufferRectKHR,
                    commands,
                    0,
                    0,
                    work,
                    result,
                    origin,
                    origin,
                    host.list(4, 2, 1),
                    4,
                    0,
                    8,
                    0,
                    1,
                    new int[] {3},
                    point);
            assertEquals(4, point.get(JAVA_INT, 0));
            host.ok(clFinalizeCommandBufferKHR, commands);
            host.ok(clReleaseKernel, kernel);
            host.ok(clReleaseMemObject, work);
            assertArrayEquals(new int[4], host.read(result));

            long gate = host.make(clCreateUserEvent, host.context);
            host.ok(clEnqueueCommandBufferKHR, 0, 0, commands);
            host.ok(clEnqueueCommandBufferKHR, 0, 0, commands, 1, host.list(gate));
            host.ok(clEnqueueCommandBufferKHR, 1, host.list(host.queue), commands);
            host.ok(clReleaseCommandBufferKHR, commands);
            host.ok(clSetUserEventStatus, gate, CL_COMPLETE);
            assertArrayEquals(new int[] {252, -1, 7, -1}, host.read(result));
        }
    }

    @Test
    void aBadWriteFailsItsEvent() {
        try (var host = new Host("cpu")) {
            long commands = create(host);
            recordLaunch(host, commands, host.kernel(STEP, host.buffer(0)), 1, 2);
            host.ok(clFinalizeCommandBufferKHR, commands);
            long event = host.event(clEnqueueCommandBufferKHR, 0, 0, commands, 0, 0);
            host.gives(
                    CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                    clWaitForEvents,
                    1,
                    host.list(event));
            assertEquals(CL_OUT_OF_RESOURCES, host.statusOf(event));
        }
    }

    @Test
    void callsOutOfTurnAreRefused() {
        try (var host = new Host("cpu");
                var other = new Host("cpu")) {
            long commands = create(host);
            host.gives(CL_INVALID_OPERATION, clEnqueueCommandBufferKHR, 0, 0, commands);
            host.gives(
                    CL_INVALID_COMMAND_QUEUE,
                    clCommandBarrierWithWaitListKHR,
                    commands,
                    host.queue);
            host.gives(
                    CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
                    clCommandBarrierWithWaitListKHR,
                    commands,
                    0,
                    0,
                    1,
                    new int[] {1});
            host.gives(
                    CL_INVALID_CONTEXT,
                    clCommandFillBufferKHR,
                    commands,
                    0,
                    0,
                    other.buffer(0),
                    new int[] {1},
                    4,
                    0,
                    4);
            host.ok(clFinalizeCommandBufferKHR, commands);
            assertEquals(
                    CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR,
                    host.number(clGetCommandBufferInfoKHR, commands, CL_COMMAND_BUFFER_STATE_KHR));
            host.gives(CL_INVALID_OPERATION, clCommandBarrierWithWaitListKHR, commands);
            host.gives(CL_INVALID_OPERATION, clFinalizeCommandBufferKHR, commands);
            host.gives(
                    CL_INVALID_CONTEXT,
                    clEnqueueCommandBufferKHR,
                    1,
                    host.list(other.queue),
                    commands);
        }
    }
}
