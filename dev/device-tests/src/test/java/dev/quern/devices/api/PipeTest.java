package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.assertFails;
import static dev.quern.devices.Fixtures.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.builtin.table.Builtins;
import dev.quern.compiler.Compiler;
import dev.quern.devices.OnEveryDevice;
import dev.quern.options.Features;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Pipe;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.source.BuildException;
import dev.quern.transform.lower.pipe.LowerPipes;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

class PipeTest {
    private static final String SINGLE =
            """
            kernel void produce(write_only pipe int out, global int *failures) {
                int value = get_global_id(0);
                if (write_pipe(out, &value) != 0) atomic_inc(failures);
            }
            int next(pipe int in) {
                int value;
                return read_pipe(in, &value) == 0 ? value : -1;
            }
            kernel void consume(read_only pipe int in, global int *values) {
                values[get_global_id(0)] = next(in);
            }
            kernel void relay(pipe int in, write_only pipe int out) {
                int value = next(in);
                if (value >= 0) write_pipe(out, &value);
            }
            """;

    /** Each member of a team moves two packets of the team's reservation. */
    private static final String RESERVING =
            """
            typedef struct { int team, index; char pad[4]; } Packet;
            kernel void produce(write_only pipe Packet out) {
                reserve_id_t id = CLK_NULL_RESERVE_ID;
                if (!is_valid_reserve_id(id)) id = RESERVE_WRITE(out, 2 * SIZE);
                if (!is_valid_reserve_id(id)) return;
                for (int i = get_global_id(0) % SIZE; i < 2 * SIZE; i += SIZE) {
                    Packet packet = {get_global_id(0) / SIZE, i};
                    write_pipe(out, id, i, &packet);
                }
                COMMIT_WRITE(out, id);
            }
            kernel void consume(pipe Packet in, global Packet *packets) {
                reserve_id_t id = RESERVE_READ(in, 2 * SIZE);
                if (!is_valid_reserve_id(id)) return;
                for (int i = get_global_id(0) % SIZE; i < 2 * SIZE; i += SIZE)
                    read_pipe(in, id, i, &packets[get_global_id(0) / SIZE * 2 * SIZE + i]);
                COMMIT_READ(in, id);
            }
            """;

    private static int[] drain(Pipe pipe) {
        var values = new int[pipe.count() * pipe.packetSize() / Integer.BYTES];
        pipe.read(MemorySegment.ofArray(values));
        return values;
    }

    private static int[] sorted(int[] values) {
        return Arrays.stream(values).sorted().toArray();
    }

    @OnEveryDevice
    void everyPacketArrivesOnceAsTheRingGoesRound(Device device) {
        Program program = device.build(SINGLE);
        Pipe pipe = device.pipe(4, 1500);
        Buffer failures = device.allocate(4);
        Buffer values = device.allocate(4 * 1003);
        for (int round = 0; round < 4; round++) {
            program.kernel("produce").run(Range.of(1000), pipe, failures);
            assertEquals(1000, pipe.count());
            program.kernel("consume").run(Range.of(1003), pipe, values);
            int[] expected = IntStream.range(-3, 1000).map(i -> Math.max(i, -1)).toArray();
            assertArrayEquals(expected, sorted(values.toIntArray()));
        }
        program.kernel("produce").run(Range.of(2000), pipe, failures);
        assertArrayEquals(new int[] {500}, failures.toIntArray());
        assertEquals(1500, Arrays.stream(drain(pipe)).distinct().count());
    }

    @OnEveryDevice
    void reservationsKeepTheirPacketsTogetherAndInOrder(Device device) {
        Buffer width = device.allocate(4);
        device.build("kernel void k(global int *n) { *n = get_max_sub_group_size(); }")
                .kernel("k")
                .run(Range.of(32).withLocal(32), width);
        Map.of("", 1, "sub_group_", width.toIntArray()[0], "work_group_", 32)
                .forEach((scope, size) -> reserve(device, scope, size));
    }

    @OnEveryDevice
    void aGroupMayKeepItsReservationInLocalMemory(Device device) {
        String source =
                """
                kernel void k(write_only pipe int out) {
                    local reserve_id_t shared;
                    reserve_id_t id = work_group_reserve_write_pipe(out, get_local_size(0));
                    if (get_local_id(0) == 0) shared = id;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    int value = get_local_id(0);
                    write_pipe(out, shared, value, &value);
                    work_group_commit_write_pipe(out, shared);
                }
                """;
        Pipe pipe = device.pipe(4, 6);
        device.build(source).kernel("k").run(Range.of(6).withLocal(3), pipe);
        assertArrayEquals(new int[] {0, 1, 2, 0, 1, 2}, drain(pipe));
    }

    private static void reserve(Device device, String scope, int size) {
        String options =
                ("-DSIZE=%2$s -DRESERVE_WRITE=%1$sreserve_write_pipe -DRESERVE_READ=%1$sreserve_read_pipe"
                                + " -DCOMMIT_WRITE=%1$scommit_write_pipe -DCOMMIT_READ=%1$scommit_read_pipe")
                        .formatted(scope, size);
        Program program = device.build(RESERVING, options);
        int teams = 128 / size - 1;
        Pipe pipe = device.pipe(12, 2 * size * teams + 1);
        Range range = Range.of(128).withLocal(32);
        for (int round = 0; round < 2; round++) {
            program.kernel("produce").run(range, pipe);
            assertEquals(2 * size * teams, pipe.count(), "one team finds no room");
            Buffer packets = device.allocate(12 * 256);
            packets.fill(-1);
            program.kernel("consume").run(range, pipe, packets);
            int[] words = packets.toIntArray();
            var seen = new HashSet<Integer>();
            for (int first = 0; first < 256; first += 2 * size) {
                int team = words[3 * first];
                assertTrue(seen.add(team));
                for (int i = 0; i < 2 * size; i++) {
                    assertEquals(team, words[3 * (first + i)]);
                    assertEquals(team < 0 ? -1 : i, words[3 * (first + i) + 1]);
                }
            }
            assertEquals(0, pipe.count());
        }
    }

    @OnEveryDevice
    void aKernelSeesTheHostsPacketsInOrder(Device device) {
        String source =
                """
                kernel void k(pipe int4 in, global int4 *out) {
                    out[0] = (int4)(get_pipe_num_packets(in), get_pipe_max_packets(in), 0, 0);
                    reserve_id_t id = reserve_read_pipe(in, 2);
                    local int4 shared;
                    read_pipe(in, id, 1, &shared);
                    out[1] = shared;
                    out[0].z = read_pipe(in, id, 2, &shared);
                    commit_read_pipe(in, id);
                    out[0].w = is_valid_reserve_id(reserve_read_pipe(in, -1));
                }
                """;
        Pipe pipe = device.pipe(16, 4);
        assertEquals(3, pipe.write(MemorySegment.ofArray(IntStream.range(0, 12).toArray())));
        Buffer out = device.allocate(32);
        kernel(device, source).run(Range.of(1), pipe, out);
        assertArrayEquals(new int[] {3, 4, -1, 0, 4, 5, 6, 7}, out.toIntArray());
        assertEquals(3, pipe.write(MemorySegment.ofArray(IntStream.range(12, 40).toArray())));
        assertArrayEquals(IntStream.range(8, 24).toArray(), drain(pipe));
    }

    @OnEveryDevice
    void launchesOnManyThreadsLoseNothing(Device device) {
        Kernel relay = device.build(SINGLE).kernel("relay");
        List<Pipe> pipes = List.of(device.pipe(4, 100), device.pipe(4, 100));
        pipes.getFirst().write(MemorySegment.ofArray(IntStream.range(0, 100).toArray()));
        IntStream.range(0, 200)
                .parallel()
                .forEach(i -> relay.run(Range.of(7), pipes.get(i % 2), pipes.get(1 - i % 2)));
        int[] all = pipes.stream().map(PipeTest::drain).flatMapToInt(Arrays::stream).toArray();
        assertArrayEquals(IntStream.range(0, 100).toArray(), sorted(all));
    }

    @OnEveryDevice
    void anArgumentMustFit(Device device) {
        Kernel relay = device.build(SINGLE).kernel("relay");
        Pipe pipe = device.pipe(4, 8);
        Range one = Range.of(1);
        var type = ArgumentException.class;
        assertFails(
                type, () -> relay.run(one, pipe, device.allocate(8)), "'out' (pipe int)", "a Pipe");
        assertFails(type, () -> relay.run(one, pipe, device.pipe(8, 8)), "packets of 4 bytes");
        assertFails(type, () -> relay.run(one, pipe, pipe), "both read and write");
        assertFails(type, () -> device.pipe(4, 0), "1 to");
        assertFails(type, () -> pipe.write(MemorySegment.ofArray(new byte[6])), "whole number");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    void f(pipe int p, int *x) { write_pipe(p, x); }       | cannot take a read_only pipe
                    void f(pipe int p, float *x) { read_pipe(p, x); }      | needs a pointer to 'int'
                    void f(pipe int p, int *x) { read_pipe(p, 1, x); }     | takes 2 or 4 arguments
                    void f(int *p) { get_pipe_num_packets(p); }            | takes a pipe
                    void f(read_write pipe int p) {}                       | either read_only or write_only
                    void f(pipe void p) {}                                 | packets cannot have
                    void f(pipe int p, pipe int q) { p = q; }              | cannot assign
                    void g(pipe int p) {} void f(pipe float p) { g(p); }   | pipe float
                    void f(void) { pipe int p; }                           | only be a function's parameter
                    kernel void f(reserve_id_t id) {}                      | cannot have the type
                    """)
    void misuseIsABuildError(String source, String message) {
        assertFails(
                BuildException.class,
                () -> new Compiler(Features.ALL).compile(source, ""),
                message);
    }

    @Test
    void reservationsNeedWidePointers() {
        Features narrow = Features.ALL.withPointerBits(32);
        var module =
                new Compiler(narrow)
                        .compile("kernel void k(pipe int p) { reserve_read_pipe(p, 1); }", "")
                        .module();
        assertFails(
                BuildException.class,
                () -> LowerPipes.run(module, Builtins.all(narrow)),
                "64-bit pointers");
    }

    @Test
    void aTargetOrVersionWithoutPipesSaysSo() {
        var without = new Compiler(Features.ALL.without("__opencl_c_pipes"));
        assertFails(BuildException.class, () -> without.compile(SINGLE, ""), "support for pipes");
        var full = new Compiler(Features.ALL);
        assertFails(
                BuildException.class, () -> full.compile(SINGLE, "-cl-std=CL1.2"), "OpenCL C 2.0");
    }
}
