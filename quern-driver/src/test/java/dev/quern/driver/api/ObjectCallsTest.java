package dev.quern.driver.api;

import static dev.quern.driver.api.EntryPoint.*;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.opencl.CL30.*;

import static java.lang.foreign.ValueLayout.*;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;

/** Handles, references, and the queries of devices and contexts. */
class ObjectCallsTest {
    @AutoClose private final Host host = new Host("cpu");

    @Test
    void noFunctionTakesABadHandle() {
        long stale = host.buffer(1);
        host.ok(clReleaseMemObject, stale);
        List<EntryPoint> withoutHandle =
                List.of(
                        clUnloadCompiler,
                        clWaitForEvents,
                        clCreateContext,
                        clCreateContextFromType,
                        clSVMAlloc,
                        clCreateCommandBufferKHR,
                        clGetExtensionFunctionAddress,
                        clGetExtensionFunctionAddressForPlatform);
        for (EntryPoint function : EntryPoint.values()) {
            if (withoutHandle.contains(function)) continue;
            boolean makes =
                    function.name()
                            .matches("cl(Create(?!KernelsIn|SubDevices)|Clone|Link|EnqueueMap).*");
            for (long handle :
                    new long[] {1, -16, stale, host.context + 8, host.memory(16).address()}) {
                int result = host.status(function, handle);
                assertTrue(
                        makes ? result == 0 : result <= CL_INVALID_PLATFORM,
                        function + " gives " + result);
            }
        }
    }

    @Test
    void aHandleOfAnotherKindIsRefused() {
        host.gives(CL_INVALID_MEM_OBJECT, clRetainMemObject, host.queue);
        host.gives(CL_INVALID_COMMAND_QUEUE, clFinish, host.context);
        host.gives(CL_INVALID_EVENT, clWaitForEvents, 1, host.list(host.device));
        host.gives(CL_INVALID_MEM_OBJECT, clGetImageInfo, host.buffer(1), CL_IMAGE_WIDTH);
    }

    @Test
    void anObjectKeepsItsParents() {
        long program = host.build("kernel void k(global int *a) { *a = 7; }", "");
        long a = host.buffer(0);
        long kernel = host.kernel(program, "k", a);
        host.ok(clReleaseProgram, program);
        host.gives(CL_INVALID_PROGRAM, clReleaseProgram, program);
        assertEquals(program, host.number(clGetKernelInfo, kernel, CL_KERNEL_PROGRAM));
        host.ok(clRetainProgram, program);
        host.ok(clReleaseProgram, program);
        host.launch(kernel, 1);
        host.ok(clReleaseKernel, kernel);
        host.gives(CL_INVALID_PROGRAM, clRetainProgram, program);
        assertArrayEquals(new int[] {7}, host.read(a));
    }

    @Test
    void handlesAreUsedAgainButNotAtOnce() {
        var seen = new HashSet<Long>();
        long last = 0;
        for (int i = 0; i < 50_000; i++) {
            long event = host.make(clCreateUserEvent, host.context);
            assertNotEquals(last, event);
            seen.add(event);
            host.ok(clReleaseEvent, event);
            last = event;
        }
        assertTrue(seen.size() < 25_000, seen.size() + " handles");
    }

    @Test
    void manyObjectsLiveAtOnce() {
        long[] events =
                IntStream.range(0, 10_000)
                        .mapToLong(_ -> host.make(clCreateUserEvent, host.context))
                        .toArray();
        for (long event : events) host.ok(clReleaseEvent, event);
        for (long event : events) host.gives(CL_INVALID_EVENT, clReleaseEvent, event);
    }

    @Test
    void destructorsRunLastFirstOnceNothingUsesTheObject() {
        var order = new CopyOnWriteArrayList<Long>();
        long destructor = host.callback(words -> order.add(words[1]));
        long context = host.make(clCreateContext, 0, 1, host.list(host.device), 0, 0);
        long queue = host.make(clCreateCommandQueue, context, host.device, 0);
        MemorySegment memory = host.ints(0);
        long buffer = host.make(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 4, memory);
        long gate = host.make(clCreateUserEvent, context);
        host.ok(clSetContextDestructorCallback, context, destructor, 3);
        host.ok(clSetMemObjectDestructorCallback, buffer, destructor, 2);
        host.ok(clSetMemObjectDestructorCallback, buffer, destructor, 1);
        host.ok(clEnqueueFillBuffer, queue, buffer, new int[] {9}, 4, 0, 4, 1, host.list(gate));
        host.ok(clReleaseMemObject, buffer);
        host.ok(clReleaseContext, context);
        assertEquals(List.of(), order);
        host.ok(clSetUserEventStatus, gate, CL_COMPLETE);
        host.ok(clFinish, queue);
        assertEquals(9, memory.get(JAVA_INT, 0));
        assertEquals(List.of(1L, 2L), order);
        var freed = new CountDownLatch(1);
        host.ok(clSetContextDestructorCallback, context, host.callback(_ -> freed.countDown()), 0);
        host.ok(clReleaseEvent, gate);
        host.ok(clReleaseCommandQueue, queue);
        assertDoesNotThrow(() -> freed.await());
    }

    @Test
    void aQueryChecksItsRoomAndItsName() {
        MemorySegment room = host.ints(5, 5);
        host.gives(CL_INVALID_VALUE, clGetDeviceInfo, host.device, CL_DEVICE_TYPE, 4, room);
        host.gives(CL_INVALID_VALUE, clGetDeviceInfo, host.device, CL_CONTEXT_DEVICES, 8, room);
        host.ok(clGetDeviceInfo, host.device, CL_DEVICE_ADDRESS_BITS, 8, room);
        assertArrayEquals(new int[] {64, 5}, room.toArray(JAVA_INT));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "debug", "vulkan"})
    void everyQueryOfOpenCl3HasAnAnswer(String name) {
        long device = Host.device(name);
        for (int query = CL_DEVICE_TYPE;
                query <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED;
                query++) {
            boolean isReserved =
                    query > CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT
                            && query < CL_DEVICE_OPENCL_C_FEATURES;
            host.gives(isReserved ? CL_INVALID_VALUE : CL_SUCCESS, clGetDeviceInfo, device, query);
        }
        assertEquals(
                name.equals("vulkan") ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU,
                host.number(clGetDeviceInfo, device, CL_DEVICE_TYPE));
        assertTrue(
                host.number(clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE)
                        <= host.number(clGetDeviceInfo, device, CL_DEVICE_GLOBAL_MEM_SIZE));
    }

    @Test
    void aDevicesOptionsShowInItsAnswers() {
        long device = Host.device("debug:double=false");
        assertEquals(0, host.number(clGetDeviceInfo, device, CL_DEVICE_DOUBLE_FP_CONFIG));
        assertFalse(
                host.text(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS).contains("cl_khr_fp64"));
        assertTrue(
                host.text(clGetDeviceInfo, host.device, CL_DEVICE_EXTENSIONS)
                        .contains("cl_khr_fp64"));
    }

    @Test
    void devicesAreFoundByType() {
        MemorySegment count = host.ints(9);
        host.ok(clGetDeviceIDs, Platform.handle(), CL_DEVICE_TYPE_CPU, 0, 0, count);
        assertEquals(1, count.get(JAVA_INT, 0));
        host.gives(
                CL_DEVICE_NOT_FOUND,
                clGetDeviceIDs,
                Platform.handle(),
                CL_DEVICE_TYPE_ACCELERATOR,
                0,
                0,
                count);
        assertEquals(0, count.get(JAVA_INT, 0));
        host.gives(CL_INVALID_DEVICE_TYPE, clGetDeviceIDs, Platform.handle(), 1 << 9, 0, 0, count);
        host.gives(CL_INVALID_VALUE, clGetDeviceIDs, Platform.handle(), CL_DEVICE_TYPE_CPU);
    }

    @Test
    void propertiesComeBackAsTheyWereGiven() {
        long[] properties = {CL_CONTEXT_PLATFORM, Platform.handle(), 0};
        long context =
                host.make(
                        clCreateContext, properties, 2, host.list(host.device, host.device), 0, 0);
        assertArrayEquals(
                properties,
                host.answer(clGetContextInfo, context, CL_CONTEXT_PROPERTIES).toArray(JAVA_LONG));
        assertEquals(1, host.number(clGetContextInfo, context, CL_CONTEXT_NUM_DEVICES));
        assertEquals(
                0, host.answer(clGetContextInfo, host.context, CL_CONTEXT_PROPERTIES).byteSize());
        long[] twice = {CL_CONTEXT_INTEROP_USER_SYNC, 0, CL_CONTEXT_INTEROP_USER_SYNC, 0, 0};
        host.makeWith(CL_INVALID_PROPERTY, clCreateContext, twice, 1, host.list(host.device), 0, 0);
        host.makeWith(
                CL_INVALID_PLATFORM,
                clCreateContext,
                host.list(CL_CONTEXT_PLATFORM, 8, 0),
                1,
                host.list(host.device),
                0,
                0);
    }

    @Test
    void oneBufferMayTakeAQuarterOfTheMemory() {
        for (long device : new long[] {host.device, Host.device("vulkan")}) {
            long all = host.number(clGetDeviceInfo, device, CL_DEVICE_GLOBAL_MEM_SIZE);
            assertTrue(
                    host.number(clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE)
                            >= Math.min(all / 4, 1 << 30));
        }
    }

    @Test
    void whatIsAbsentIsReportedAndRefused() {
        assertEquals(
                CL_EXEC_KERNEL,
                host.number(clGetDeviceInfo, host.device, CL_DEVICE_EXECUTION_CAPABILITIES));
        host.gives(CL_INVALID_OPERATION, clEnqueueNativeKernel, host.queue);

        long[] onDevice = {
            CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0
        };
        host.makeWith(
                CL_INVALID_QUEUE_PROPERTIES,
                clCreateCommandQueueWithProperties,
                host.context,
                host.device,
                onDevice);
    }
}
