package dev.quern.devices.core;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.core.Cancellable;
import dev.quern.runtime.core.Command;
import dev.quern.runtime.core.DeviceKernel;
import dev.quern.runtime.core.Event;
import dev.quern.runtime.core.KernelLaunch;
import dev.quern.runtime.core.Marker;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.core.Transfer;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.KernelFault;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;

/** How the vulkan device puts commands together, and takes them apart. */
@Lavapipe.Tested
class GpuChainTest {
    /** Holds commands back until all are enqueued, so that they are one batch. */
    private static List<Event> runTogether(Rig rig, List<? extends Command> commands) {
        Event gate = Event.user(rig.context);
        rig.queue.enqueue(Marker.plain(), List.of(gate));
        List<Event> events = commands.stream().map(rig.queue::enqueue).toList();
        gate.complete();
        rig.queue.finish();
        return events;
    }

    @Test
    void viewsOfALargeBufferHaveTheirOwnBounds() {
        try (var rig = new Rig(Lavapipe.device("range=1024"))) {
            DeviceKernel move =
                    rig.program(
                                    "kernel void move(global int *to, global int *from) { to[get_global_id(0)] += from[get_global_id(0)] + 1000 * (to == from); }")
                            .kernel("move");
            int[] model = IntStream.range(0, 2000).toArray();
            MemoryView all = rig.ints(model);
            // The first words of the target and of the source, and how many there are.
            for (int[] views :
                    new int[][] {{1900, 3, 100}, {1, 1001, 999}, {700, 700, 900}, {65, 70, 5}}) {
                rig.queue.run(
                        rig.launch(
                                move,
                                views[2],
                                all.slice(4L * views[0], 4L * views[2]),
                                all.slice(4L * views[1], 4L * views[2])));
                for (int i = 0; i < views[2]; i++)
                    model[views[0] + i] += model[views[1] + i] + (views[0] == views[1] ? 1000 : 0);
            }
            assertArrayEquals(model, rig.read(all));
            KernelLaunch past = rig.launch(move, 301, all.slice(4004, 1200), all);
            var fault =
                    (KernelFault) Rig.assertCode(ErrorCode.BAD_ACCESS, () -> rig.queue.run(past));
            assertEquals(1200, Objects.requireNonNull(fault.access()).offset());
        }
    }

    /** Large transfers run beside the kernels before them, unless those use their memory. */
    @ParameterizedTest
    @ValueSource(strings = {"staging=false", "staging=true"})
    void aRandomChainKeepsItsOrder(String option) {
        int[] sizes = {16, 16, 16, 70_000, 70_000};
        var random = new Random(5);
        try (var rig = new Rig(Lavapipe.device(option))) {
            rig.queue.keepTimes(false);
            DeviceKernel mix =
                    rig.program(
                                    "kernel void mix(global int *to, global int *from) { to[get_global_id(0)] = 3 * from[get_global_id(0)] + 1; }")
                            .kernel("mix");
            List<int[]> model = IntStream.of(sizes).mapToObj(int[]::new).toList();
            List<MemoryView> views = model.stream().map(rig::ints).toList();
            var host = new int[70_000];
            var hostModel = new int[host.length];
            var commands = new ArrayList<Command>();
            for (int step = 0; step < 600; step++) {
                int one = random.nextInt(sizes.length);
                int other = random.nextInt(sizes.length);
                int[] target = model.get(one);
                MemorySegment part = MemorySegment.ofArray(host).asSlice(0, 4L * target.length);
                switch (random.nextInt(8)) {
                    case 0 -> {
                        commands.add(Transfer.read(views.get(one), 0, part));
                        System.arraycopy(target, 0, hostModel, 0, target.length);
                    }
                    case 1 -> {
                        commands.add(Transfer.write(views.get(one), 0, part));
                        System.arraycopy(hostModel, 0, target, 0, target.length);
                    }
                    case 2 -> {
                        int[] pattern = {step, step + step % 2};
                        commands.add(
                                Transfer.fill(
                                        views.get(one), 4, 8, MemorySegment.ofArray(pattern)));
                        System.arraycopy(pattern, 0, target, 1, 2);
                    }
                    case 3 -> {
                        commands.add(Transfer.copy(views.get(other), 0, views.get(one), 8, 40));
                        System.arraycopy(model.get(other), 0, target, 2, 10);
                    }
                    default -> {
                        commands.add(rig.launch(mix, 16, views.get(one), views.get(other)));
                        for (int i = 0; i < 16; i++) target[i] = 3 * model.get(other)[i] + 1;
                    }
                }
                // Every value that a buffer takes on bears on the end.
                commands.add(rig.launch(mix, 16, views.get(step % 3), views.get(one)));
                for (int i = 0; i < 16; i++) model.get(step % 3)[i] = 3 * target[i] + 1;
            }
            for (Event event : runTogether(rig, commands)) event.await();
            assertArrayEquals(hostModel, host);
            for (int i = 0; i < sizes.length; i++)
                assertArrayEquals(model.get(i), rig.read(views.get(i)));
        }
    }

    @Test
    void smallTransfersJoinASubmissionAndEachCommandHasItsOwnTimes() {
        try (var rig = new Rig(Lavapipe.device("staging=true"))) {
            DeviceKernel add = rig.program(Rig.SOURCE).kernel("add");
            MemoryView a = rig.ints(0, 0, 0);
            rig.launch(add, 3, a, 0).prepare();
            var read = new int[3];
            MemorySegment closed;
            try (Arena arena = Arena.ofShared()) {
                closed = arena.allocate(4);
            }
            long before = rig.queue.device().submissions();
            List<Event> events =
                    runTogether(
                            rig,
                            List.of(
                                    Transfer.write(
                                            a, 0, MemorySegment.ofArray(new int[] {1, 2, 3})),
                                    Transfer.fill(a, 4, 4, MemorySegment.ofArray(new int[] {7})),
                                    Transfer.write(a, 0, closed),
                                    rig.launch(add, 3, a, 10),
                                    Transfer.read(a, 0, MemorySegment.ofArray(read))));
            long now = System.nanoTime();
            assertEquals(1, rig.queue.device().submissions() - before);
            assertArrayEquals(new int[] {11, 17, 13}, read);
            assertEquals(
                    List.of(0, 0, -5, 0, 0), events.stream().map(Event::openClStatus).toList());

            var times = new ArrayList<>(List.of(events.getLast().nanosAt(Event.Status.QUEUED)));
            for (Event event : events) {
                times.add(event.nanosAt(Event.Status.RUNNING));
                times.add(event.nanosAt(Event.Status.FINISHED));
            }
            times.add(now);
            assertEquals(times.stream().sorted().toList(), times);
            Event launch = events.get(3);
            assertTrue(
                    launch.nanosAt(Event.Status.FINISHED) > launch.nanosAt(Event.Status.RUNNING));
        }
    }

    @Test
    void aChainOfEventsIsOneSubmissionUpToALaunchThatCouldFail() {
        try (var rig = new Rig(Lavapipe.device("staging=true"))) {
            DeviceKernel add = rig.program(Rig.SOURCE).kernel("add");
            MemoryView a = rig.ints(0, 0, 0);
            MemoryView other = rig.ints(0);
            rig.queue.run(rig.launch(add, 3, a, 1));

            long before = rig.queue.device().submissions();
            Command safe = rig.launch(add, 3, a, 10);
            assertEquals(List.of(0, 0, 0), statusesOfChain(rig, safe, safe, safe));
            assertEquals(1, rig.queue.device().submissions() - before);

            Command bad = rig.launch(add, 3, other, 1);
            assertEquals(List.of(0, -5, -14, -14), statusesOfChain(rig, safe, bad, safe, safe));
            assertArrayEquals(new int[] {41, 41, 41}, rig.read(a));
        }
    }

    /** Runs the commands as one batch, in which each has the one before in its wait list. */
    private static List<Integer> statusesOfChain(Rig rig, Command... commands) {
        Event gate = Event.user(rig.context);
        var events = new ArrayList<Event>();
        for (Command command : commands) {
            Event last = events.isEmpty() ? gate : events.getLast();
            events.add(rig.queue.enqueue(new Cancellable(command), List.of(last)));
        }
        gate.complete();
        rig.queue.finish();
        return events.stream().map(Event::openClStatus).toList();
    }

    @Test
    void aLaunchOfUnknownLengthIsSlicedWithNoTimeout() {
        try (var rig = new Rig(Lavapipe.device())) {
            DeviceKernel add = rig.program(Rig.SOURCE).kernel("add");
            var values = new int[100_003];
            MemoryView a = rig.ints(values);
            rig.launch(add, values.length, a, 0).prepare();
            long before = rig.queue.device().submissions();
            for (Event event :
                    runTogether(
                            rig,
                            List.of(
                                    rig.launch(add, values.length, a, 1),
                                    rig.launch(add, values.length, a, 2)))) event.await();
            assertTrue(rig.queue.device().submissions() - before > 2);
            Arrays.fill(values, 3);
            assertArrayEquals(values, rig.read(a));
        }
    }
}
