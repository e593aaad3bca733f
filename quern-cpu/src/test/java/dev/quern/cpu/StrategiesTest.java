package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.testing.InstructionSets;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** The ways of loading and storing that only some processors or masks get. */
class StrategiesTest {
    private static final int COUNT = 1024;

    private static final String STORE =
            """
            kernel void k(global const char *wanted, global const T *in, global T *out) {
                int i = get_global_id(0);
                if (wanted[i]) out[i - 3] = in[i];
            }\
            """;

    /** Runs of every length, so that a register has all of its lanes, none, or some. */
    private static byte[] runs(Random random) {
        var wanted = new byte[COUNT];
        for (int at = 3; at < COUNT; at += random.nextInt(1 << random.nextInt(6))) {
            int end = Math.min(COUNT, at + 1 + random.nextInt(1 << random.nextInt(7)));
            Arrays.fill(wanted, at, end, (byte) 1);
            at = end;
        }
        return wanted;
    }

    @ParameterizedTest
    @CsvSource({"char, 1, 64", "short, 2, 16", "int, 4, 32", "long, 8, 8", "int4, 16, 16"})
    void aStoreLeavesWhatIdleLanesCover(String type, int size, int lanes) {
        var random = new Random(size);
        var in = new byte[COUNT * size];
        random.nextBytes(in);
        byte[] wanted = runs(random);
        wanted[COUNT - 1] = 1;
        var expected = new byte[(COUNT - 3) * size];
        for (int i = 3; i < COUNT; i++) {
            if (wanted[i] != 0) System.arraycopy(in, i * size, expected, (i - 3) * size, size);
        }
        for (String name : InstructionSets.devices()) {
            try (Device device =
                    Device.open(name + (name.contains(":") ? "," : ":") + "lanes=" + lanes)) {
                Kernel kernel = device.build(STORE, "-DT=" + type).kernel("k");
                Buffer flags = device.buffer(wanted);
                Buffer values = device.buffer(in);
                Buffer out = device.buffer(new byte[expected.length]);
                kernel.run(Range.of(COUNT), flags, values, out);
                assertArrayEquals(expected, out.toByteArray(), name);

                Buffer tooShort = device.allocate(expected.length - size);
                String fault =
                        assertThrows(
                                        RuntimeException.class,
                                        () -> kernel.run(Range.of(COUNT), flags, values, tooShort))
                                .getMessage();
                assertTrue(fault.contains(":3:") && fault.contains("write"), fault);
            }
        }
    }

    @OnEveryWidth
    void aWrongGuessAtAStrideStillLoadsEachLane(Device device) {
        String source =
                """
                kernel void k(global const int *in, global int *out, int last) {
                    int i = get_global_id(0);
                    out[i] = i % 5 == 0 ? -1 : in[clamp(i - 500, 0, last)];
                }\
                """;
        int[] in = new Random(1).ints(101).toArray();
        Buffer out = device.allocate(Integer.BYTES * COUNT);
        device.build(source).kernel("k").run(Range.of(COUNT), device.buffer(in), out, 100);
        var expected = new int[COUNT];
        Arrays.setAll(expected, i -> i % 5 == 0 ? -1 : in[Math.clamp(i - 500, 0, 100)]);
        assertArrayEquals(expected, out.toIntArray());
    }

    @Test
    void remarksCallOnlyAPlannedGatherOne() {
        String source =
                """
                kernel void k(global const int *in, global int *out) {
                    int i = get_global_id(0);
                    int small = in[in[i] & 7];
                    out[i] = in[small & 4095];
                }\
                """;
        try (Device device = Device.open("cpu:lanes=16")) {
            Program program = device.build(source, "--remarks");
            program.kernel("k").prepare(Range.of(COUNT), device.allocate(4), device.allocate(4));
            assertEquals(
                    List.of(4),
                    program.diagnostics().stream()
                            .filter(remark -> remark.message().contains("gather"))
                            .map(remark -> remark.span().line())
                            .toList());
        }
    }
}
