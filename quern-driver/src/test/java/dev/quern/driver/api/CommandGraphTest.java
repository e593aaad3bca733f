package dev.quern.driver.api;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.opencl.CL30.CL_DEVICE_PARTITION_EQUALLY;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;

/** Random graphs of commands give what the same commands give one by one, in a model. */
class CommandGraphTest {
    /** With {@code -Dquern.full=true} there are 10,000 graphs in all. */
    private static final int SCALE = Boolean.getBoolean("quern.full") ? 1000 : 30;

    @ParameterizedTest
    @CsvSource({
        "cpu:threads=4, 5",
        "cpu debug, 1",
        "vulkan, 1",
        "cpu vulkan, 2",
        "vulkan:staging=true cpu, 1"
    })
    void graphsAgreeWithTheModel(String names, int share) {
        try (var host = new Host(names.split(" ", -1));
                var pool = Executors.newCachedThreadPool()) {
            long[] devices = Arrays.stream(names.split(" ", -1)).mapToLong(Host::device).toArray();
            if (names.contains("threads"))
                devices =
                        LongStream.concat(
                                        LongStream.of(devices),
                                        LongStream.of(
                                                host.split(
                                                        host.device,
                                                        CL_DEVICE_PARTITION_EQUALLY,
                                                        2,
                                                        0)))
                                .toArray();
            long program = host.build(GraphCommands.SOURCE, "");
            long[] all = devices;
            for (int i = 0; i < share * SCALE; i++) {
                var random = new Random(31L * i + names.hashCode());
                assertDoesNotThrow(
                        () -> run(host, all, program, !names.contains("vulkan"), random, pool),
                        "graph " + i);
                assertEquals(List.of(), host.messages, "graph " + i);
            }
        }
    }

    @SuppressWarnings("MustBeClosedChecker") // After a failure, commands may still use the arena.
    private static void run(
            Host host,
            long[] devices,
            long program,
            boolean hasOneMemory,
            Random random,
            Executor pool) {

        Arena arena = Arena.ofShared();
        var memory = new GraphMemory(host, random, arena, hasOneMemory);
        var commands = new GraphCommands(host, random, arena, memory, program, hasOneMemory);
        var graph = new CommandGraph(host, random, devices);
        for (int left = 1 + random.nextInt(60); left > 0; left--) graph.add(commands.any());
        for (GraphMemory.Span whole : memory.wholes) graph.add(commands.read(whole));
        graph.enqueue(pool);
        memory.releaseBuffers();
        graph.finish();
        commands.checks.forEach(Runnable::run);
        memory.freeShared();
        arena.close();
    }
}
