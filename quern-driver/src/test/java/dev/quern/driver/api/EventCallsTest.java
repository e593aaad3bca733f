package dev.quern.driver.api;

import static dev.quern.driver.api.EntryPoint.*;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.opencl.CL30.*;

import static java.lang.foreign.ValueLayout.*;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;

/** Queues and events. */
@Timeout(60)
class EventCallsTest {
    private static final String STEP =
            "kernel void k(global int *a) { a[get_global_id(0)] = 2 * a[get_global_id(0)] + 1; }";

    @AutoClose private final Host host = new Host("cpu");

    private long launch(long queue, long kernel, long... waits) {
        return host.event(
                clEnqueueNDRangeKernel,
                queue,
                kernel,
                1,
                0,
                host.list(1),
                0,
                waits.length,
                waits.length == 0 ? 0 : waits);
    }

    @Test
    void anOutOfOrderQueueHeedsWaitListsAndBarriers() {
        long queue =
                host.make(
                        clCreateCommandQueue,
                        host.context,
                        host.device,
                        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        long a = host.buffer(0);
        long gate = host.make(clCreateUserEvent, host.context);
        long held = launch(queue, host.kernel(STEP, a), gate);
        host.ok(clEnqueueWriteBuffer, queue, a, true, 0, 4, new int[] {10});
        host.ok(clEnqueueBarrier, queue);
        long last = launch(queue, host.kernel(STEP, a));
        assertTrue(host.statusOf(held) > CL_RUNNING && host.statusOf(last) > CL_RUNNING);
        host.ok(clSetUserEventStatus, gate, CL_COMPLETE);
        host.ok(clWaitForEvents, 1, host.list(last));
        assertArrayEquals(new int[] {43}, host.read(a));
    }

    @Test
    void aFailedUserEventFailsWhatWaitsForIt() {
        long a = host.buffer(0);
        long gate = host.make(clCreateUserEvent, host.context);
        long held = launch(host.queue, host.kernel(STEP, a), gate);
        var statuses = new CopyOnWriteArrayList<Integer>();
        host.ok(
                clSetEventCallback,
                gate,
                CL_COMPLETE,
                host.callback(words -> statuses.add((int) words[1])),
                0);
        host.gives(CL_INVALID_VALUE, clSetUserEventStatus, gate, CL_RUNNING);
        host.gives(CL_INVALID_EVENT, clSetUserEventStatus, held, CL_COMPLETE);
        host.ok(clSetUserEventStatus, gate, -1234);
        host.gives(CL_INVALID_OPERATION, clSetUserEventStatus, gate, CL_COMPLETE);
        host.gives(
                CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents, 1, host.list(held));
        host.gives(
                CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                clEnqueueReadBuffer,
                host.queue,
                a,
                true,
                0,
                4,
                host.ints(0),
                1,
                host.list(gate));
        assertEquals(-1234, host.statusOf(gate));
        assertTrue(host.statusOf(held) < 0);
        assertEquals(List.of(-1234), statuses);
        assertArrayEquals(new int[] {0}, host.read(a));
    }

    @Test
    void callbacksComeWithoutAFlushAndAfterARelease() throws InterruptedException {
        long gate = host.make(clCreateUserEvent, host.context);
        long event = launch(host.queue, host.kernel(STEP, host.buffer(0)), gate);
        var seen = new CopyOnWriteArrayList<List<Long>>();
        var done = new CountDownLatch(3);
        long callback =
                host.callback(words -> {
                    seen.add(
                            List.of(
                                    words[1],
                                    words[2],
                                    host.number(clGetEventInfo, words[0], CL_EVENT_COMMAND_TYPE)));
                    done.countDown();
                });
        for (int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
            host.ok(clSetEventCallback, event, status, callback, 10 + status);
        host.gives(CL_INVALID_VALUE, clSetEventCallback, event, CL_QUEUED, callback, 0);
        host.ok(clReleaseEvent, event);
        host.ok(clSetUserEventStatus, gate, CL_COMPLETE);
        done.await();
        long type = CL_COMMAND_NDRANGE_KERNEL;
        assertEquals(
                List.of(List.of(2L, 12L, type), List.of(1L, 11L, type), List.of(0L, 10L, type)),
                seen);
    }

    @Test
    void aCallbackMayEnqueue() {
        long a = host.buffer(0);
        long kernel = host.kernel(STEP, a);
        long enqueued = host.make(clCreateUserEvent, host.context);
        long again =
                host.callback(_ -> {
                    host.launch(kernel, 1);
                    host.ok(clSetUserEventStatus, enqueued, CL_COMPLETE);
                });
        host.ok(clSetEventCallback, launch(host.queue, kernel), CL_COMPLETE, again, 0);
        host.ok(clWaitForEvents, 1, host.list(enqueued));
        assertArrayEquals(new int[] {3}, host.read(a));
    }

    @Test
    void timesAreInOrderOnAQueueThatProfiles() {
        long queue =
                host.make(
                        clCreateCommandQueue, host.context, host.device, CL_QUEUE_PROFILING_ENABLE);
        long kernel = host.kernel(STEP, host.buffer(0));
        long gate = host.make(clCreateUserEvent, host.context);
        MemorySegment timer = host.memory(Long.BYTES);
        host.ok(clGetHostTimer, host.device, timer);
        long event = launch(queue, kernel, gate);
        host.gives(
                CL_PROFILING_INFO_NOT_AVAILABLE,
                clGetEventProfilingInfo,
                event,
                CL_PROFILING_COMMAND_END);
        host.ok(clSetUserEventStatus, gate, CL_COMPLETE);
        host.ok(clFinish, queue);
        long before = timer.get(JAVA_LONG, 0);
        for (int stage = CL_PROFILING_COMMAND_QUEUED;
                stage <= CL_PROFILING_COMMAND_COMPLETE;
                stage++) {
            long time = host.number(clGetEventProfilingInfo, event, stage);
            assertTrue(time >= before);
            before = time;
        }
        host.ok(clGetHostTimer, host.device, timer);
        assertTrue(timer.get(JAVA_LONG, 0) >= before);
        long untimed = launch(host.queue, kernel);
        host.ok(clFinish, host.queue);
        for (long other : new long[] {gate, untimed})
            host.gives(
                    CL_PROFILING_INFO_NOT_AVAILABLE,
                    clGetEventProfilingInfo,
                    other,
                    CL_PROFILING_COMMAND_END);
    }

    @Test
    void aWaitListIsChecked() {
        try (var other = new Host("cpu")) {
            long foreign = other.make(clCreateUserEvent, other.context);
            host.gives(
                    CL_INVALID_CONTEXT,
                    clEnqueueMarkerWithWaitList,
                    host.queue,
                    1,
                    host.list(foreign));
            host.gives(CL_INVALID_EVENT_WAIT_LIST, clEnqueueMarkerWithWaitList, host.queue, 1, 0);
            host.gives(
                    CL_INVALID_EVENT_WAIT_LIST,
                    clEnqueueMarkerWithWaitList,
                    host.queue,
                    0,
                    host.list(foreign));
            host.gives(
                    CL_INVALID_EVENT_WAIT_LIST,
                    clEnqueueMarkerWithWaitList,
                    host.queue,
                    1,
                    host.list(host.queue));
            host.gives(
                    CL_INVALID_CONTEXT,
                    clWaitForEvents,
                    2,
                    host.list(host.make(clCreateUserEvent, host.context), foreign));
        }
    }

    @Test
    void threadsShareAQueue() {
        long a = host.buffer(0);
        long program = host.build("kernel void k(global int *a, int n) { *a += n; }", "");
        IntStream.rangeClosed(1, 8)
                .parallel()
                .forEach(n -> {
                    long kernel = host.kernel(program, "k", a);
                    host.ok(clSetKernelArg, kernel, 1, 4, new int[] {n});
                    for (int i = 0; i < 500; i++) {
                        host.launch(kernel, 1);
                        if (i % 50 == n) host.ok(clFinish, host.queue);
                    }
                });
        assertArrayEquals(new int[] {500 * 36}, host.read(a));
    }
}
