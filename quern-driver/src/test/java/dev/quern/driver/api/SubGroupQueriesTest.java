package dev.quern.driver.api;

import static dev.quern.driver.api.EntryPoint.*;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.opencl.CL30.*;
import static org.lwjgl.opencl.INTELRequiredSubgroupSize.CL_DEVICE_SUB_GROUP_SIZES_INTEL;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.lang.foreign.ValueLayout;
import java.util.List;

/** What a device says of its sub-groups is what its kernels find. */
class SubGroupQueriesTest {
    private static final String SOURCE =
            """
            #pragma OPENCL EXTENSION cl_khr_subgroups : enable
            __attribute__((intel_reqd_sub_group_size(32)))
            kernel void k(global int *a) {
                a[0] = sub_group_reduce_add(1);
            #ifdef cl_khr_subgroups
                a[1] = 1;
            #endif
            }
            """;

    @ParameterizedTest
    @CsvSource({"debug, 1", "vulkan, 0"})
    void queriesAgreeWithKernels(String name, int isIndependent) {
        try (var host = new Host(name)) {
            long device = host.device;
            assertEquals(
                    isIndependent,
                    host.number(
                            clGetDeviceInfo,
                            device,
                            CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS));
            String extensions = host.text(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
            assertTrue(List.of(extensions.split(" ")).contains("cl_khr_subgroups"));
            assertArrayEquals(
                    new long[] {8, 16, 32},
                    host.answer(clGetDeviceInfo, device, CL_DEVICE_SUB_GROUP_SIZES_INTEL)
                            .toArray(ValueLayout.JAVA_LONG_UNALIGNED));

            long a = host.buffer(0, 0);
            long kernel = host.kernel(SOURCE, a);
            long[] group = {32};
            host.ok(clEnqueueNDRangeKernel, host.queue, kernel, 1, 0, group, group);
            assertArrayEquals(new int[] {32, 1}, host.read(a));
            assertEquals(
                    32,
                    host.number(
                            clGetKernelSubGroupInfo,
                            kernel,
                            0,
                            CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                            8,
                            group));
        }
    }
}
