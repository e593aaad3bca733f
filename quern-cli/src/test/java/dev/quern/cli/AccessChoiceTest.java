package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Which instructions the cpu target chooses for an access, on each instruction set. */
class AccessChoiceTest {
    @TempDir Path directory;

    private String ir(String isa, String body, String... options) throws IOException {
        Path file = directory.resolve("k.cl");
        Files.writeString(
                file,
                "kernel void k(global const uint *in, global uint *out) {\n int i = get_local_id(0); uint w = in[i];\n"
                        + body
                        + "\n}");
        var words =
                new ArrayList<Object>(
                        List.of("opt", file, "--target", "cpu", "--isa", isa, "--lanes", "16"));
        words.addAll(List.of(options));
        return quern(words.toArray()).output();
    }

    @ParameterizedTest
    @CsvSource({
        "avx512, in[w & 255], vpermi2var.d",
        "avx2, in[w & 15], avx2.permd",
        "avx2, ((global const uchar *)in)[w & 63], pshuf.b",
        "sse4, ((global const ushort *)in)[w & 7], pshuf.b",
        "neon, in[w & 15], neon.tbl2",
        "neon, ((global const uchar *)in)[w & 255], neon.tbl2"
    })
    void aSmallTableIsLookedUpInRegisters(String isa, String entry, String intrinsic)
            throws IOException {
        assertTrue(ir(isa, "out[i] = " + entry + ";").contains(intrinsic));
        assertFalse(ir(isa, "out[i] = in[w & 1023];").contains(intrinsic));
    }

    @ParameterizedTest
    @CsvSource({
        "i / 2, false",
        "i ^ 1, false",
        "i % 4 * 2 + i / 8, false",
        "i / 3, true",
        "i / 2 * 50, true",
        "i * i, true"
    })
    void lanesThatStayCloseNeedNoGather(String index, boolean gathers) throws IOException {
        String ir = ir("avx2", "out[i] = in[100 + (" + index + ")];");
        // A gather in the usual path has a load for each lane.
        assertEquals(gathers, ir.split("load i32,", -1).length > 16, ir);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "v * in[j] | true",
                "v + vload4(j, in) | true",
                "v.xxzw | false",
                "v + sum.yzwx | false"
            })
    void aSumOfVectorsStaysWholeIfItsComponentsAreAlike(String term, boolean whole)
            throws IOException {
        String ir =
                ir(
                        "avx2",
                        "uint4 sum = 0; for (int j = 0; j < in[0]; j++) { uint4 v = vload4(i + j, in); sum += "
                                + term
                                + "; } out[i] = sum.x * sum.y - sum.z / sum.w;");
        assertEquals(whole, ir.contains("add <64 x i32>"), ir);
    }

    @ParameterizedTest
    @CsvSource({
        "volatile int v = i; out[v] = 1;, false",
        "volatile int v = i; v++; out[v] = 1;, true",
        "volatile float v = w; out[i] = v;, true",
        "volatile int v = as_int(w * 0.1f); out[i] = v;, true"
    })
    void onlyAnIntegerSetOnceStopsBeingVolatile(String body, boolean stays) throws IOException {
        assertEquals(
                stays, ir("avx2", body, "--stop-after", "rebase-pointers").contains("volatile"));
    }
}
