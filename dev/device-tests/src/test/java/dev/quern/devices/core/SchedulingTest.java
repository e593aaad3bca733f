package dev.quern.devices.core;

import static dev.quern.devices.core.Rig.assertCode;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.core.DeviceKernel;
import dev.quern.runtime.core.DeviceProgram;
import dev.quern.runtime.core.Event;
import dev.quern.runtime.core.KernelLaunch;
import dev.quern.runtime.core.Marker;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.core.Queue;
import dev.quern.runtime.core.Transfer;
import dev.quern.runtime.spi.ErrorCode;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** When commands start, and on which thread. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SchedulingTest {
    /** Two kernels that do the same, but a queue puts off the second unless it has been quick. */
    private static final String STEPS =
            """
            kernel void brief(global uint *a, int n) { *a = *a * 31 + n; }
            kernel void looping(global uint *a, int n) {
                uint x = *a;
                for (int i = 0; i < n; i++) x = x / 3 * 5 + 1;
                *a = *a * 31 + n + (n > 1 << 20 ? x : 0);
            }
            """;

    @OnEveryDevice
    void commandsStartWithNoFlush(String device) throws InterruptedException {
        try (var rig = new Rig(device)) {
            DeviceKernel looping = rig.program(STEPS).kernel("looping");
            MemoryView a = rig.ints(0);
            // The last comes when the thread that flushes has gone to sleep.
            for (int pause : new int[] {0, 0, 200}) {
                Thread.sleep(pause);
                var finished = new CountDownLatch(1);
                rig.queue
                        .enqueue(rig.launch(looping, 1, a, 1))
                        .when(Event.Status.FINISHED, _ -> finished.countDown());
                finished.await();
            }
            assertArrayEquals(new int[] {31 * 31 + 31 + 1}, rig.read(a));
        }
    }

    @OnEveryDevice
    void aReadOrWriteThatNeedNotWaitIsDoneAtOnce(String device) {
        try (var rig = new Rig(device)) {
            MemoryView a = rig.ints(0);
            int[] host = {5};
            rig.queue.enqueue(Transfer.write(a, 0, MemorySegment.ofArray(host)));
            host[0] = 6;
            rig.queue.enqueue(Transfer.read(a, 0, MemorySegment.ofArray(host)));
            assertEquals(5, host[0]);
        }
    }

    @Test
    void aBriefLaunchRunsAtOnceAndCanBeRepeatedAfterAFault() {
        try (var rig = new Rig("cpu")) {
            DeviceKernel add = rig.program(Rig.SOURCE).kernel("add");
            var failed = new CopyOnWriteArrayList<Event>();
            rig.queue.onFailure((event, _) -> failed.add(event));
            MemoryView a = rig.context.allocate(4);
            KernelLaunch good = rig.launch(add, 1, a, 100);
            KernelLaunch bad = rig.launch(add, 2, rig.ints(0), 100);
            good.prepare();
            for (int i = 0; i < 3; i++) {
                assertEquals(0, rig.queue.enqueue(good.again().again()).openClStatus());
                assertEquals(0, rig.queue.enqueue(good).openClStatus());
                good = good.again();
            }
            for (int i = 0; i < 3; i++) {
                assertCode(ErrorCode.BAD_ACCESS, rig.queue.enqueue(bad)::await);
                bad = bad.again();
            }
            assertEquals(3, failed.size());
            assertEquals(0, rig.queue.enqueue(good).openClStatus());
            assertArrayEquals(new int[] {700}, rig.read(a));

            a.allocation().release();
            KernelLaunch stale = good.again();
            assertCode(ErrorCode.INVALID_OPERATION, () -> rig.queue.enqueue(stale));
        }
    }

    @Test
    void aLongLaunchAfterQuickOnesRunsEachWorkItemOnce() {
        try (var rig = new Rig("cpu:threads=3")) {
            String source =
                    """
                    kernel void count(global uint *a, global int *total, int n) {
                        uint x = get_global_id(0);
                        for (int i = 100; i < n; i++) x = x / 3 * 5 + 1;
                        a[get_global_id(0)] += x == 0xFFFFFFFF ? 2 : 1;
                        atomic_inc(total);
                    }
                    """;
            DeviceKernel count = rig.program(source).kernel("count");
            int items = 100;
            MemoryView a = rig.ints(new int[items]);
            MemoryView total = rig.ints(0);
            int launches = 20_000;
            for (int i = 0; i < launches; i++)
                rig.queue.enqueue(
                        rig.launch(count, items, a, total, i % 500 == 499 ? 20_001 : 101));
            assertArrayEquals(IntStream.range(0, items).map(_ -> launches).toArray(), rig.read(a));
            assertArrayEquals(new int[] {launches * items}, rig.read(total));
        }
    }

    @Test
    void anEnqueueDoesNotRunAKernelThatWaitsForTheHost() {
        try (var rig = new Rig("cpu")) {
            DeviceKernel spin =
                    rig.program("kernel void spin(volatile global int *a) { while (*a == 0) {} }")
                            .kernel("spin");
            MemoryView flag = rig.ints(1);
            Queue other = rig.own(Queue.inOrder(rig.context, rig.queue.device()));
            for (int i = 0; i < 5000; i++) rig.queue.run(rig.launch(spin, 1, flag));
            other.run(Transfer.write(flag, 0, MemorySegment.ofArray(new int[] {0})));
            Event spinning = rig.queue.enqueue(rig.launch(spin, 1, flag));
            assertNotEquals(0, spinning.openClStatus());
            other.run(Transfer.write(flag, 0, MemorySegment.ofArray(new int[] {1})));
            spinning.await();
        }
    }

    @Test
    void anEventsRunningTimeLeavesOutCompiling() {
        try (var rig = new Rig("cpu")) {
            Event gate = Event.user(rig.context);
            DeviceKernel looping = rig.program(STEPS).kernel("looping");
            Event event = rig.queue.enqueue(rig.launch(looping, 1, rig.ints(0), 1), List.of(gate));
            var beforeCompiling = new AtomicLong();
            event.when(Event.Status.RUNNING, _ -> beforeCompiling.set(System.nanoTime()));
            gate.complete();
            event.await();
            assertTrue(event.nanosAt(Event.Status.RUNNING) > beforeCompiling.get());
            assertTrue(event.nanosAt(Event.Status.RUNNING) <= event.nanosAt(Event.Status.FINISHED));
        }
    }

    @Test
    void anEnqueuerCannotGetFarAheadUnlessTheQueueIsBlocked() {
        try (var rig = new Rig("cpu")) {
            DeviceKernel looping = rig.program(STEPS).kernel("looping");
            MemoryView a = rig.ints(0);
            rig.queue.run(rig.launch(looping, 1, a, 10_000));
            int most = 0;
            for (int i = 0; i < 30_000; i++) {
                rig.queue.enqueue(rig.launch(looping, 1, a, 10_000));
                most = Math.max(most, a.allocation().references());
            }
            assertTrue(most < 6000, most + " commands were unfinished");

            rig.queue.finish();
            Event gate = Event.user(rig.context);
            for (int i = 0; i < 30_000; i++)
                rig.queue.enqueue(rig.launch(looping, 1, a, 0), List.of(gate));
            assertEquals(30_001, a.allocation().references());
            gate.complete();
            rig.queue.finish();
        }
    }

    /**
     * Each thread has a chain of launches whose result depends on their order. It goes through
     * queues that all threads share, and waits in every way that there is.
     */
    @Test
    void chainsKeepTheirOrderHoweverTheyAreRun() {
        try (var rig = new Rig("cpu")) {
            DeviceProgram program = rig.program(STEPS);
            List<DeviceKernel> kernels =
                    List.of(program.kernel("brief"), program.kernel("looping"));
            List<Queue> queues =
                    List.of(
                            rig.queue,
                            rig.own(Queue.inOrder(rig.context, rig.queue.device())),
                            rig.own(Queue.outOfOrder(rig.context, rig.queue.device())));
            List<MemoryView> sums = IntStream.range(0, 4).mapToObj(_ -> rig.ints(0)).toList();
            var chains = new ArrayList<CompletableFuture<Integer>>();
            for (MemoryView sum : sums) {
                var random = new Random(chains.size());
                chains.add(
                        CompletableFuture.supplyAsync(
                                () -> chain(rig, kernels, queues, sum, random),
                                Thread.ofPlatform().daemon()::start));
            }
            for (int i = 0; i < sums.size(); i++) {
                int expected = chains.get(i).join();
                assertArrayEquals(new int[] {expected}, rig.read(sums.get(i)));
            }
        }
    }

    private static int chain(
            Rig rig,
            List<DeviceKernel> kernels,
            List<Queue> queues,
            MemoryView sum,
            Random random) {
        int expected = 0;
        Queue queue = queues.getFirst();
        Event last = queue.enqueue(Marker.plain());
        var callbacks = new AtomicInteger();
        int steps = Integer.getInteger("quern.steps", 20_000);
        for (int step = 0; step < steps; step++) {
            if (random.nextInt(8) == 0) queue = queues.get(random.nextInt(queues.size()));
            List<Event> waitList = List.of(last);
            if (queue == last.queue() && random.nextBoolean()) {
                waitList = List.of();
                if (queue == queues.getLast()) queue.enqueue(Marker.barrier());
            }
            int n = 100 + random.nextInt(random.nextInt(8) == 0 ? 10_000 : 100);
            last = queue.enqueue(rig.launch(kernels.get(random.nextInt(2)), 1, sum, n), waitList);
            last.when(Event.Status.FINISHED, _ -> callbacks.incrementAndGet());
            expected = expected * 31 + n;
            switch (random.nextInt(12)) {
                case 0 -> queue.flush();
                case 1, 2, 3 -> last.await();
                case 4, 5 -> {
                    queue.finish();
                    assertEquals(0, last.openClStatus());
                }
                case 6 -> {
                    queue.run(Marker.plain());
                    assertEquals(0, last.openClStatus());
                }
                case 7 -> {
                    while (step % 16 == 0 && last.openClStatus() != 0) LockSupport.parkNanos(1);
                }
                default -> {}
            }
        }
        queues.forEach(Queue::finish);
        assertEquals(steps, callbacks.get());
        return expected;
    }
}
