package dev.quern.driver.api;

import static dev.quern.driver.api.EntryPoint.*;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.opencl.CL30.*;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.quern.driver.abi.Pointers;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Shared virtual memory. */
class SharedMemoryTest {
    private static final String NODE =
            "typedef struct Node { global struct Node *next; long value; } Node;\n";

    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @ValueSource(strings = {"cpu", "cpu:lanes=1", "debug"})
    private @interface OnEachDevice {}

    private static long allocate(Host host, long size) {
        return host.allocateShared(0, size, 0);
    }

    private static long kernel(Host host, String source, long... pointers) {
        long kernel = host.kernel(host.build(source, "-cl-std=CL3.0"), "k");
        for (int i = 0; i < pointers.length; i++)
            host.ok(clSetKernelArgSVMPointer, kernel, i, pointers[i]);
        return kernel;
    }

    private static void run(Host host, long kernel, long items) {
        host.launch(kernel, items);
        host.ok(clFinish, host.queue);
    }

    private static int[] ints(long address, int count) {
        return Pointers.segment(address, 4L * count).toArray(JAVA_INT);
    }

    @OnEachDevice
    void kernelsFollowTheHostsPointersAcrossAllocations(String device) {
        try (var host = new Host(device)) {
            int lists = 70;
            var random = new Random(1);
            long heads = allocate(host, 8L * lists);
            var expected = new long[lists];
            for (int i = 0; i < lists; i++) {
                for (int left = random.nextInt(6); left > 0; left--) {
                    long node = allocate(host, 48) + 16L * random.nextInt(3);
                    Pointers.putWord(node, Pointers.getWord(heads, i));
                    Pointers.putWord(node + 8, random.nextInt());
                    Pointers.putWord(heads + 8L * i, node);
                    expected[i] += Pointers.getWord(node, 1);
                }
            }
            long sums = allocate(host, 8L * lists);
            String source =
                    """
                    __attribute__((noinline)) Node copy_of(Node *node) { return *node; }
                    kernel void k(global Node *global *heads, global long *sums) {
                        size_t i = get_global_id(0);
                        for (global Node *at = heads[i]; at; at = copy_of(at).next) sums[i] += at->value;
                    }
                    """;
            run(host, kernel(host, NODE + source, heads, sums), lists);
            assertArrayEquals(expected, Pointers.getWords(sums, lists));
        }
    }

    @OnEachDevice
    void theHostFollowsAKernelsPointers(String device) {
        try (var host = new Host(device)) {
            int count = 40;
            long nodes = allocate(host, 16L * count);
            long head = allocate(host, 8);
            String source =
                    """
                    kernel void k(global Node *nodes, global atomic_uintptr_t *head) {
                        global Node *mine = nodes + get_global_id(0);
                        Node made = {(global Node *)atomic_exchange(head, (uintptr_t)mine), (long)(mine + 1)};
                        *mine = made;
                    }
                    """;
            run(host, kernel(host, NODE + source, nodes, head), count);
            int seen = 0;
            for (long at = Pointers.getWord(head, 0);
                    at != 0;
                    at = Pointers.getWord(at, 0), seen++) {
                assertTrue(at >= nodes && at < nodes + 16L * count);
                assertEquals(at + 16, Pointers.getWord(at, 1));
            }
            assertEquals(count, seen);
        }
    }

    @OnEachDevice
    void aPointerIsTheSameHoweverItArrives(String device) {
        try (var host = new Host(device)) {
            long data = allocate(host, 1024);
            long buffer =
                    host.make(clCreateBuffer, host.context, CL_MEM_USE_HOST_PTR, 768, data + 256);
            long part =
                    host.make(
                            clCreateSubBuffer,
                            buffer,
                            0,
                            CL_BUFFER_CREATE_TYPE_REGION,
                            host.list(128, 128));
            assertEquals(CL_TRUE, host.number(clGetMemObjectInfo, part, CL_MEM_USES_SVM_POINTER));
            assertEquals(128, host.number(clGetMemObjectInfo, part, CL_MEM_OFFSET));
            long out = host.buffer(new int[6]);
            String source =
                    """
                    typedef struct { global int *before, *end, *odd; } Ends;
                    kernel void k(global int *inside, global int *part, Ends ends, global int *out) {
                        global int *plain[2] = {out, out + 1};
                        *plain[inside[0]] = inside == part;
                        out[1] = ends.end - inside;
                        out[2] = ends.before[1] + inside[-96];
                        out[3] = ends.before < inside && inside < ends.end;
                        out[4] = (int)(ulong)ends.odd;
                        out[5] = to_global((int *)ends.end - 1) != 0;
                    }
                    """;
            Pointers.putInt(data, 21);
            long kernel = kernel(host, source, data + 384);
            host.ok(clSetKernelArg, kernel, 1, 8, host.list(part));
            host.ok(clSetKernelArg, kernel, 2, 24, host.list(data - 4, data + 1024, 7));
            host.ok(clSetKernelArg, kernel, 3, 8, host.list(out));
            run(host, kernel, 1);
            assertArrayEquals(new int[] {1, 160, 42, 1, 7, 1}, host.read(out));
        }
    }

    @OnEachDevice
    void boundsAreThoseOfTheAllocation(String device) {
        try (var host = new Host(device)) {
            long small = allocate(host, 12);
            long pointer = allocate(host, 8);
            Pointers.putWord(pointer, small);
            long kernel =
                    kernel(
                            host,
                            "kernel void k(global int *global *p) { (*p)[get_global_id(0)] = 1; }",
                            pointer);
            run(host, kernel, 3);
            host.launch(kernel, 4);
            host.gives(CL_OUT_OF_RESOURCES, clFinish, host.queue);
            String report =
                    "writes 4 bytes at offset 12 of the shared memory at 0x%x, which has 12 bytes"
                            .formatted(small);
            assertTrue(host.messages.getFirst().contains(report), host.messages.getFirst());

            MemorySegment unshared = host.ints(5);
            host.ok(clSVMFree, host.context, small);
            for (long stray : new long[] {small, unshared.address(), -8, 1L << 60}) {
                Pointers.putWord(pointer, stray);
                host.launch(kernel, 1);
                host.gives(CL_OUT_OF_RESOURCES, clFinish, host.queue);
            }
            assertEquals(5, unshared.get(JAVA_INT, 0));
        }
    }

    @OnEachDevice
    void aRepeatedLaunchSeesLaterAllocations(String device) {
        try (var host = new Host(device)) {
            long cell = host.buffer(0, 0);
            long kernel =
                    host.kernel(
                            host.build(
                                    "kernel void k(global ulong *p) { if (*p) ++*(global int *)*p; }",
                                    ""),
                            "k",
                            cell);
            for (int round = 0; round < 3; round++) run(host, kernel, 1);
            for (int round = 0; round < 3; round++) {
                long counter = allocate(host, 4);
                host.ok(clEnqueueWriteBuffer, host.queue, cell, true, 0, 8, host.list(counter));
                run(host, kernel, 1);
                assertEquals(1, Pointers.getInt(counter));
            }
        }
    }

    @OnEachDevice
    @Timeout(60)
    void theHostAndAKernelTakeTurnsThroughAtomics(String device) {
        try (var host = new Host(device)) {
            long turn =
                    host.allocateShared(CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, 4, 0);
            String source =
                    """
                    kernel void k(global atomic_int *turn) {
                        for (int i = 0; i < 6; i += 2) {
                            atomic_store(turn, i + 1);
                            while (atomic_load(turn) != i + 2) {}
                        }
                    }
                    """;
            long event =
                    host.event(
                            clEnqueueNDRangeKernel,
                            host.queue,
                            kernel(host, source, turn),
                            1,
                            0,
                            host.list(1),
                            0,
                            0,
                            0);
            MemorySegment word = Pointers.segment(turn, 4);
            for (int i = 1; i < 6; i += 2) {
                while (!JAVA_INT.varHandle().compareAndSet(word, 0L, i, i + 1))
                    assertTrue(host.statusOf(event) > CL_COMPLETE);
            }
            host.ok(clFinish, host.queue);
            assertEquals(6, Pointers.getInt(turn));
        }
    }

    @Test
    void commandsCopyFillAndFreeInTheirTurn() {
        try (var host = new Host("cpu")) {
            long a = allocate(host, 16);
            long b = host.allocateShared(0, 16, 4096);
            assertEquals(0, b % 4096);
            MemorySegment first = host.memory(16);
            MemorySegment second = host.memory(16);
            long gate = host.make(clCreateUserEvent, host.context);
            var freed = new ArrayList<Long>();
            long callback = host.callback(words -> freed.add(Pointers.getWord(words[2], 0)));
            host.ok(clEnqueueSVMMemFill, host.queue, a, new int[] {9}, 4, 16, 1, host.list(gate));
            host.ok(clEnqueueSVMMemcpy, host.queue, false, a + 4, new int[] {1, 2}, 8);
            host.ok(clEnqueueSVMMemcpy, host.queue, false, b, a, 16);
            host.ok(clEnqueueSVMFree, host.queue, 1, host.list(a));
            host.ok(clEnqueueSVMMemcpy, host.queue, false, first, b, 16);
            host.ok(clEnqueueSVMMemcpy, host.queue, false, second, first, 16);
            host.ok(clEnqueueSVMFree, host.queue, 1, host.list(b), callback, 0);
            host.ok(clEnqueueSVMMigrateMem, host.queue, 1, host.list(b), 0, 0);
            assertEquals(0, freed.size());
            host.ok(clSetUserEventStatus, gate, CL_COMPLETE);
            host.ok(clEnqueueSVMMap, host.queue, true, CL_MAP_READ, b, 16);
            host.ok(clEnqueueSVMUnmap, host.queue, b);
            host.ok(clFinish, host.queue);
            assertArrayEquals(new int[] {9, 1, 2, 9}, ints(b, 4));
            assertArrayEquals(ints(b, 4), second.toArray(JAVA_INT));
            assertEquals(List.of(b), freed);
            host.gives(CL_INVALID_VALUE, clEnqueueSVMUnmap, host.queue, a);
        }
    }

    @Test
    void wrongCallsAreRefused() {
        try (var host = new Host("cpu", "vulkan")) {
            for (long[] bad :
                    new long[][] {
                        {0, 0, 0},
                        {CL_MEM_SVM_ATOMICS, 8, 0},
                        {CL_MEM_USE_HOST_PTR, 8, 0},
                        {0, 8, 3},
                        {0, -1, 0}
                    })
                assertEquals(0, host.status(clSVMAlloc, host.context, bad[0], bad[1], bad[2]));
            long a = allocate(host, 64);
            assertNotEquals(
                    0, host.number(clGetDeviceInfo, host.device, CL_DEVICE_SVM_CAPABILITIES));
            host.makeWith(
                    CL_INVALID_BUFFER_SIZE,
                    clCreateBuffer,
                    host.context,
                    CL_MEM_USE_HOST_PTR,
                    65,
                    a);
            host.gives(CL_MEM_COPY_OVERLAP, clEnqueueSVMMemcpy, host.queue, true, a, a + 4, 8);
            host.gives(
                    CL_INVALID_VALUE,
                    clEnqueueSVMMemcpy,
                    host.queue,
                    true,
                    a + 60,
                    host.memory(8),
                    8);
            host.gives(
                    CL_INVALID_VALUE, clEnqueueSVMMemFill, host.queue, a + 2, new int[] {1}, 4, 8);
            long kernel = kernel(host, "kernel void k(global int *a, local int *b) { *a = 1; }", a);
            host.gives(CL_INVALID_ARG_VALUE, clSetKernelArgSVMPointer, kernel, 0, host.memory(8));
            host.gives(CL_INVALID_ARG_VALUE, clSetKernelArgSVMPointer, kernel, 1, a);
            host.gives(
                    CL_INVALID_OPERATION,
                    clSetKernelExecInfo,
                    kernel,
                    CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
                    4,
                    new int[] {1});

            long gpu = Host.device("vulkan");
            long queue = host.make(clCreateCommandQueue, host.context, gpu, 0);
            assertEquals(0, host.number(clGetDeviceInfo, gpu, CL_DEVICE_SVM_CAPABILITIES));
            host.ok(clSetKernelArg, kernel, 1, 4, 0);
            host.gives(CL_INVALID_OPERATION, clEnqueueTask, queue, kernel);
            host.gives(CL_INVALID_OPERATION, clEnqueueSVMUnmap, queue, a);
        }
    }
}
