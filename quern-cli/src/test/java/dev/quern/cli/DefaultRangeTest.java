package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;

import dev.quern.cli.data.Npy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The range that {@code quern run} takes when it is given none. */
class DefaultRangeTest {
    private static final String PRELUDE =
            """
            #define X get_global_id(0)
            #define Y get_global_id(1)
            #define Z get_global_id(2)
            #define W get_global_size(0)
            #define H get_global_size(1)
            #define L get_local_id(0)
            #define G get_group_id(0)
            #define P (int2)(X, Y)
            #define SYNC barrier(CLK_LOCAL_MEM_FENCE)
            #define GROUP(x, y) __attribute__((reqd_work_group_size(x, y, 1)))
            typedef global int *ints;
            typedef struct { int key; float2 at; } Item;
            __attribute__((noinline)) void put(ints p, int at) { p[at] = 1; }
            """;
    private static final String FIR =
            """
            k(constant float *taps, global const float *in, global float *out) {
                out[X] = taps[0] * in[X] + taps[1];
            }
            """;

    @TempDir Path folder;

    private Invocation run(String kernel, String line, String... more) throws IOException {
        Path file = Files.writeString(folder.resolve("k.cl"), PRELUDE + "kernel void " + kernel);
        var words = new ArrayList<Object>(List.of("run", file));
        words.addAll(List.of(line.split(" +", -1)));
        words.addAll(List.of(more));
        return quern(words.toArray());
    }

    private static String rangeOf(Invocation run) throws JsonParserException {
        return JsonParser.object()
                .from(run.output())
                .getArray("global")
                .toString()
                .replace(" ", "");
    }

    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = "ranges-chosen.txt", delimiter = '|')
    void takesTheRangeThatFits(String what, String kernel, String line, String range)
            throws Exception {
        assertEquals("[" + range + "]", rangeOf(run(kernel, line, "--json")), what);
    }

    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = "ranges-refused.txt", delimiter = '|')
    void refusesToGuess(String what, String kernel, String line, String parts) throws IOException {
        Invocation run = run(kernel, line, "--device=debug");
        run.assertFails(Exit.USAGE, "give --global");
        run.assertFails(Exit.USAGE, parts.split("; ", -1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "debug"})
    void aFilterWritesAllOfItsOutput(String device) throws IOException {
        Invocation run =
                run(FIR, "taps=[2,1] in=[1,2,3,4,5,6] out=zeros:6 --print out --device", device);
        assertEquals("out = [3.0, 5.0, 7.0, 9.0, 11.0, 13.0]", run.output());
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "debug"})
    void aBadAccessNamesTheRangeUnlessItWasGiven(String device) throws IOException {
        String line = "taps=[2,1] in=zeros:4 out=zeros:6 --device " + device;
        run(FIR, line).assertFails(Exit.FAULT, "note: the range was 6, which writes all of 'out'");
        assertFalse(run(FIR, line, "--global=6").err().contains("the range was"));
    }

    @Test
    void anArrayKeepsTheShapeThatGaveTheRange() throws Exception {
        Path file = folder.resolve("o.npy");
        String kernel = "k(global float3 *o) { o[Y * W + X] = X; }";
        run(kernel, "o=zeros:5x2 --save", "o=" + file).output();
        assertEquals(List.of(2L, 5L, 3L), Npy.read(file).shape());
        assertEquals("[5,2]", rangeOf(run(kernel, "--json", "o=" + file)));
    }

    @Test
    void motionEstimationCoversItsImages() throws Exception {
        Invocation run =
                quern(
                        (Object[])
                                ("run block_motion_estimate_intel accelerator={0,0,0,0} --json"
                                                + " src_image=zeros:32x16,r,unorm_int8"
                                                + " ref_image=zeros:32x16,r,unorm_int8 residuals=null"
                                                + " prediction_motion_vector_buffer=null"
                                                + " motion_vector_buffer=zeros:2")
                                        .split(" ", -1));
        assertEquals("[32,16]", rangeOf(run));
    }
}
