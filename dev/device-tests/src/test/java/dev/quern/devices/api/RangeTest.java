package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.assertFails;
import static dev.quern.devices.Fixtures.isVulkan;
import static dev.quern.devices.Fixtures.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Range;
import dev.quern.testing.SwiftShader;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

@SwiftShader.Tested
class RangeTest {
    @Test
    void malformedRangesAreRefused() {
        assertFails(ArgumentException.class, () -> Range.of(1, 1, 1, 1), "1 to 3");
        assertFails(ArgumentException.class, () -> Range.of(-1), "negative");
        assertFails(ArgumentException.class, () -> Range.of(1L << 32, 1L << 32), "too large");
        assertFails(ArgumentException.class, () -> Range.of(4, 4).withLocal(2), "dimensions");
        assertFails(ArgumentException.class, () -> Range.of(4).withLocal(0), "below 1");
        assertFails(
                ArgumentException.class, () -> Range.of(4).withOffset(Long.MAX_VALUE), "too large");
    }

    @OnEveryDevice
    void idsFollowOffsetsAndUnevenGroups(Device device) {
        String source =
                """
                kernel void k(global long *out) {
                    out += 15 * get_global_linear_id();
                    for (int d = 0; d < 3; d++) {
                        *out++ = get_global_id(d);
                        *out++ = get_local_id(d);
                        *out++ = get_group_id(d);
                        *out++ = get_local_size(d);
                        *out++ = get_num_groups(d) * 100 + get_enqueued_local_size(d);
                    }
                }
                """;
        // Global ids are below 2^32 on vulkan.
        long far = isVulkan(device) ? 1L << 31 : 1L << 40;
        Range range = Range.of(19, 5, 3).withLocal(17, 2, 2).withOffset(far, 0, 7);
        var expected = new ArrayList<Long>();
        for (long item = 0; item < range.size(); item++) {
            long rest = item;
            for (int d = 0; d < 3; d++) {
                long id = rest % range.global(d);
                long size = range.local(d);
                rest /= range.global(d);
                long ownSize = Math.min(size, range.global(d) - id / size * size);
                expected.addAll(List.of(range.offset(d) + id, id % size, id / size, ownSize));
                expected.add(range.groups(d) * 100 + size);
            }
        }
        Buffer out = device.allocate(8L * expected.size());
        kernel(device, source).run(range, out);
        assertEquals(expected, Arrays.stream(out.toLongArray()).boxed().toList());
    }

    @OnEveryDevice
    void anEmptyRangeDoesNothing(Device device) {
        Buffer out = device.allocate(4);
        kernel(device, "kernel void k(global int *out) { *out = 1; }").run(Range.of(4, 0), out);
        assertArrayEquals(new int[1], out.toIntArray());
    }

    @OnEveryDevice
    void aRequiredGroupSizeIsTheDefaultAndTheOnlyChoice(Device device) {
        String source =
                """
                __attribute__((reqd_work_group_size(3, 2, 1)))
                kernel void k(global int *out) { *out = get_local_size(0) * 10 + get_local_size(1); }
                """;
        Kernel kernel = kernel(device, source);
        Buffer out = device.allocate(4);
        kernel.run(Range.of(6, 4), out);
        assertArrayEquals(new int[] {32}, out.toIntArray());
        assertEquals(6, kernel.maxWorkGroupSize());
        Range other = Range.of(6, 4).withLocal(2, 2);
        assertFails(ArgumentException.class, () -> kernel.run(other, out), "2x2", "3x2x1");
        assertFails(ArgumentException.class, () -> kernel.run(Range.of(6), out), "3x2x1");
    }

    @OnEveryDevice
    void theLargestGroupWorksAndALargerOneIsRefused(Device device) {
        String source =
                """
                __attribute__((intel_reqd_sub_group_size(8)))
                kernel void k(global int *out) { *out = work_group_reduce_add(1); }
                """;
        Kernel kernel = kernel(device, source);
        int most = kernel.maxWorkGroupSize();
        Buffer out = device.allocate(4);
        kernel.run(Range.of(most).withLocal(most), out);
        assertArrayEquals(new int[] {most}, out.toIntArray());
        Range larger = Range.of(most, 2).withLocal(most, 2);
        assertFails(ArgumentException.class, () -> kernel.run(larger, out), "over " + most);
    }

    @OnEveryDevice
    void anOptionForbidsUnevenGroups(Device device) {
        Kernel kernel =
                device.build("kernel void k() {}", "-cl-uniform-work-group-size").kernel("k");
        assertFails(ArgumentException.class, () -> kernel.run(Range.of(5).withLocal(2)), "divide");
    }
}
