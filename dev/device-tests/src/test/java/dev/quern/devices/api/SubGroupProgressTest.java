package dev.quern.devices.api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Range;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Duration;
import java.util.stream.IntStream;

/** A sub-group may wait for any other of its group, even a later one. */
class SubGroupProgressTest {
    private static final int GROUP = 72;
    private static final int SUB_GROUPS = 5;
    private static final int LAPS = 3;

    /** A token goes backwards round the sub-groups, and each notes when it had it. */
    private static final String SOURCE =
            """
            __attribute__((noinline)) void await(volatile atomic_int *token, int value) {
                while (atomic_load(token) != value) {}
            }
            kernel void k(global int *out, global atomic_int *tokens) {
                local atomic_int own;
                volatile atomic_int *token = TOKEN;
                if (get_local_id(0) == 0) atomic_init(token, 0);
                barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
                int count = get_num_sub_groups(), seen[3];
                for (int lap = 0; lap < 3; lap++) {
                    int turn = (lap + 1) * count - 1 - get_sub_group_id();
                    WAIT;
                    seen[(lap + get_local_id(0)) % 3] = (turn + 1) * (lap + 1);
                    sub_group_barrier(0);
                    if (get_sub_group_local_id() == 0) atomic_store(token, turn + 1);
                    if (lap == 1) barrier(0);
                }
                out[get_global_id(0)] = seen[0] + seen[1] + seen[2] + 1000 * get_local_id(0);
            }
            """;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    &own | await(token, turn)
                    tokens + get_group_id(0) | if (get_sub_group_local_id() == 1) await(token, turn)
                    &own | while (sub_group_any(atomic_load(token) != turn))
                    """)
    void aTokenGoesBackwards(String token, String wait) {
        int[] expected = IntStream.range(0, 2 * GROUP).map(id -> resultOf(id % GROUP)).toArray();
        for (String name : new String[] {"cpu", "debug"}) {
            try (Device device = Device.open(name)) {
                String source = SOURCE.replace("TOKEN", token).replace("WAIT", wait);
                Kernel kernel =
                        device.build(source, "-cl-std=CL3.0 -w")
                                .kernel("k")
                                .withTimeout(Duration.ofMinutes(1));
                if (name.equals("debug")) kernel = kernel.withBugChecks();
                Buffer out = device.buffer(new int[expected.length]);
                kernel.run(
                        Range.of(expected.length).withLocal(GROUP), out, device.buffer(new int[2]));
                assertArrayEquals(expected, out.toIntArray(), name);
            }
        }
    }

    private static int resultOf(int localId) {
        return 1000 * localId
                + IntStream.rangeClosed(1, LAPS)
                        .map(lap -> (lap * SUB_GROUPS - localId / 16) * lap)
                        .sum();
    }
}
