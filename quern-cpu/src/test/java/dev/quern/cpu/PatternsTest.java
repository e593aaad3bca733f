package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.io.InputStream;
import java.util.Random;
import java.util.stream.IntStream;

/** Every rewrite of accesses and loops gives the interpreter's result, at every width. */
class PatternsTest {
    private static final int WORDS = 1 << 17;

    /** Whole chunks, and a size that leaves some lanes idle. */
    private static final int[] SIZES = {128, 77};

    @ParameterizedTest
    @ValueSource(strings = {"threads=1", "lanes=1", "lanes=4", "lanes=16", "lanes=64"})
    void agreesWithTheInterpreter(String options) throws IOException {
        compare("cpu:" + options);
    }

    @ParameterizedTest
    @MethodSource("dev.quern.testing.InstructionSets#devices")
    void agreesAtEachInstructionSet(String device) throws IOException {
        compare(device);
    }

    /** Local memory is stored by blending, which must keep what the idle lanes' places hold. */
    @ParameterizedTest
    @MethodSource("dev.quern.testing.InstructionSets#devices")
    void aGuardedStoreLeavesItsNeighboursInLocalMemory(String name) {
        String source =
                """
                kernel void k(global int *out) {
                    local int tile[70];
                    int i = get_local_id(0);
                    tile[i] = i;
                    if (i < 6) tile[64 + i] = 64 + i;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    if (i % 5 == 0) tile[i + 6] = -1;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    out[i] = tile[i + 6];
                }
                """;
        try (Device device = Device.open(name);
                Buffer out = device.allocate(4 * 64)) {
            device.build(source).kernel("k").run(Range.of(64).withLocal(64), out);
            int[] expected = IntStream.range(0, 64).map(i -> i % 5 == 0 ? -1 : i + 6).toArray();
            assertArrayEquals(expected, out.toIntArray());
        }
    }

    private static void compare(String device) throws IOException {
        String source;
        try (InputStream text = PatternsTest.class.getResourceAsStream("patterns.cl")) {
            source = new String(text.readAllBytes(), UTF_8);
        }
        try (Device cpu = Device.open(device);
                Device debug = Device.open("debug")) {
            Program reference = debug.build(source);
            for (Kernel kernel : cpu.build(source).kernels()) {
                for (int size : SIZES) {
                    assertArrayEquals(
                            run(debug, reference.kernel(kernel.name()), size),
                            run(cpu, kernel, size),
                            kernel.name() + " on " + size);
                }
            }
        }
    }

    private static int[] run(Device device, Kernel kernel, int size) {
        var random = new Random(size);
        // Counters are privatised only if their buffer is small.
        int outputs = kernel.name().startsWith("tally") ? 16 : WORDS;
        try (Buffer in = device.buffer(random.ints(WORDS).toArray());
                Buffer out = device.buffer(random.ints(outputs).toArray())) {
            kernel.run(Range.of(size, 4), in, out, size);
            return out.toIntArray();
        }
    }
}
