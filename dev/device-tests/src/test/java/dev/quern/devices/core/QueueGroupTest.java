package dev.quern.devices.core;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import dev.quern.runtime.core.Command;
import dev.quern.runtime.core.DeviceKernel;
import dev.quern.runtime.core.Event;
import dev.quern.runtime.core.Marker;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.core.Queue;
import dev.quern.runtime.core.QueueGroup;
import dev.quern.runtime.core.Transfer;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Commands that use the same memory from several queues, with no event between them. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class QueueGroupTest {
    private static final String SOURCE =
            """
            kernel void add(global int *to, global const int *from) {
                to[get_global_id(0)] += *from;
            }
            kernel void count(global int *a) { if (get_global_id(0) == 0) atomic_inc(a); }
            """;

    /** No launch is brief here, so each is put off. */
    @AutoClose private final Rig rig = new Rig("debug");

    private final QueueGroup group = new QueueGroup();
    private final DeviceKernel add = rig.program(SOURCE).kernel("add");
    private final Line first = new Line(rig.queue);
    private final Line second = new Line(rig.own(Queue.inOrder(rig.context, rig.queue.device())));
    private final MemoryView a = rig.ints(1, 1);
    private final MemoryView b = rig.ints(10);

    private final class Line {
        final Queue queue;
        final QueueGroup.Member member;

        Line(Queue queue) {
            this.queue = queue;
            member = group.add(queue);
        }

        Event enqueue(Command command, Event... waitList) {
            return queue.enqueue(command, member.waitListOf(command, List.of(waitList)));
        }

        boolean holdsBack(Command command) {
            return !member.waitListOf(command, List.of()).isEmpty();
        }
    }

    /** Keeps the first queue's thread in a callback, so that its next commands stay unstarted. */
    private CompletableFuture<Boolean> stallFirst() {
        var stalled = new CompletableFuture<Boolean>();
        var resume = new CompletableFuture<Boolean>();
        Event start = Event.user(rig.context);
        first.enqueue(Marker.plain(), start)
                .when(
                        Event.Status.FINISHED,
                        _ -> {
                            stalled.complete(true);
                            resume.join();
                        });
        start.complete();
        stalled.join();
        return resume;
    }

    private static Command read(MemoryView view, int[] into) {
        return Transfer.read(view, 0, MemorySegment.ofArray(into));
    }

    @Test
    void aReadFollowsAPutOffWrite() {
        var resume = stallFirst();
        first.enqueue(rig.launch(add, 2, a, b));
        var seen = new int[2];
        Event read = second.enqueue(read(a, seen));
        assertEquals(Event.Status.SUBMITTED, read.status());
        resume.complete(true);
        read.await();
        assertArrayEquals(new int[] {11, 11}, seen);
    }

    @Test
    void onlyAClashOfOneThreadsCommandsHoldsOneBack() {
        var resume = stallFirst();
        first.enqueue(rig.launch(add, 1, a.slice(0, 4), b));
        Command overwrite = Transfer.write(b, 0, MemorySegment.ofArray(new int[1]));
        List<Boolean> held =
                List.of(
                        second.holdsBack(overwrite),
                        second.holdsBack(read(b, new int[1])),
                        second.holdsBack(rig.launch(add, 1, a.slice(4, 4), b)),
                        CompletableFuture.supplyAsync(() -> second.holdsBack(overwrite)).join());
        resume.complete(true);
        assertEquals(List.of(true, false, false, false), held);
    }

    @Test
    void aBlockedCommandHoldsNothingBack() {
        Event start = Event.user(rig.context);
        first.enqueue(Marker.plain(), start);
        first.enqueue(rig.launch(add, 2, a, b));
        assertEquals(Event.Status.FINISHED, second.enqueue(read(a, new int[2])).status());
        start.complete();
    }

    @Test
    void theWaitEndsEvenIfTheEarlierCommandDoesNot() {
        var resume = stallFirst();
        first.enqueue(rig.launch(add, 2, a, b));
        var seen = new int[2];
        second.enqueue(read(a, seen)).await();
        resume.complete(true);
        assertArrayEquals(new int[] {1, 1}, seen);
    }

    @Test
    void noFailurePasses() {
        var resume = stallFirst();
        Event outOfBounds = first.enqueue(rig.launch(add, 3, a, b));
        Event read = second.enqueue(read(a, new int[2]));
        resume.complete(true);
        read.await();
        first.queue.finish();
        assertNotNull(outOfBounds.failure());
    }

    @Test
    void everyCommandOfManyThreadsAndQueuesRuns() {
        try (var cpu = new Rig("cpu")) {
            DeviceKernel count = cpu.program(SOURCE).kernel("count");
            MemoryView total = cpu.ints(0);
            var busy = new QueueGroup();
            var queues = new ArrayList<Queue>();
            for (int i = 0; i < 2; i++) {
                queues.add(cpu.own(Queue.inOrder(cpu.context, cpu.queue.device())));
                queues.add(cpu.own(Queue.outOfOrder(cpu.context, cpu.queue.device())));
            }
            List<QueueGroup.Member> members = queues.stream().map(busy::add).toList();
            IntStream.range(0, 4)
                    .parallel()
                    .forEach(seed -> {
                        var random = new Random(seed);
                        for (int i = 0; i < 250; i++) {
                            int at = random.nextInt(queues.size());
                            Command step = cpu.launch(count, 1 << 18, total);
                            var waitList = members.get(at).waitListOf(step, List.of());
                            Event event = queues.get(at).enqueue(step, waitList);
                            if (random.nextInt(8) == 0) event.await();
                        }
                    });
            queues.forEach(Queue::finish);
            assertArrayEquals(new int[] {1000}, cpu.read(total));
        }
    }
}
