package dev.quern.driver.api;

import static dev.quern.driver.api.EntryPoint.*;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.api.GraphCommands.Command;
import dev.quern.driver.api.GraphMemory.Span;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;

/**
 * Spreads a sequence of commands over queues and threads, with no more order among them than gives
 * the sequence's results.
 */
final class CommandGraph {
    private record Queue(long handle, boolean isInOrder) {}

    /**
     * A command in its place.
     *
     * @param gate a user event that it also waits for, or 0
     * @param ancestors the nodes that are sure to end before it starts
     */
    private record Node(
            Command command,
            int thread,
            Queue queue,
            boolean isBarrier,
            List<Node> waits,
            long gate,
            boolean flushes,
            BitSet ancestors,
            CompletableFuture<Long> event) {}

    private final Host host;
    private final Random random;
    private final int threads;
    private final List<Queue> queues = new ArrayList<>();
    private final List<Node> nodes = new ArrayList<>();

    CommandGraph(Host host, Random random, long... devices) {
        this.host = host;
        this.random = random;
        threads = 1 + random.nextInt(3);
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            // The two lowest bits are for out-of-order execution and profiling.
            int flags = random.nextInt(4);
            long handle =
                    host.make(
                            clCreateCommandQueue,
                            host.context,
                            devices[random.nextInt(devices.length)],
                            flags);
            queues.add(new Queue(handle, (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0));
        }
    }

    void add(Command command) {
        if (random.nextInt(8) == 0) addMarker();
        add(command, false, false);
    }

    private void addMarker() {
        boolean isBarrier = random.nextBoolean();
        EntryPoint function =
                isBarrier ? clEnqueueBarrierWithWaitList : clEnqueueMarkerWithWaitList;
        add(
                new Command(
                        function.name(),
                        List.of(),
                        List.of(),
                        (queue, count, waits) -> host.event(function, queue, count, waits)),
                true,
                isBarrier);
    }

    private void add(Command command, boolean awaitsQueue, boolean isBarrier) {
        int thread = random.nextInt(threads);
        Queue queue = queues.get(random.nextInt(queues.size()));
        var ancestors = new BitSet();
        // Only one thread's commands reach a queue in a known order.
        for (int i = 0; i < nodes.size(); i++) {
            Node earlier = nodes.get(i);
            if (earlier.thread == thread
                    && earlier.queue == queue
                    && (queue.isInOrder || awaitsQueue || earlier.isBarrier)) follow(i, ancestors);
        }
        var waits = new ArrayList<Node>();
        for (int i = nodes.size() - 1; i >= 0; i--) {
            if (ancestors.get(i) || !clash(command, nodes.get(i).command)) continue;
            // A later command that follows it does as well.
            int chosen = i + random.nextInt(nodes.size() - i);
            if (!nodes.get(chosen).ancestors.get(i)) chosen = i;
            waits.add(nodes.get(chosen));
            follow(chosen, ancestors);
        }
        long gate =
                !awaitsQueue && random.nextInt(15) == 0
                        ? host.make(clCreateUserEvent, host.context)
                        : 0;
        nodes.add(
                new Node(
                        command,
                        thread,
                        queue,
                        isBarrier,
                        waits,
                        gate,
                        random.nextInt(4) == 0,
                        ancestors,
                        new CompletableFuture<>()));
    }

    private void follow(int node, BitSet ancestors) {
        ancestors.set(node);
        ancestors.or(nodes.get(node).ancestors);
    }

    private static boolean clash(Command one, Command other) {
        return overlap(one.writes(), other.writes())
                || overlap(one.writes(), other.reads())
                || overlap(one.reads(), other.writes());
    }

    private static boolean overlap(List<Span> some, List<Span> others) {
        return some.stream().anyMatch(span -> others.stream().anyMatch(span::overlaps));
    }

    /** Returns once every command is enqueued. */
    void enqueue(Executor pool) {
        var workers = new ArrayList<CompletableFuture<Void>>();
        for (int thread = 0; thread < threads; thread++) {
            int own = thread;
            workers.add(
                    CompletableFuture.runAsync(
                            () ->
                                    nodes.stream()
                                            .filter(node -> node.thread == own)
                                            .forEach(this::enqueue),
                            pool));
        }
        for (Node node : nodes) {
            if (node.gate == 0) continue;
            LockSupport.parkNanos(random.nextInt(200_000));
            host.ok(clSetUserEventStatus, node.gate, CL_COMPLETE);
        }
        workers.forEach(CompletableFuture::join);
    }

    private void enqueue(Node node) {
        try {
            var waits = new ArrayList<Long>();
            for (Node awaited : node.waits) waits.add(awaited.event.join());
            if (node.gate != 0) waits.add(node.gate);
            long list = waits.isEmpty() ? 0 : host.address(host.list(waits.toArray()));
            node.event.complete(node.command.call().enqueue(node.queue.handle, waits.size(), list));
            if (node.flushes) host.ok(clFlush, node.queue.handle);
        } catch (RuntimeException | Error e) {
            for (Node each : nodes) each.event.completeExceptionally(e);
            throw e;
        }
    }

    /** Waits for every command, by its queue or by its event, and releases them. */
    void finish() {
        boolean byQueues = random.nextBoolean();
        for (Queue queue : queues) {
            if (byQueues) host.ok(clFinish, queue.handle);
            host.ok(clReleaseCommandQueue, queue.handle);
        }
        for (Node node : nodes) {
            long event = node.event.join();
            if (!byQueues) host.ok(clWaitForEvents, 1, host.list(event));
            assertEquals(CL_COMPLETE, host.statusOf(event), node.command.name());
            host.ok(clReleaseEvent, event);
            if (node.gate != 0) host.ok(clReleaseEvent, node.gate);
        }
    }
}
