package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;

import dev.quern.abi.ScalarType;
import dev.quern.cli.data.Npy;
import dev.quern.cli.data.NpyArray;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

class RunCommandTest {
    private static final String SAXPY =
            """
            kernel void saxpy(float a, global const float *x, global float *y) {
                size_t i = get_global_id(0);
                y[i] += a * x[i];
            }
            """;

    @TempDir Path folder;

    /** Runs a source on the debug device. The line is split at spaces, and the rest is not. */
    private Invocation run(String source, String line, Object... more) throws IOException {
        return runOn("debug", source, line, more);
    }

    private Invocation runOn(String device, String source, String line, Object... more)
            throws IOException {
        Path file = Files.writeString(folder.resolve("my kernel.cl"), source);
        var words = new ArrayList<Object>(List.of("run", file, "--device", device));
        words.addAll(List.of(line.split(" ", -1)));
        words.addAll(List.of(more));
        return quern(words.toArray());
    }

    private Path npy(List<Long> shape, float... values) throws IOException {
        Path file = folder.resolve("in put.npy");
        try (OutputStream out = Files.newOutputStream(file)) {
            Npy.write(new NpyArray(ScalarType.FLOAT, shape, MemorySegment.ofArray(values)), out);
        }
        return file;
    }

    @Test
    void takesVectorsStructsLocalMemoryAndNull() throws IOException {
        String source =
                """
                typedef struct { char tag; float2 at; short taps[2]; } Item;
                kernel void k(global Item *out, Item item, uchar4 v, half2 same,
                              local long *scratch, global int *absent) {
                    scratch[2] = v.w + (absent == 0);
                    out[1] = item;
                    out[1].taps[1] += scratch[2];
                    out[1].at.y += same.y;
                }
                """;
        String line =
                "out=[{1,2,3,4,5},{0,{0,0},{0,0}}] item={-7,{0.5,1},{8,9}} v=1,2,3,255 same=0.25"
                        + " scratch=local:3 absent=null --global 1 --print out";
        assertEquals(
                "out = [[1, [2.0, 3.0], [4, 5]], [-7, [0.5, 1.25], [8, 265]]]",
                run(source, line).output());
    }

    @Test
    void launchesOverTheGivenRange() throws IOException {
        String source =
                """
                kernel void other() {}
                kernel void k(global int *o) {
                    o[get_global_id(1) * 2 + get_global_id(0) - 5] = 10 * get_group_id(1) + get_local_id(0);
                }
                """;
        String line = "o=zeros:4 --global 2,2 --local 2,1 --offset 5,0 --print o";
        assertEquals("o = [0, 1, 10, 11]", run(source, line, "--kernel", "k").output());
        run(source, line).assertFails(Exit.USAGE, "--kernel: other, k");
    }

    @Test
    void joinsFilesAndPassesBuildOptions() throws IOException {
        Path include = Files.createDirectory(folder.resolve("my headers"));
        Files.writeString(include.resolve("c.h"), "#define C 100");
        Path second =
                Files.writeString(
                        folder.resolve("second.cl"),
                        "kernel void k(global int *o) { *o = first() + __OPENCL_C_VERSION__; }");
        String first = "#include <c.h>\nint first(void) { return A + B + C; }";
        Invocation run =
                run(
                        first,
                        "-DA=1 -cl-std=CL1.2 o=[0] --print o -D",
                        "B=4 + 6",
                        "-I",
                        include,
                        second);
        assertEquals("o = [231]", run.output());
    }

    @Test
    void savesInTheShapeThatWasRead() throws IOException {
        Path in = npy(List.of(2L, 3L), 1, 2, 3, 4, 5, 6);
        run(SAXPY, "a=2 x=[1,1,1,1,1,1]", "y=" + in, "--save", "y=" + in).output();
        NpyArray saved = Npy.read(in);
        assertEquals(List.of(2L, 3L), saved.shape());
        assertArrayEquals(new float[] {3, 4, 5, 6, 7, 8}, saved.data().toArray(JAVA_FLOAT));
    }

    @Test
    void padsRowsOfThreeForThreeVectors() throws IOException {
        Path in = npy(List.of(2L, 3L), 1, 2, 3, 4, 5, 6);
        String source = "kernel void k(global float3 *p) { p += get_global_id(0); *p = p[0].zyx; }";
        run(source, "--save", "p=" + in, "p=" + in).output();
        assertArrayEquals(new float[] {3, 2, 1, 6, 5, 4}, Npy.read(in).data().toArray(JAVA_FLOAT));
    }

    @Test
    void aWrongElementTypeNamesBoth() throws IOException {
        run("kernel void k(global double *p) {}", "--global=1", "p=" + npy(List.of(1L), 1))
                .assertFails(Exit.FAULT, "'p'", "float32 (float)", "float64 (double)");
    }

    @Test
    void randomDataRepeatsButDiffersBetweenArguments() throws IOException {
        String line = "a=0 x=random:4 y=random:4 --print x,y";
        String output = run(SAXPY, line).output();
        assertEquals(output, run(SAXPY, line).output());
        List<String> lists = output.lines().map(text -> text.substring(1)).toList();
        assertNotEquals(lists.get(0), lists.get(1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"debug", "cpu"})
    void jsonHasTimesAndTheFirstLaunchsResults(String device) throws Exception {
        String source = "kernel void k(global float *y) { y[0] += 1; printf(\"hello\\n\"); }";
        Invocation run =
                runOn(device, source, "y=[0.5,nan] --global 1 --repeat 3 --json --print y");
        JsonObject report = JsonParser.object().from(run.output());
        assertEquals(device, report.getString("device"));
        assertEquals(3, report.getInt("launches"));
        assertTrue(report.getDouble("build_ms") > 0);
        assertTrue(
                0 < report.getDouble("min_ms")
                        && report.getDouble("min_ms") <= report.getDouble("median_ms"));
        assertEquals(List.of(1.5, "nan"), report.getObject("values").getArray("y"));
        assertEquals("hello\n", run.err());
    }

    @ParameterizedTest
    @ValueSource(strings = {"debug", "cpu"})
    void aBadAccessShowsItsLineAndSavesNothing(String device) throws IOException {
        Path old = Files.writeString(folder.resolve("y.npy"), "as it was");
        runOn(device, SAXPY, "a=1 x=zeros:3 y=zeros:4 --save", "y=" + old)
                .assertFails(
                        Exit.FAULT,
                        "my kernel.cl:3:",
                        ": error: kernel 'saxpy'",
                        "y[i] += a * x[i];",
                        "^");
        assertEquals("as it was", Files.readString(old));
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(2, files.count());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"debug", "cpu"})
    void aTimeoutStopsAnEndlessKernel(String device) throws IOException {
        String source = "kernel void k(volatile global int *p) { while (*p == 0) {} }";
        runOn(device, source, "p=[0] --timeout 0.05").assertFails(Exit.FAULT, "timed out");
    }

    @Test
    void runsWithoutBoundsChecks() throws IOException {
        Invocation run = runOn("cpu", SAXPY, "a=2 x=[1,2] y=[10,20] --no-bounds-checks --print y");
        assertEquals("y = [12.0, 24.0]", run.output());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    a=1 x=[1]                          | 2 | y (float*): FILE.npy
                    a=1 x=[1] y=[1] z=1                | 2 | choose from a, x, y
                    a=1 a=2 x=[1] y=[1]                | 2 | 'a' is given twice
                    a=1 x=[1] y=[1] --kernel saxpi     | 2 | did you mean 'saxpy'?
                    a=1 x=[1] y=[1] --print a          | 2 | 'a' has no contents
                    a=1 x=[1] y=[1] --save y=y.txt     | 2 | saved in a .npy file
                    a=1 x=[1] y=[1] --global 1x1       | 2 | --global takes X[,Y[,Z]]
                    a=1 x=[1] y=[1] --local 1,1        | 2 | number of dimensions
                    a=1 x=[1] y=[1] --repeat 0         | 2 | at least 1
                    a=1 x=[1] y=[1] --timeout 0        | 2 | above 0
                    a=1 x=[1] y=[1] --jsno             | 2 | --json
                    a=1 x=[1] y=[1] -cl-mad-enabel     | 2 | did you mean '-cl-mad-enable'?
                    a=1 x=null y=null                  | 2 | give --global
                    a=one x=[1] y=[1]                  | 1 | argument 'a' (float): 'one' is not a number
                    a=1,2 x=[1] y=[1]                  | 1 | expected no more values
                    a=1 x=[1,2 y=[1]                   | 1 | expected ',' or ']', found the end
                    a=1 x=4 y=[1]                      | 1 | a buffer is FILE.npy
                    a=1 x=zeros:99999999999999 y=[1]   | 1 | is not between 0 and
                    a=1 x=absent.npy y=[1]             | 1 | absent.npy: no such file
                    a=1 x=[1] y=[1] --save y=no/y.npy  | 1 | its directory does not exist
                    """)
    void explainsMistakes(String line, int status, String message) throws IOException {
        run(SAXPY, line).assertFails(status, message);
    }

    @Test
    void remarksFromTheDeviceArePrintedOnce(@TempDir Path folder) throws IOException {
        Path file =
                Files.writeString(
                        folder.resolve("k.cl"),
                        """
                        kernel void k(global float *p, global const int *at) {
                            p[get_global_id(0)] = pow(p[at[get_global_id(0)] + 64], 2.0f);
                        }
                        """);
        Invocation run =
                Invocation.quern(
                        "run",
                        file,
                        "p=zeros:400",
                        "at=random:64",
                        "--global",
                        "64",
                        "--device",
                        "cpu:lanes=8",
                        "--remarks");
        for (String remark :
                List.of("8 work-items to a vector", "this load is a gather", "rewrote pow")) {
            assertEquals(
                    1, run.err().lines().filter(line -> line.contains(remark)).count(), run.err());
        }
    }
}
