package dev.quern.driver.api;

import static dev.quern.driver.api.EntryPoint.*;

import static org.lwjgl.opencl.CL30.*;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.quern.driver.abi.Pointers;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Buffers of every kind with overlapping sub-buffers, and the model of what they hold. */
final class GraphMemory {
    /** A sub-buffer starts at a multiple of this many ints. */
    private static final int BLOCK = 32;

    /**
     * Some ints of a buffer or a sub-buffer.
     *
     * @param model the whole allocation's
     * @param base where the buffer starts in that
     * @param address the allocation's, if it is shared virtual memory; otherwise 0
     */
    @SuppressWarnings("ArrayRecordComponent") // Spans of one allocation share it.
    record Span(long buffer, int[] model, int base, long address, int start, int length) {
        Span part(int from, int count) {
            return new Span(buffer, model, base, address, start + from, count);
        }

        long offset() {
            return (long) start * Integer.BYTES;
        }

        long bytes() {
            return (long) length * Integer.BYTES;
        }

        long pointer() {
            return address + (long) first() * Integer.BYTES;
        }

        private int first() {
            return base + start;
        }

        boolean overlaps(Span other) {
            return model == other.model
                    && first() < other.first() + other.length
                    && other.first() < first() + length;
        }

        int[] get() {
            return Arrays.copyOfRange(model, first(), first() + length);
        }

        void set(int[] values) {
            System.arraycopy(values, 0, model, first(), length);
        }
    }

    final List<Span> wholes = new ArrayList<>();
    final List<Span> views = new ArrayList<>();
    private final Host host;
    private final Random random;

    GraphMemory(Host host, Random random, Arena arena, boolean mayShare) {
        this.host = host;
        this.random = random;
        for (int left = 2 + random.nextInt(3); left > 0; left--) {
            // Large transfers and launches take other paths, on other threads.
            int blocks = random.nextInt(40) == 0 ? 10_000 : 2 + random.nextInt(30);
            Span whole =
                    allocate(
                            random.ints((long) blocks * BLOCK).toArray(),
                            arena,
                            random.nextInt(mayShare ? 4 : 3));
            wholes.add(whole);
            views.add(whole);
            for (int parts = random.nextInt(4); parts > 0; parts--) {
                int base = random.nextInt(blocks) * BLOCK;
                int length = 1 + random.nextInt(whole.length - base);
                long part =
                        host.make(
                                clCreateSubBuffer,
                                whole.buffer,
                                0,
                                CL_BUFFER_CREATE_TYPE_REGION,
                                host.list(4L * base, 4L * length));
                views.add(new Span(part, whole.model, base, whole.address, 0, length));
            }
        }
    }

    private Span allocate(int[] model, Arena arena, int kind) {
        MemorySegment values = arena.allocateFrom(JAVA_INT, model);
        long address = kind == 3 ? host.allocateShared(0, values.byteSize(), 0) : 0;
        if (address != 0) values = Pointers.segment(address, values.byteSize()).copyFrom(values);
        long flags = kind >= 2 ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR;
        long buffer = host.make(clCreateBuffer, host.context, flags, values.byteSize(), values);
        return new Span(buffer, model, 0, address, 0, model.length);
    }

    Span anyView() {
        return views.get(random.nextInt(views.size()));
    }

    /** A range of any view, of at most so many ints. */
    Span anySpan(int most) {
        Span view = anyView();
        int length = 1 + random.nextInt(Math.min(most, view.length));
        return view.part(random.nextInt(view.length - length + 1), length);
    }

    /** Commands may still be using them. */
    void releaseBuffers() {
        for (Span view : views) host.ok(clReleaseMemObject, view.buffer);
    }

    void freeShared() {
        for (Span whole : wholes) host.ok(clSVMFree, host.context, whole.address);
    }
}
