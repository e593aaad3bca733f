package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Local;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.testing.Lavapipe;
import dev.quern.testing.Prerequisites;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.List;
import java.util.stream.IntStream;

/** Sub-groups of every size and by every means, with local ids that do not follow the lanes. */
@Lavapipe.Tested
class SubGroupTest {
    private static final int KERNELS = Prerequisites.FULL ? 40 : 4;

    /** Whole sub-groups, a partial last one, rows that they span, and smaller last groups. */
    private static final List<Range> RANGES =
            List.of(
                    Range.of(128).withLocal(64),
                    Range.of(86).withLocal(43),
                    Range.of(14, 5).withLocal(7, 5),
                    Range.of(67).withLocal(64));

    private static Device open(String options) {
        return Device.open(Lavapipe.device("permute=true", options));
    }

    private static int[] run(Device device, String source, Range range) {
        try (Program program = device.build(source, "-cl-std=CL3.0");
                Buffer out = device.buffer(new int[SubGroupKernels.MAX_ITEMS])) {
            program.kernel("k").run(range, out);
            return out.toIntArray();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "driver, 8",
        "driver, 16",
        "driver, 32",
        "shuffles, 8",
        "memory, 8",
        "portable, 8",
        "portable, 16"
    })
    void randomKernelsAgreeWithTheInterpreter(String way, int size) {
        try (Device vulkan = open("subgroups=" + way);
                Device debug = Device.open("debug")) {
            for (int i = 0; i < KERNELS; i++) {
                String source =
                        new SubGroupKernels(
                                        (way.hashCode() + size + i * 100L) * 0x9E3779B97F4A7C15L)
                                .source(size);
                Range range = RANGES.get(i % RANGES.size());
                assertArrayEquals(
                        run(debug, source, range), run(vulkan, source, range), range + source);
            }
        }
    }

    /** On lavapipe, 4 is a piece of the driver's sub-group and 16 is emulated. */
    @ParameterizedTest
    @ValueSource(strings = {"lanes=4", "lanes=8", "lanes=16", "subgroups=portable"})
    void aSubGroupIsConsecutiveWorkItems(String option) {
        String source =
                """
                kernel void k(global int *out) {
                    int item = get_local_id(0);
                    out[item] = sub_group_reduce_add(item) + 1000 * sub_group_scan_exclusive_add(1)
                            + 100000 * sub_group_broadcast(get_sub_group_id(), 1);
                    out[32 + item] = get_max_sub_group_size();
                    out[64 + item] = sub_group_ballot(item % 4 == 1).x;
                }
                """;
        try (Device device = open(option)) {
            int[] out = run(device, source, Range.of(32).withLocal(32));
            int size = out[32];
            if (option.startsWith("lanes=")) assertEquals("lanes=" + size, option);
            for (int item = 0; item < 32; item++) {
                int first = item / size * size;
                int sum = IntStream.range(first, first + size).sum();
                assertEquals(sum + 1000 * (item - first) + 100000 * (item / size), out[item]);
                assertEquals(0x22222222 >>> (32 - size), out[64 + item]);
            }
        }
    }

    /** Without the driver's, each work-item is a sub-group, and there are very many. */
    @Test
    void theLargestGroupScansWithSingleWorkItems() {
        String source =
                """
                kernel void k(global int *out) {
                    int sum = work_group_scan_inclusive_add(1);
                    if (get_local_id(0) == get_local_size(0) - 1) out[0] = sum;
                }
                """;
        String features =
                "__opencl_c_subgroups -enable-feature-macros=__opencl_c_work_group_collective_functions";
        try (Device device = open("flags=-sub-groups=0 -enable-feature-macros=" + features)) {
            int items = device.info().limits().maxWorkGroupSize();
            assertEquals(items, run(device, source, Range.of(items).withLocal(items))[0]);
        }
    }

    @Test
    void aFaultInOneSubGroupIsReported() {
        String source =
                """
                __attribute__((intel_reqd_sub_group_size(16)))
                kernel void k(global int *out) {
                    int sum = 0;
                    for (int i = 0; i < 3 + get_sub_group_id(); i++)
                        sum += sub_group_reduce_add(i);
                    out[get_sub_group_id() == 1 ? sum * 100 : 0] = sum;
                }
                """;
        try (Device device = open("subgroups=memory")) {
            LaunchException e =
                    assertThrows(
                            LaunchException.class,
                            () -> run(device, source, Range.of(48).withLocal(48)));
            assertEquals(LaunchException.Kind.BAD_ACCESS, e.kind());
            assertTrue(e.getMessage().contains("38400"), e.getMessage());
        }
    }

    /** A driver that caps loops must be found out, whichever loop it cuts short. */
    @ParameterizedTest
    @ValueSource(strings = {"sum += sub_group_any(i == 7)", "sum += i * sum == 3 ? 2 : i == 7"})
    void aLongLoopIsRightOrRefused(String step) {
        String source =
                """
                __attribute__((intel_reqd_sub_group_size(16)))
                kernel void k(global int *out) {
                    int sum = 0, i = 0;
                    if (get_sub_group_id() == 2) return;
                    for (; i < out[127] + 70000 * get_sub_group_id(); i++) %s;
                    out[get_local_id(0)] = sub_group_reduce_max(i + sum);
                }
                """
                        .formatted(step);
        try (Device device = open("subgroups=memory")) {
            int[] out = run(device, source, Range.of(48).withLocal(48));
            assertEquals(List.of(0, 70001), List.of(out[0], out[16]));
        } catch (LaunchException e) {
            assertTrue(e.getMessage().contains("ends a work-item's loops"), e.getMessage());
        }
    }

    @Test
    void emulationNeedsRoomInLocalMemory() {
        String source =
                """
                kernel void k(global int *out, local int *all) {
                    all[get_local_id(0)] = 2;
                    out[0] = sub_group_reduce_add(all[get_local_id(0)]);
                }
                """;
        try (Device device = open("subgroups=memory");
                Buffer out = device.buffer(new int[1])) {
            Kernel kernel = device.build(source, "-cl-std=CL3.0").kernel("k");
            long room = device.info().limits().localMemory() - 8 - 4 * 8;
            Range range = Range.of(8).withLocal(8);
            kernel.run(range, out, Local.bytes(room));
            assertEquals(16, out.toIntArray()[0]);
            LaunchException e =
                    assertThrows(
                            LaunchException.class,
                            () -> kernel.run(range, out, Local.bytes(room + 1)));
            assertEquals(LaunchException.Kind.LIMIT, e.kind());
        }
    }
}
