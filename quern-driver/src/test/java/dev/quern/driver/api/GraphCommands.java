package dev.quern.driver.api;

import static dev.quern.driver.api.EntryPoint.*;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.lwjgl.opencl.CL30.*;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.quern.driver.abi.Pointers;
import dev.quern.driver.api.GraphMemory.Span;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Makes random commands. Each changes the model as it is made, and the device when it is run. */
final class GraphCommands {
    static final String SOURCE =
            """
            kernel void mix(global int *to, global const int *from, int n) {
                size_t i = get_global_id(0);
                to[i] = 3u * to[i] + from[i] + n;
            }
            kernel void repeat(global int *to, global const int *from, int n) {
                size_t i = get_global_id(0);
                for (int left = n; left > 0; left--) to[i] = 3u * to[i] + from[i] + n;
            }
            """;

    /** Enqueues a command, and gives its event. */
    interface Call {
        long enqueue(long queue, int count, long waitList);
    }

    record Command(String name, List<Span> reads, List<Span> writes, Call call) {}

    private final Host host;
    private final Random random;
    private final Arena arena;
    private final GraphMemory memory;
    private final long program;
    private final boolean hasOneMemory;

    /** For when all commands have finished. */
    final List<Runnable> checks = new ArrayList<>();

    GraphCommands(
            Host host,
            Random random,
            Arena arena,
            GraphMemory memory,
            long program,
            boolean hasOneMemory) {
        this.host = host;
        this.random = random;
        this.arena = arena;
        this.memory = memory;
        this.program = program;
        this.hasOneMemory = hasOneMemory;
    }

    Command any() {
        Span span = memory.anySpan(Integer.MAX_VALUE);
        return switch (random.nextInt(12)) {
            case 0 -> read(span);
            case 1 -> write(span);
            case 2 -> fill(span);
            case 3, 4 -> copy(span);
            case 5 -> fillImage(memory.anyView());
            case 6 -> map(span);
            case 7 -> migrate(memory.anyView());
            default -> launch();
        };
    }

    Command read(Span span) {
        int[] expected = span.get();
        MemorySegment to = arena.allocate(JAVA_INT, span.length());
        boolean blocks = random.nextInt(4) == 0;
        checks.add(() -> assertArrayEquals(expected, to.toArray(JAVA_INT)));
        return new Command(
                "read",
                List.of(span),
                List.of(),
                (queue, count, waits) ->
                        host.event(
                                clEnqueueReadBuffer,
                                queue,
                                span.buffer(),
                                blocks,
                                span.offset(),
                                span.bytes(),
                                to,
                                count,
                                waits));
    }

    private Command write(Span span) {
        span.set(random.ints(span.length()).toArray());
        MemorySegment from = arena.allocateFrom(JAVA_INT, span.get());
        boolean blocks = random.nextInt(4) == 0;
        boolean byPointer = span.address() != 0 && random.nextBoolean();
        return new Command(
                "write",
                List.of(),
                List.of(span),
                (queue, count, waits) ->
                        byPointer
                                ? host.event(
                                        clEnqueueSVMMemcpy,
                                        queue,
                                        blocks,
                                        span.pointer(),
                                        from,
                                        span.bytes(),
                                        count,
                                        waits)
                                : host.event(
                                        clEnqueueWriteBuffer,
                                        queue,
                                        span.buffer(),
                                        blocks,
                                        span.offset(),
                                        span.bytes(),
                                        from,
                                        count,
                                        waits));
    }

    private int[] fillModel(Span span, int value) {
        var values = new int[span.length()];
        Arrays.fill(values, value);
        span.set(values);
        return new int[] {value, 0, 0, 0};
    }

    private Command fill(Span span) {
        int[] pattern = fillModel(span, random.nextInt());
        return new Command(
                "fill",
                List.of(),
                List.of(span),
                (queue, count, waits) ->
                        host.event(
                                clEnqueueFillBuffer,
                                queue,
                                span.buffer(),
                                pattern,
                                4,
                                span.offset(),
                                span.bytes(),
                                count,
                                waits));
    }

    /** Fills an image that lies over a buffer, with gaps between its rows. */
    private Command fillImage(Span view) {
        int pitch = 1 + random.nextInt(Math.min(view.length(), 100));
        int width = 1 + random.nextInt(pitch);
        int height = 1 + random.nextInt(Math.min(view.length() / pitch, 100));
        int value = random.nextInt();
        for (int row = 0; row < height; row++) fillModel(view.part(row * pitch, width), value);
        long[] shape = {
            CL_MEM_OBJECT_IMAGE2D, width, height, 0, 0, 4L * pitch, 0, 0, view.buffer()
        };
        return new Command(
                "fill image",
                List.of(),
                List.of(view.part(0, pitch * height)),
                (queue, count, waits) -> {
                    long image =
                            host.make(
                                    clCreateImage,
                                    host.context,
                                    0,
                                    new int[] {CL_R, CL_SIGNED_INT32},
                                    shape,
                                    0);
                    long event =
                            host.event(
                                    clEnqueueFillImage,
                                    queue,
                                    image,
                                    new int[] {value, 0, 0, 0},
                                    new long[3],
                                    host.list(width, height, 1),
                                    count,
                                    waits);
                    host.ok(clReleaseMemObject, image);
                    return event;
                });
    }

    private Command copy(Span room) {
        Span from = memory.anySpan(room.length());
        Span to = room.part(0, from.length());
        if (from.overlaps(to)) return read(from);
        to.set(from.get());
        return new Command(
                "copy",
                List.of(from),
                List.of(to),
                (queue, count, waits) ->
                        host.event(
                                clEnqueueCopyBuffer,
                                queue,
                                from.buffer(),
                                to.buffer(),
                                from.offset(),
                                to.offset(),
                                to.bytes(),
                                count,
                                waits));
    }

    private Command map(Span span) {
        int[] before = span.get();
        int[] after = Arrays.stream(before).map(value -> ~value).toArray();
        span.set(after);
        return new Command(
                "map",
                List.of(),
                List.of(span),
                (queue, count, waits) -> {
                    long address =
                            host.make(
                                    clEnqueueMapBuffer,
                                    queue,
                                    span.buffer(),
                                    true,
                                    CL_MAP_READ | CL_MAP_WRITE,
                                    span.offset(),
                                    span.bytes(),
                                    count,
                                    waits,
                                    0);
                    MemorySegment mapped = Pointers.segment(address, span.bytes());
                    assertArrayEquals(before, mapped.toArray(JAVA_INT));
                    mapped.copyFrom(MemorySegment.ofArray(after));
                    return host.event(clEnqueueUnmapMemObject, queue, span.buffer(), address, 0, 0);
                });
    }

    private Command migrate(Span view) {
        return new Command(
                "migrate",
                List.of(view),
                List.of(),
                (queue, count, waits) ->
                        host.event(
                                clEnqueueMigrateMemObjects,
                                queue,
                                1,
                                host.list(view.buffer()),
                                0,
                                count,
                                waits));
    }

    private Command launch() {
        Span to = memory.anyView();
        Span other = memory.anyView();
        Span from = other.overlaps(to) ? to : other;
        int items = 1 + random.nextInt(Math.min(to.length(), from.length()));
        int n = random.nextInt(4);
        boolean loops = random.nextBoolean();
        boolean byPointer = to.address() != 0 && random.nextBoolean();
        int recordings = random.nextInt(6) == 0 ? 2 : 0;
        for (int left = (loops ? n : 1) * Math.max(recordings, 1); left > 0; left--) {
            int[] values = to.part(0, items).get();
            int[] terms = from.part(0, items).get();
            Arrays.setAll(values, i -> 3 * values[i] + terms[i] + n);
            to.part(0, items).set(values);
        }
        // A device with memory of its own takes a whole argument as changed.
        return new Command(
                "launch",
                List.of(from),
                hasOneMemory ? List.of(to.part(0, items)) : List.of(to, from),
                (queue, count, waits) -> {
                    long kernel =
                            host.kernel(
                                    program, loops ? "repeat" : "mix", to.buffer(), from.buffer());
                    if (byPointer) host.ok(clSetKernelArgSVMPointer, kernel, 0, to.pointer());
                    host.ok(clSetKernelArg, kernel, 2, Integer.BYTES, new int[] {n});
                    long event =
                            recordings == 0
                                    ? host.event(
                                            clEnqueueNDRangeKernel,
                                            queue,
                                            kernel,
                                            1,
                                            0,
                                            host.list(items),
                                            0,
                                            count,
                                            waits)
                                    : playBack(queue, kernel, items, recordings, count, waits);
                    host.ok(clReleaseKernel, kernel);
                    return event;
                });
    }

    private long playBack(long queue, long kernel, int items, int times, int count, long waits) {
        long commands = host.make(clCreateCommandBufferKHR, 1, host.list(queue), 0);
        for (int i = 0; i < times; i++) {
            host.ok(clCommandNDRangeKernelKHR, commands, 0, 0, kernel, 1, 0, host.list(items));
            host.ok(clCommandBarrierWithWaitListKHR, commands);
        }
        host.ok(clFinalizeCommandBufferKHR, commands);
        long event = host.event(clEnqueueCommandBufferKHR, 0, 0, commands, count, waits);
        host.ok(clReleaseCommandBufferKHR, commands);
        return event;
    }
}
