package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Large kernels are compiled in several units, and their large functions once if that will do. */
class CompilationUnitsTest {
    private static final int ITEMS = 70;

    /** Calls a large function with a uniform {@code n} and a varying one. */
    private static String calledTwice(String start, int steps) {
        return "__attribute__((noinline)) uint f(global uint *in, uint *p, uint n) { uint x = *p;"
                + start
                + repeated("x = (x ^ x >> 7) * 33 + #;", steps)
                + """
                return x; }
                kernel void k(global uint *out, global uint *in) {
                  uint i = get_global_id(0), x = in[i];
                  out[i] = f(in, &x, in[0]) + f(in, &x, in[i] % 4);
                }
                """;
    }

    private static String repeated(String step, int count) {
        return IntStream.range(0, count)
                .mapToObj(k -> step.replace("#", Integer.toString(k)))
                .collect(Collectors.joining("\n"));
    }

    @Test
    void unitsCallEachOtherOnAnyNumberOfThreads(@TempDir Path folder) throws IOException {
        String source =
                "__attribute__((noinline)) float16 g(float16 v) { return v.sFEDCBA9876543210 + 1; }"
                        + "kernel void k(global uint *out, global uint *in) {"
                        + "uint i = get_global_id(0), x = in[i]; ushort bits; half *h = (half *) &bits;"
                        + repeated("x = x * 3 + in[i + #];", 700)
                        + "vstore_half(g(convert_float16(vload16(0, in + i))).s3, 0, h);"
                        + "out[i] = x + (uint) vload_half(0, h); }";
        int[] expected = run("debug", source);
        for (String options : List.of("threads=1", "threads=3,dump=" + folder, "lanes=1"))
            assertArrayEquals(expected, run("cpu:cache=0," + options, source), options);
        // There, LLVM calls routines for halves, which only the first unit defines.
        if (System.getProperty("os.arch").matches("amd64|x86_64"))
            assertArrayEquals(expected, run("cpu:cache=0,isa=sse4", source));
        String assembly = Files.readString(folder.resolve("k.s"));
        assertTrue(assembly.lines().filter(line -> line.contains(".file")).count() > 1);
    }

    @Test
    void callsShareALargeFunctionThatGainsLittleFromUniformNumbers(@TempDir Path folder)
            throws IOException {
        assertEquals(1, copies(calledTwice("if (n == 0) return x; x += n;", 600), folder));
    }

    @Test
    void aSmallFunctionOrAUniformLoopOrAddressKeepsItsOwnCopy(@TempDir Path folder)
            throws IOException {
        assertEquals(2, copies(calledTwice("x += n;", 20), folder));
        assertEquals(2, copies(calledTwice("x += in[n];", 600), folder));
        assertEquals(
                2, copies(calledTwice("for (uint j = 0; j < n; j++) x *= x + 1;", 600), folder));
    }

    private static long copies(String source, Path folder) throws IOException {
        assertArrayEquals(run("debug", source), run("cpu:lanes=8,dump=" + folder, source));
        return Files.readAllLines(folder.resolve("k.vector.ll")).stream()
                .filter(line -> line.matches("define .* @q\\.f\\.f(\\.\\d+)?\\(.*"))
                .count();
    }

    private static int[] run(String name, String source) {
        try (Device device = Device.open(name);
                Program program = device.build(source)) {
            Buffer out = device.buffer(new int[ITEMS]);
            Buffer in = device.buffer(new Random(1).ints(1024, 0, 160).toArray());
            program.kernel("k").run(Range.of(ITEMS), out, in);
            return out.toIntArray();
        }
    }
}
