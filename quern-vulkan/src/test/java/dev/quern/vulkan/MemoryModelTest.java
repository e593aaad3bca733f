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
import dev.quern.testing.SwiftShader;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.function.IntConsumer;

/** What work-items see of each other's memory, and of that of earlier programs. */
@Lavapipe.Tested
@SwiftShader.Tested
class MemoryModelTest {
    @AutoClose private final Device device = Device.open(Lavapipe.device());

    /**
     * Two groups each store and then load what the other stores. One must see the other's store.
     */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "atomic_store(mine, 1); seen = atomic_load(theirs);",
                "atomic_store(mine, 1); seen = 5; atomic_compare_exchange_strong(theirs, &seen, 6);",
                """
                atomic_store_explicit(mine, 1, memory_order_relaxed);
                atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
                seen = atomic_load_explicit(theirs, memory_order_relaxed);
                """
            })
    void sequentialConsistencyForbidsStoreBuffering(String round) {
        String source =
                """
                kernel void k(global atomic_int *x, volatile global int *ready, global int *out, int n, int patience) {
                    int me = get_group_id(0);
                    for (int i = 0; i < n; i++) {
                        global atomic_int *mine = x + 64 * i + 32 * me, *theirs = x + 64 * i + 32 * !me;
                        atomic_inc(ready + 32 * i);
                        while (ready[32 * i] < 2 && patience > 0) patience--;
                        int seen;
                        ROUND
                        out[2 * i + me] = seen;
                    }
                }
                """
                        .replace("ROUND", round);
        int rounds = 2000;
        Buffer out = device.allocate(8L * rounds);
        Kernel kernel = device.build(source, "-cl-std=CL3.0").kernel("k");
        IntConsumer launch =
                patience ->
                        kernel.run(
                                Range.of(2).withLocal(1),
                                device.allocate(256L * rounds),
                                device.allocate(128L * rounds),
                                out,
                                rounds,
                                patience);
        try {
            launch.accept(20_000_000);
        } catch (LaunchException e) {
            // A driver that caps loops allows little waiting, so its groups seldom meet.
            assertEquals(LaunchException.Kind.LIMIT, e.kind());
            launch.accept(20_000);
        }
        int[] seen = out.toIntArray();
        for (int i = 0; i < rounds; i++)
            assertTrue(seen[2 * i] + seen[2 * i + 1] > 0, "round " + i);
    }

    @Test
    void theLibrarysLocalMemoryCountsAgainstTheLimit() {
        String source =
                """
                kernel void k(global int *out, local int *tile) {
                    tile[get_local_id(0)] = 1;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    *out = work_group_reduce_add(tile[63 - get_local_id(0)]);
                }
                """;
        Kernel kernel = device.build(source, "-cl-std=CL2.0").kernel("k");
        long limit = device.info().limits().localMemory();
        Range group = Range.of(64).withLocal(64);
        Buffer out = device.allocate(4);
        var refusal =
                assertThrows(
                        LaunchException.class, () -> kernel.run(group, out, Local.bytes(limit)));
        assertEquals(LaunchException.Kind.LIMIT, refusal.kind());

        kernel.run(group, out, Local.bytes(limit - kernel.localMemory()));
        assertArrayEquals(new int[] {64}, out.toIntArray());
    }

    @ParameterizedTest
    @ValueSource(strings = {"local int own[2048];", "local int *own = given;", "int own[2048];"})
    void noMemoryShowsAnotherProgramsValues(String declaration) {
        String source =
                """
                kernel void k(global int *out, local int *given, int count) {
                    DECLARATION
                    for (int i = 0; i < count; i++) own[i] = 0x5EC2E7;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    int sum = 0;
                    for (int i = 0; i < 2048; i++) sum |= own[i ^ out[0]];
                    out[1 + get_global_id(0)] = sum;
                }
                """
                        .replace("DECLARATION", declaration);
        Range range = Range.of(96).withLocal(3);
        try (Program earlier = device.build(source)) {
            earlier.kernel("k").run(range, device.allocate(4 * 97), Local.bytes(8192), 2048);
        }
        Buffer out = device.allocate(4 * 97);
        device.build(source)
                .kernel("k")
                .withoutBoundsChecks()
                .run(range, out, Local.bytes(8192), 0);
        assertArrayEquals(new int[97], out.toIntArray());
    }
}
