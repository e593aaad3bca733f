package dev.quern.devices.core;

import static dev.quern.devices.core.Rig.assertCode;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.quern.abi.Access;
import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.core.DeviceKernel;
import dev.quern.runtime.core.DeviceProgram;
import dev.quern.runtime.core.Event;
import dev.quern.runtime.core.KernelArgument;
import dev.quern.runtime.core.Marker;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.core.Queue;
import dev.quern.runtime.core.Transfer;
import dev.quern.runtime.spi.AccessFault;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.ItemId;
import dev.quern.runtime.spi.KernelFault;

import org.junit.jupiter.api.Timeout;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Queues, commands and events. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class QueueTest {
    /** Each launch raises its own flag, and can end only once it has seen the other's. */
    private static final String MEET =
            """
            kernel void meet(global int *flags, int me) {
                printf("%d arrives\\n", me);
                atomic_xchg(&flags[me], 1);
                while (atomic_add(&flags[1 - me], 0) == 0) {}
                printf("%d leaves\\n", me);
            }
            """;

    @OnEveryDevice(notOnVulkan = "its one Vulkan queue runs one submission at a time")
    void commandsOnTwoQueuesOverlapAndPrintApart(String device) {
        try (var rig = new Rig(device)) {
            DeviceKernel meet = rig.program(MEET).kernel("meet");
            MemoryView flags = rig.ints(0, 0);
            Queue other = rig.own(Queue.inOrder(rig.context, rig.queue.device()));
            Event first = rig.queue.enqueue(rig.launch(meet, 1, flags, 0));
            Event second = other.enqueue(rig.launch(meet, 1, flags, 1));
            rig.queue.flush();
            second.await();
            first.await();
            assertEquals(
                    Set.of("0 arrives\n0 leaves\n", "1 arrives\n1 leaves\n"),
                    Set.copyOf(rig.printed));
        }
    }

    @OnEveryDevice
    void aBlockedQueueHoldsUpOnlyItselfAndItsDependants(String device) {
        try (var rig = new Rig(device)) {
            DeviceProgram program = rig.program(Rig.SOURCE);
            MemoryView a = rig.ints(1);
            Queue other = rig.own(Queue.inOrder(rig.context, rig.queue.device()));
            Event gate = Event.user(rig.context);
            rig.queue.enqueue(Marker.plain(), List.of(gate));
            Event added = rig.queue.enqueue(rig.launch(program.kernel("add"), 1, a, 10));
            other.run(rig.launch(program.kernel("twice"), 1, a));
            Event last = other.enqueue(rig.launch(program.kernel("twice"), 1, a), List.of(added));
            other.flush();
            assertEquals(Event.Status.SUBMITTED, added.status());
            gate.complete();
            last.await();
            assertArrayEquals(new int[] {24}, rig.read(a));
            assertCode(ErrorCode.INVALID_OPERATION, gate::complete);
            assertCode(ErrorCode.INVALID_OPERATION, last::complete);
        }
    }

    @OnEveryDevice
    void anOutOfOrderQueueHeedsOnlyWaitListsAndBarriers(String device) {
        try (var rig = new Rig(device)) {
            DeviceProgram program = rig.program(Rig.SOURCE);
            MemoryView a = rig.ints(1);
            Queue queue = rig.own(Queue.outOfOrder(rig.context, rig.queue.device()));
            Event gate = Event.user(rig.context);
            queue.enqueue(rig.launch(program.kernel("add"), 1, a, 10), List.of(gate));
            Event marker = queue.enqueue(Marker.plain());
            queue.enqueue(rig.launch(program.kernel("twice"), 1, a)).await();
            queue.enqueue(Marker.barrier());
            Event last = queue.enqueue(rig.launch(program.kernel("twice"), 1, a));
            queue.flush();
            assertEquals(Event.Status.SUBMITTED, marker.status());
            assertEquals(Event.Status.SUBMITTED, last.status());
            gate.complete();
            queue.finish();
            assertArrayEquals(new int[] {24}, rig.read(a));
        }
    }

    @OnEveryDevice
    void aFailurePassesAlongWaitListsOnly(String device) {
        try (var rig = new Rig(device)) {
            DeviceKernel add = rig.program(Rig.SOURCE).kernel("add");
            MemoryView a = rig.ints(0);
            Event bad = rig.queue.enqueue(rig.launch(add, 2, rig.ints(0), 1));
            Event child = rig.queue.enqueue(rig.launch(add, 1, a, 10), List.of(bad));
            Event grandchild = rig.queue.enqueue(rig.launch(add, 1, a, 100), List.of(child));
            rig.queue.enqueue(rig.launch(add, 1, a, 1000)).await();
            assertCode(ErrorCode.BAD_ACCESS, bad::await);
            assertSame(
                    bad.failure(),
                    assertCode(ErrorCode.DEPENDENCY_FAILED, grandchild::await).getCause());
            assertEquals(-14, child.openClStatus());

            Event gate = Event.user(rig.context);
            Event gated = rig.queue.enqueue(rig.launch(add, 1, a, 5), List.of(gate));
            gate.fail(new CodedException("called off"));
            assertCode(ErrorCode.DEPENDENCY_FAILED, gated::await);
            assertArrayEquals(new int[] {1000}, rig.read(a));
        }
    }

    @OnEveryDevice
    void anEventGoesThroughItsStages(String device) {
        try (var rig = new Rig(device)) {
            Event gate = Event.user(rig.context);
            DeviceKernel twice = rig.program(Rig.SOURCE).kernel("twice");
            Event event = rig.queue.enqueue(rig.launch(twice, 1, rig.ints(1)), List.of(gate));
            assertEquals(2, event.openClStatus());
            assertCode(ErrorCode.INVALID_OPERATION, () -> event.nanosAt(Event.Status.RUNNING));
            var seen = new ArrayList<Integer>();
            for (Event.Status stage : Event.Status.values())
                event.when(stage, _ -> seen.add(event.openClStatus()));
            gate.complete();
            rig.queue.finish();
            assertEquals(List.of(2, 2, 1, 0), seen);
            List<Long> times = Stream.of(Event.Status.values()).map(event::nanosAt).toList();
            assertEquals(times.stream().sorted().toList(), times);
        }
    }

    @OnEveryDevice
    void aCommandHoldsWhatItUses(String device) {
        try (var rig = new Rig(device)) {
            MemoryView a = rig.context.allocate(4);
            DeviceProgram program =
                    DeviceProgram.load(rig.context, rig.queue.device(), rig.binary(Rig.SOURCE));
            Queue queue = Queue.inOrder(rig.context, rig.queue.device());
            Event gate = Event.user(rig.context);
            var result = new int[1];
            queue.enqueue(rig.launch(program.kernel("add"), 1, a, 7), List.of(gate));
            Event read = queue.enqueue(Transfer.read(a, 0, MemorySegment.ofArray(result)));
            a.allocation().release();
            program.release();
            queue.close();
            assertEquals(2, a.allocation().references());
            gate.complete();
            read.await();
            assertEquals(7, result[0]);
            assertEquals(0, a.allocation().references() + program.references());
            assertCode(
                    ErrorCode.INVALID_OPERATION,
                    () -> rig.queue.enqueue(Transfer.copy(a, 0, a, 0, 4)));
        }
    }

    @OnEveryDevice
    void anInOrderQueueRunsOneCommandAtATimeForManyThreads(String device)
            throws InterruptedException {
        try (var rig = new Rig(device)) {
            DeviceKernel add = rig.program(Rig.SOURCE).kernel("add");
            MemoryView a = rig.ints(0);
            var threads = new ArrayList<Thread>();
            for (int t = 0; t < 3; t++) {
                threads.add(
                        Thread.ofPlatform()
                                .daemon()
                                .start(() -> {
                                    for (int i = 0; i < 150; i++) {
                                        if (i % 3 == 0) rig.queue.run(rig.launch(add, 1, a, 1));
                                        else rig.queue.enqueue(rig.launch(add, 1, a, 1));
                                        if (i % 7 == 0) rig.queue.flush();
                                    }
                                }));
            }
            for (Thread thread : threads) thread.join();
            assertArrayEquals(new int[] {450}, rig.read(a));
        }
    }

    @OnEveryDevice(staging = true)
    void aChainIsOneSubmissionAndAFaultStaysWithItsLaunch(String device) {
        try (var rig = new Rig(device)) {
            DeviceProgram program = rig.program(Rig.SOURCE);
            DeviceKernel add = program.kernel("add");
            DeviceKernel twice = program.kernel("twice");
            MemoryView a = rig.ints(1, 2, 3, 4);
            MemoryView b = rig.ints(0, 0, 0, 0);
            MemoryView small = rig.ints(0, 0, 0);
            // The driver's compiler works at a first submission, so that comes beforehand.
            rig.launch(add, 4, a, 0).prepare();
            rig.launch(add, 4, small, 0).prepare();
            rig.launch(twice, 4, a).prepare();

            long before = rig.queue.device().submissions();
            Event gate = Event.user(rig.context);
            rig.queue.enqueue(Marker.plain(), List.of(gate));
            List<Event> events =
                    Stream.of(
                                    rig.launch(add, 4, a, 10),
                                    Transfer.copy(a, 0, b, 0, 16),
                                    rig.launch(add, 4, small, 1),
                                    rig.launch(twice, 4, b),
                                    Transfer.copy(b, 0, b, 4, 12),
                                    rig.launch(add, 4, b, 100))
                            .map(rig.queue::enqueue)
                            .toList();
            gate.complete();
            rig.queue.finish();
            assertEquals(
                    device.startsWith("vulkan") ? 1 : 0, rig.queue.device().submissions() - before);
            assertEquals(
                    List.of(0, 0, -5, 0, 0, 0), events.stream().map(Event::openClStatus).toList());
            assertEquals(
                    new AccessFault(
                            AccessFault.Target.ARGUMENT,
                            "a",
                            12,
                            12,
                            4,
                            false,
                            new ItemId(3, 0, 0)),
                    ((KernelFault) events.get(2).failure()).access());
            assertArrayEquals(new int[] {122, 122, 124, 126}, rig.read(b));
        }
    }

    @OnEveryDevice(staging = true)
    void aChainKeepsAnImageAndItsBufferInStep(String device) {
        try (var rig = new Rig(device)) {
            DeviceProgram program =
                    rig.program(
                            Rig.SOURCE
                                    + """
                                    kernel void paint(write_only image2d_t to, int n) {
                                        write_imagei(to, (int2)(get_global_id(0), 0), n);
                                    }
                                    kernel void look(read_only image2d_t from, global int *to) {
                                        to[get_global_id(0)] = read_imagei(from, (int2)(get_global_id(0), 0)).x;
                                    }
                                    """);
            MemoryView texels = rig.ints(0, 0);
            MemoryView out = rig.ints(0, 0);
            var format = new ImageFormat(ChannelOrder.R, ChannelType.SIGNED_INT32);
            var image =
                    new KernelArgument.Image(
                            ImageDescriptor.of(ImageShape.IMAGE2D, format, 2, 1), texels);
            rig.queue.enqueue(rig.launch(program.kernel("paint"), 2, image, 5));
            rig.queue.enqueue(rig.launch(program.kernel("twice"), 1, texels.slice(4, 4)));
            rig.queue.enqueue(rig.launch(program.kernel("look"), 2, image, out));
            assertArrayEquals(new int[] {5, 10}, rig.read(out));

            var readOnly =
                    new KernelArgument.Image(
                            image.descriptor(), texels.forKernels(Access.READ_ONLY));
            assertCode(
                    ErrorCode.INVALID_ARG_VALUE,
                    () -> rig.launch(program.kernel("paint"), 2, readOnly, 5));
        }
    }
}
