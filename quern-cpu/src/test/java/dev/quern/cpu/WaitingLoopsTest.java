package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.Arrays;

/** Work-items that wait for others make progress wherever they do one at a time. */
class WaitingLoopsTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int ITEMS = 96;

    private static final String HELPERS =
            """
            #define OUT_OF_LINE __attribute__((noinline))
            typedef volatile global int *Word;
            typedef struct { int value, more[5]; } Record;
            typedef struct { int *to; } Box;
            OUT_OF_LINE int try_lock(Word p) { return atomic_cmpxchg(p, 0, 1) == 0; }
            OUT_OF_LINE int try_deeper(Word p) { return try_lock(p); }
            OUT_OF_LINE void try_into(Word p, int *got) { *got = atomic_xchg(p, 1) == 0; }
            OUT_OF_LINE void try_boxed(Word p, Box *box) { if (atomic_xchg(p, 1) == 0) *box->to = 1; }
            OUT_OF_LINE void lock(Word p) { while (atomic_or(p, 1)); }
            OUT_OF_LINE int peek(int *p) { return *p; }
            OUT_OF_LINE void append(Word count, global int *list, int x) { list[atomic_inc(count) % 64] = x; }
            """;

    /** Each takes the lock {@code c[0]}. */
    private static final String LOCKS =
            """
            while (!try_deeper(c));
            lock(c);
            int got = 0; while (!got) try_into(c, &got);
            int got = 0; Box box = {&got}; while (!peek(&got)) try_boxed(c, &box);
            int got[2] = {0, 0}; while (!got[i & 1]) if (try_lock(c)) got[0] = got[1] = 1;
            for (int tries = 0; tries < 2; ) if (tries || atomic_xchg(c, 1) == 0) { out[i] = 0; tries++; }
            for (;;) if (atomic_xchg(c, 1) == 0) { out[i] = 0; if (i >= 0) break; }
            int old; do old = *c & ~1; while (atomic_cmpxchg(c, old, old | 1) != old);
            int old; do old = *c; while (old || atomic_cmpxchg(c, old, i + 1) != old);
            while (atomic_max(c, 1));
            while (atomic_flag_test_and_set((volatile global atomic_flag *)c));
            int e; do e = 0; while (!atomic_compare_exchange_weak((volatile global atomic_int *)c, &e, 1));
            if (i & 1) goto second; first: if (try_lock(c)) goto done; second: if (!try_lock(c)) goto first; done:;
            """;

    @OnEveryWidth
    void locksExclude(Device device) {
        for (String lock : LOCKS.lines().toList())
            assertEquals(
                    ITEMS,
                    run(
                            device,
                            Range.of(ITEMS).withLocal(32),
                            lock + " c[1]++; atomic_xchg(c, 0);")[1],
                    lock);
    }

    @OnEveryWidth
    void workItemsWaitForEarlierOnes(Device device) {
        String waits =
                """
                int ticket = atomic_inc(c); while (atomic_add(c + 1, 0) != ticket);
                while (c[1] != i);
                while (atomic_load((volatile global atomic_int *)c + 1) < i);
                while ((*(volatile global int4 *)c).y != i);
                int4 v; do v = *(volatile global int4 *)c; while (v.y != i);
                Record r; do r = *(volatile global Record *)c; while (r.value + r.more[0] != i);
                """;
        for (String wait : waits.lines().toList())
            assertEquals(
                    ITEMS,
                    run(device, Range.of(ITEMS).withLocal(16), wait + " atomic_inc(c + 1);")[1],
                    wait);
    }

    /** The accesses would have lanes run down the columns, and the kernel never asks for groups. */
    @OnEveryWidth
    void theOrderIsThatOfGroupsAndRows(Device device) {
        String body =
                """
                int x = get_global_id(0), y = get_global_id(1);
                int place = (y / 2 * 2 + x / 4) * 8 + y % 2 * 4 + x % 4;
                out[x * 200 + y] = out[x * 200 + y + 32] + out[x * 200 + y + 64];
                while (c[1] != place);
                c[1] = place + 1;
                """;
        assertEquals(8 * 32, run(device, Range.of(8, 32).withLocal(4, 2), body)[1]);
    }

    @OnEveryWidth
    void besideBarriers(Device device) {
        String body =
                """
                local int lock, sum, tickets;
                if (get_local_id(0) == 0) lock = sum = tickets = 0;
                barrier(CLK_LOCAL_MEM_FENCE);
                while (atomic_xchg(&lock, 1));
                sum++;
                atomic_xchg(&lock, 0);
                int ticket = atomic_inc(&tickets);
                barrier(CLK_LOCAL_MEM_FENCE);
                while (!try_lock(c));
                c[1] += sum;
                c[2] += ticket;
                atomic_xchg(c, 0);
                """;
        int[] counters = run(device, Range.of(ITEMS).withLocal(32), body);
        assertArrayEquals(new int[] {0, ITEMS * 32, 3 * 32 * 31 / 2}, Arrays.copyOf(counters, 3));
    }

    @OnEveryWidth
    void aTicketFromLocalMemoryLivesAcrossABarrier(Device device) {
        String body =
                """
                local int tickets;
                tickets = 0;
                barrier(CLK_LOCAL_MEM_FENCE);
                int ticket = atomic_inc(&tickets);
                barrier(CLK_LOCAL_MEM_FENCE);
                atomic_add(c, ticket);
                """;
        assertEquals(
                ITEMS * (ITEMS - 1) / 2, run(device, Range.of(ITEMS).withLocal(ITEMS), body)[0]);
    }

    @OnEveryWidth
    void besideSubGroupFunctions(Device device) {
        String body =
                """
                local int shared[24];
                int lane = get_sub_group_local_id(), total = 0;
                for (int round = 0; round < c[7] + 3; round++) {
                    int sum = sub_group_reduce_add(lane + round);
                    if (lane % 3 != round) {
                        lock(c);
                        c[1] += sum;
                        atomic_xchg(c, 0);
                        total += sub_group_ballot(1).x;
                    }
                    shared[get_local_id(0)] = total;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    total += shared[23 - get_local_id(0)];
                    barrier(CLK_LOCAL_MEM_FENCE);
                }
                if (lane == 5) return;
                int ticket = atomic_inc(c + 2);
                while (c[3] != ticket);
                c[4] += total;
                c[3] = ticket + 1;
                """;
        Range range = Range.of(ITEMS).withLocal(24);
        try (Device reference = Device.open("debug")) {
            assertArrayEquals(run(reference, range, body), run(device, range, body));
        }
    }

    @Test
    void loopsThatNeedNotWaitStayVectorized() {
        String bodies =
                """
                int old; do old = *c; while (atomic_cmpxchg(c, old, as_int(as_float(old) + i)) != old);
                int old = *c, seen; do { seen = old; old = atomic_cmpxchg(c, seen, seen + i); } while (seen != old);
                for (int old = *c, seen; old < i; old = seen) if ((seen = atomic_cmpxchg(c, old, i)) == old) break;
                volatile global atomic_float *p = (volatile global void *)c; float e = atomic_load(p); while (!atomic_compare_exchange_weak(p, &e, e + i));
                for (int j = 0; j < out[i] + 9; j++) { int old; do old = c[j]; while (atomic_cmpxchg(c + j, old, old + 1) != old); }
                for (int j = 0; j < bounds[i]; j++) if (atomic_inc(c) < 9) out[j] = i;
                for (int j = 0; j < bounds[i]; j++) if (atomic_xchg(c + 1, 1) == 0) append(c, out, j);
                for (int n = c[0], j = 0; j < n; j++) out[i] += j;
                for (volatile int j = 0; j < 9; j++) out[i] += j;
                for (int job; (job = atomic_inc(c)) < 99; ) out[job] = i;
                local int job; for (;;) { if (i % 32 == 0) job = atomic_dec(c); barrier(1); if (job < -9) break; barrier(1); }
                """;
        try (Device device = Device.open("cpu:lanes=8")) {
            for (String body : bodies.lines().toList()) {
                Program program = device.build(source(body), "-cl-std=CL3.0 --remarks");
                launch(device, program, Range.of(ITEMS).withLocal(32));
                String log = program.diagnostics().toString();
                assertTrue(log.contains("8 work-items to a vector"), body + log);
            }
        }
    }

    private static String source(String body) {
        return HELPERS
                + "kernel void k(Word c, global int *out, global int *bounds) {\nint i = get_global_id(0);\n"
                + body
                + "\n}";
    }

    /** Gives {@code c}. */
    private static int[] run(Device device, Range range, String body) {
        return launch(device, device.build(source(body), "-cl-std=CL3.0"), range);
    }

    private static int[] launch(Device device, Program program, Range range) {
        Buffer counters = device.buffer(new int[16]);
        program.kernel("k")
                .withTimeout(PATIENCE)
                .run(range, counters, device.buffer(new int[2048]), device.buffer(new int[ITEMS]));
        return counters.toIntArray();
    }
}
