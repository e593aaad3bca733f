package dev.quern.devices.core;

import static dev.quern.devices.core.Rig.assertCode;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.abi.Access;
import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.core.Binary;
import dev.quern.runtime.core.DeviceKernel;
import dev.quern.runtime.core.Event;
import dev.quern.runtime.core.KernelArgument;
import dev.quern.runtime.core.Mapping;
import dev.quern.runtime.core.Marker;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.core.Migration;
import dev.quern.runtime.core.Queue;
import dev.quern.runtime.core.Rect;
import dev.quern.runtime.core.Transfer;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.KernelFault;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/** Views, rectangles, mappings, and memory that moves among a context's devices. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MemoryTest {
    @OnEveryDevice(staging = true)
    void boundsAreTheViews(String device) {
        try (var rig = new Rig(device)) {
            DeviceKernel add = rig.program(Rig.SOURCE).kernel("add");
            MemoryView whole = rig.ints(0, 0, 0, 0, 0);
            MemoryView view = whole.slice(4, 16).slice(4, 8);
            rig.queue.run(rig.launch(add, 2, view, 7));
            assertArrayEquals(new int[] {0, 0, 7, 7, 0}, rig.read(whole));

            var fault =
                    (KernelFault)
                            assertCode(
                                    ErrorCode.BAD_ACCESS,
                                    () -> rig.queue.run(rig.launch(add, 3, view, 1)));
            assertEquals(8, fault.access().targetSize());
            assertEquals(8, fault.access().offset());
            assertEquals(0, rig.read(whole)[4]);
            assertCode(ErrorCode.INVALID_VALUE, () -> Transfer.copy(whole, 0, view, 4, 8));
        }
    }

    @OnEveryDevice(staging = true)
    void rectangles(String device) {
        try (var rig = new Rig(device)) {
            MemoryView grid = rig.ints(new int[9]);
            var topLeft = new Rect(0, 8, 2, 1, 12, 24);
            var bottomRight = new Rect(16, 8, 2, 1, 12, 24);
            rig.queue.enqueue(
                    Transfer.write(
                            grid,
                            topLeft,
                            MemorySegment.ofArray(new int[] {1, 2, 3, 4}),
                            topLeft.packedAt(0)));
            rig.queue.enqueue(Transfer.copy(grid, topLeft, grid, bottomRight));
            assertArrayEquals(new int[] {1, 2, 0, 3, 1, 2, 0, 3, 4}, rig.read(grid));

            // A column, as three slices of one row.
            var column = new Rect(4, 4, 1, 3, 4, 12);
            MemoryView packed = rig.ints(0, 0, 0);
            rig.queue.enqueue(Transfer.copy(grid, column, packed, column.packedAt(0)));
            rig.queue.enqueue(Transfer.fill(grid, column, MemorySegment.ofArray(new int[] {9})));
            var host = new int[5];
            rig.queue.run(
                    Transfer.read(
                            grid,
                            bottomRight,
                            MemorySegment.ofArray(host),
                            new Rect(0, 8, 2, 1, 12, 24)));
            assertArrayEquals(new int[] {9, 2, 0, 9, 4}, host);
            assertArrayEquals(new int[] {2, 1, 3}, rig.read(packed));

            assertCode(ErrorCode.INVALID_VALUE, () -> new Rect(0, 8, 2, 1, 4, 24));
            assertCode(ErrorCode.INVALID_VALUE, () -> new Rect(0, 8, 1L << 62, 1, 8, 0));
            assertCode(ErrorCode.INVALID_VALUE, () -> Transfer.copy(grid, column, grid, topLeft));
        }
    }

    @OnEveryDevice(staging = true)
    void mappings(String device) {
        try (var rig = new Rig(device)) {
            DeviceKernel twice = rig.program(Rig.SOURCE).kernel("twice");
            MemoryView a = rig.ints(1, 2, 3);
            Mapping mapping = rig.own(Mapping.of(rig.queue, a.slice(4, 8), Access.READ_WRITE));
            rig.queue.enqueue(rig.launch(twice, 3, a));
            rig.queue.run(mapping.map());
            assertArrayEquals(new int[] {4, 6}, mapping.segment().toArray(ValueLayout.JAVA_INT));
            mapping.segment().set(ValueLayout.JAVA_INT, 4, 50);
            rig.queue.enqueue(mapping.unmap());
            rig.queue.enqueue(rig.launch(twice, 3, a));
            assertArrayEquals(new int[] {4, 8, 100}, rig.read(a));

            Mapping again = rig.own(Mapping.of(rig.queue, a, Access.READ_ONLY));
            assertTrue(again.segment().isReadOnly());
            assertEquals(
                    !device.startsWith("vulkan"),
                    again.segment().address() + 4 == mapping.segment().address(),
                    "host memory is mapped in place");
        }
    }

    @Test
    void wrongCallsHaveCodes() {
        try (var rig = new Rig("debug", "debug");
                var foreign = new Rig("debug")) {
            DeviceKernel add = rig.program(Rig.SOURCE).kernel("add");
            MemoryView a = rig.ints(1);
            MemoryView readOnly = a.forKernels(Access.READ_ONLY);
            assertCode(ErrorCode.INVALID_VALUE, () -> readOnly.forKernels(Access.READ_WRITE));
            assertCode(ErrorCode.INVALID_CONTEXT, () -> foreign.read(a));
            assertCode(
                    ErrorCode.INVALID_CONTEXT,
                    () -> rig.queue.enqueue(Marker.plain(), List.of(Event.user(foreign.context))));
            assertCode(
                    ErrorCode.INVALID_DEVICE,
                    () -> Queue.inOrder(rig.context, foreign.queue.device()));
            assertCode(
                    ErrorCode.INVALID_PROGRAM_EXECUTABLE,
                    () -> rig.queues.get(1).run(rig.launch(add, 1, a, 1)));
            assertCode(ErrorCode.INVALID_KERNEL_ARGS, () -> rig.launch(add, 1, a));
            assertCode(ErrorCode.INVALID_ARG_VALUE, () -> rig.launch(add, 1, 1, 1));
            assertCode(
                    ErrorCode.INVALID_ARG_SIZE,
                    () ->
                            rig.launch(
                                    add,
                                    1,
                                    a,
                                    new KernelArgument.Plain(new Argument.Bytes(new byte[2]))));
            assertCode(ErrorCode.INVALID_BUFFER_SIZE, () -> rig.context.allocate(Long.MAX_VALUE));
        }
    }

    @Test
    @Lavapipe.Tested
    void memoryMovesToTheDeviceThatNeedsIt() {
        try (var rig =
                new Rig(Lavapipe.device(), "cpu", Lavapipe.device("staging=true"), "debug")) {
            Binary binary = rig.binary(Rig.SOURCE);
            List<DeviceKernel> adds =
                    rig.queues.stream()
                            .map(queue -> rig.load(queue, binary).kernel("add"))
                            .toList();
            MemoryView a = rig.ints(10, 20, 30, 40);
            // First each device has a part, all at the same time. Then each has all of it in turn.
            List<Event> earlier = new ArrayList<>();
            for (int i = 0; i < 4; i++)
                earlier.add(
                        rig.queues
                                .get(i)
                                .enqueue(rig.launch(adds.get(i), 1, a.slice(4L * i, 4), i + 1)));
            for (int i : new int[] {0, 2, 3, 1})
                earlier =
                        List.of(
                                rig.queues
                                        .get(i)
                                        .enqueue(rig.launch(adds.get(i), 4, a, 100), earlier));
            earlier.getFirst().await();

            Queue staged = rig.queues.get(2);
            staged.run(new Migration(List.of(a), true));
            rig.launch(adds.get(2), 4, a.forKernels(Access.READ_ONLY), 0).prepare();
            long before = staged.device().submissions();
            staged.run(rig.launch(adds.get(2), 4, a, 1000));
            assertEquals(1, staged.device().submissions() - before, "nothing was left to move");
            assertArrayEquals(new int[] {1411, 1422, 1433, 1444}, rig.read(a));
        }
    }
}
