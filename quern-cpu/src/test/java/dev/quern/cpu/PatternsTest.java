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
