package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Range;
import dev.quern.runtime.WorkItem;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Large kernels reach LLVM as small functions, in all no larger than in proportion. */
class LargeKernelsTest {
    private static final Range RANGE = Range.of(120).withLocal(40);
    private static final int SIZE = 8192;

    /** A kernel's body, in which {@code step} is repeated with its number in place of each #. */
    private record Shape(String before, String step, String after, int steps) {
        String source(int count) {
            String repeated =
                    IntStream.range(0, count)
                            .mapToObj(k -> step.replace("#", Integer.toString(k)))
                            .collect(Collectors.joining("\n"));
            return "#define START kernel void k(global int *out, global int *in) { int i = get_global_id(0), x = in[i];\n"
                    + before
                    + "\n"
                    + repeated
                    + "\n"
                    + after
                    + "\nout[i] = x;\n}";
        }
    }

    private static final Shape SWITCH =
            new Shape(
                    "START for (int j = 0; j < in[1] % 3 + 2; j++) switch (in[i + j]) {",
                    "case #: x += in[i + #] * #; break;", "}", 150);
    private static final Shape BARRIERS =
            new Shape(
                    "START local int t[40]; int l = get_local_id(0), seen = 0;",
                    "if (in[#] & 1) { t[l] = x; barrier(1); x += t[39 - l] + seen++; barrier(1); }",
                    "",
                    50);
    private static final Shape ROWS =
            new Shape(
                    "START",
                    "for (int j = 0; j < in[#] % 9; j++) x += in[i * 64 + j] ^ #;",
                    "",
                    110);
    private static final Shape CALLEE =
            new Shape(
                    "__attribute__((noinline)) int2 f(global int *in, int x, int i) { int y = x;",
                    "if (x % 3 == # % 3) x += in[i + #]; else if (x == #) return (int2)(x, #);",
                    "return (int2)(x, y); } START int2 both = f(in, x, i); x = both.x * both.y;",
                    120);

    @OnEveryWidth
    void theirPartsComputeTheSame(Device device) {
        try (Device reference = Device.open("debug")) {
            for (Shape shape : List.of(SWITCH, BARRIERS, ROWS, CALLEE)) {
                String source = shape.source(shape.steps);
                assertArrayEquals(
                        run(reference, source, SIZE), run(device, source, SIZE), shape.step);
            }
        }
    }

    @Test
    void aFaultInALaterPartNamesItsLine() {
        String source = new Shape("START", "x = x * 3 + in[i + #];", "", 0).source(500);
        try (Device device = Device.open("cpu:threads=1")) {
            LaunchException e =
                    assertThrows(LaunchException.class, () -> run(device, source, 120 + 498));
            assertEquals(3 + 499, e.location().line());
            assertEquals(new WorkItem(119, 0, 0), e.badAccess().workItem());
        }
    }

    @Test
    void codeGrowsInProportionAndFunctionsDoNot(@TempDir Path folder) throws IOException {
        try (Device device = Device.open("cpu:lanes=4,dump=" + folder)) {
            for (Shape shape : List.of(SWITCH, BARRIERS)) {
                long smaller = lines(device, shape.source(shape.steps), folder).sum();
                int[] larger = lines(device, shape.source(2 * shape.steps), folder).toArray();
                assertTrue(Arrays.stream(larger).sum() < 2.5 * smaller, shape.step);
                assertTrue(Arrays.stream(larger).allMatch(count -> count < 10_000), shape.step);
            }
        }
    }

    /** The length of each function that LLVM is given. */
    private static IntStream lines(Device device, String source, Path folder) throws IOException {
        run(device, source, SIZE);
        String ir = Files.readString(folder.resolve("k.vector.ll"));
        return Arrays.stream(ir.split("\ndefine "))
                .mapToInt(function -> (int) function.lines().count());
    }

    private static int[] run(Device device, String source, int inputs) {
        Buffer out = device.buffer(new int[120]);
        device.build(source)
                .kernel("k")
                .run(RANGE, out, device.buffer(new Random(1).ints(inputs, 0, 160).toArray()));
        return out.toIntArray();
    }
}
