package dev.quern.driver.api;

import static dev.quern.driver.api.EntryPoint.*;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.opencl.CL30.*;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

import java.util.Arrays;

class SubDevicesTest {
    @AutoClose private final Host host = new Host("cpu:threads=5");

    private long[] units(long... devices) {
        return Arrays.stream(devices)
                .map(device -> host.number(clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS))
                .toArray();
    }

    @Test
    void partsHaveTheirUnitsAndKeepTheirParent() {
        long[] counts = {CL_DEVICE_PARTITION_BY_COUNTS, 4, 1, 0, 0};
        long[] parts = host.split(host.device, counts);
        assertArrayEquals(new long[] {4, 1}, units(parts));
        assertArrayEquals(
                counts,
                host.answer(clGetDeviceInfo, parts[0], CL_DEVICE_PARTITION_TYPE)
                        .toArray(JAVA_LONG));
        long[] smaller = host.split(parts[0], CL_DEVICE_PARTITION_EQUALLY, 3, 0);
        assertArrayEquals(new long[] {3}, units(smaller));
        host.ok(clReleaseDevice, parts[0]);
        assertArrayEquals(
                new long[] {4},
                units(host.number(clGetDeviceInfo, smaller[0], CL_DEVICE_PARENT_DEVICE)));
        host.ok(clReleaseDevice, smaller[0]);
        host.gives(CL_INVALID_DEVICE, clRetainDevice, parts[0]);
    }

    @Test
    void aProgramOfTheWholeRunsOnEachPart() {
        long counter = host.buffer(0);
        long kernel = host.kernel("kernel void k(global int *n) { atomic_add(n, 3); }", counter);
        for (long part : host.split(host.device, CL_DEVICE_PARTITION_EQUALLY, 2, 0)) {
            long queue = host.make(clCreateCommandQueue, host.context, part, 0);
            long done =
                    host.event(
                            clEnqueueNDRangeKernel,
                            queue,
                            kernel,
                            1,
                            0,
                            host.list(100_000),
                            0,
                            0,
                            0);
            host.ok(clReleaseDevice, part);
            assertEquals(part, host.number(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE));
            host.ok(clReleaseCommandQueue, queue);
            host.ok(clWaitForEvents, 1, host.list(done));
        }
        assertArrayEquals(new int[] {600_000}, host.read(counter));
    }

    @Test
    void aPartHasItsParentsBuildUnlessItHasItsOwn() {
        long[] parts = host.split(host.device, CL_DEVICE_PARTITION_EQUALLY, 2, 0);
        long context =
                host.make(clCreateContext, 0, 3, host.list(parts[0], parts[1], host.device), 0, 0);
        long program =
                host.make(
                        clCreateProgramWithSource, context, 1, host.list("kernel void k() {}"), 0);
        host.ok(clBuildProgram, program, 1, host.list(host.device), "-DWHOLE");
        host.ok(clBuildProgram, program, 1, host.list(parts[1]), "-DPART");
        assertEquals(
                "-DWHOLE",
                host.text(clGetProgramBuildInfo, program, parts[0], CL_PROGRAM_BUILD_OPTIONS));
        assertEquals(
                "-DPART",
                host.text(clGetProgramBuildInfo, program, parts[1], CL_PROGRAM_BUILD_OPTIONS));
    }

    @Test
    void impossibleSchemesAreRefused() {
        refuses(CL_DEVICE_PARTITION_FAILED, host.device, CL_DEVICE_PARTITION_EQUALLY, 5, 0);
        refuses(CL_INVALID_DEVICE_PARTITION_COUNT, host.device, CL_DEVICE_PARTITION_EQUALLY, 6, 0);
        refuses(CL_INVALID_VALUE, host.device, CL_DEVICE_PARTITION_EQUALLY, 0, 0);
        refuses(
                CL_INVALID_DEVICE_PARTITION_COUNT,
                host.device,
                CL_DEVICE_PARTITION_BY_COUNTS,
                3,
                3,
                0,
                0);
        refuses(CL_INVALID_VALUE, host.device, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, 1, 0);
        refuses(CL_INVALID_VALUE, Host.device("debug"), CL_DEVICE_PARTITION_EQUALLY, 1, 0);
        host.gives(
                CL_INVALID_VALUE,
                clCreateSubDevices,
                host.device,
                host.list(CL_DEVICE_PARTITION_EQUALLY, 1, 0),
                4,
                host.memory(64));
    }

    private void refuses(int status, long device, long... properties) {
        host.gives(status, clCreateSubDevices, device, properties, 0, 0, host.ints(0));
    }
}
