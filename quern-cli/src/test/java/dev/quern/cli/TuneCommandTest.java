package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;

import dev.quern.testing.Checkout;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

class TuneCommandTest {
    private static final String ADD = "kernel void k(global int *x) { x[get_global_id(0)] += 1; }";

    @TempDir Path folder;

    private Invocation tune(String source, String words) throws IOException {
        var line =
                new ArrayList<Object>(
                        List.of("tune", Files.writeString(folder.resolve("k.cl"), source)));
        line.addAll(List.of(words.split(" ", -1)));
        line.addAll(List.of("--repeat", 3));
        return Invocation.quern(line.toArray());
    }

    private JsonObject json(String source, String words) throws Exception {
        return JsonParser.object().from(tune(source, words + " --json").output());
    }

    /** Why each combination was dropped, or "ran". */
    private static Map<String, String> outcomes(JsonObject report) {
        var outcomes = new HashMap<String, String>();
        for (Object item : report.getArray("trials")) {
            var trial = (JsonObject) item;
            outcomes.put(trial.getString("label"), trial.getString("dropped", "ran"));
        }
        return outcomes;
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "vulkan", "debug"})
    void eachKindOfFailureIsDroppedWithItsReason(String name) throws Exception {
        String device = name.equals("vulkan") ? Lavapipe.device() : name;
        String source =
                """
                #if MODE == 1
                #error no such mode
                #endif
                kernel void k(global int *x, global int *step) {
                    if (MODE == 3) step[0] = 7;
                    x[get_global_id(0) + (MODE == 3)] += step[0] + (MODE == 2);
                }
                """;
        JsonObject report =
                json(
                        source,
                        "x=[1,2] step=[1] -DMODE=0..5 --global 2 --local 1+MODE/5*1000000 --print x --device "
                                + device);
        assertEquals(
                Map.of(
                        "MODE=0", "ran", "MODE=1", "build", "MODE=2", "differs", "MODE=3", "fault",
                        "MODE=4", "ran", "MODE=5", "launch"),
                outcomes(report));
        assertEquals(
                List.of(2, 3),
                report.getObject("values").getArray("x"),
                "each launch starts afresh");
    }

    @Test
    void aHangIsDroppedAndTheFastestWins() throws Exception {
        String source =
                """
                kernel void k(global volatile int *x) {
                    for (long i = 0; i < SPIN && x[1] == 0; i++) x[0] = 1;
                }
                """;
        JsonObject report =
                json(
                        source,
                        "x=zeros:2 -DSPIN=20000000,0x7fffffffffffffff,1 --global 1 --timeout 2 --seconds 600");
        assertEquals("timeout", outcomes(report).get("SPIN=0x7fffffffffffffff"));
        assertEquals("-DSPIN=1 --global 1", report.getObject("best").getString("options"));
    }

    @Test
    void thePrintedOptionsRepeatTheProduct() throws IOException {
        Path file = Checkout.ROOT.resolve("examples/matmul.cl");
        String arguments = "n=5 a=random:5x5 b=random:5x5 c=zeros:5x5 --print c --device debug ";
        List<String> lines =
                tune(
                                Files.readString(file),
                                arguments
                                        + "-DTILE=2,4 -DWORK=1,2 --global up(n,TILE),up(n,TILE)/WORK")
                        .output()
                        .lines()
                        .toList();
        assertEquals("Tried 4 of 4 combinations, and dropped 0.", lines.get(1));
        var run = new ArrayList<Object>(List.of("run", file));
        run.addAll(List.of((arguments + lines.getLast().strip()).split(" ", -1)));
        assertEquals(lines.getFirst(), Invocation.quern(run.toArray()).output());
    }

    @Test
    void localSizesGiveTheRangeAndLocalMemory() throws Exception {
        String source =
                """
                kernel void k(global int *x, local int *t, int n) {
                    t[get_local_id(0)] = 3;
                    if (get_global_id(0) < n) x[get_global_id(0)] = t[get_local_id(0)];
                }
                """;
        JsonObject report =
                json(
                        source,
                        "x=zeros:10 t=local:local0 n=10 --local 4,8 --global up(n,local0) --device debug");
        assertEquals(
                List.of("t=local:4 --global 12 --local 4", "t=local:8 --global 16 --local 8"),
                report.getArray("trials").stream()
                        .map(trial -> ((JsonObject) trial).getString("options"))
                        .toList());
        assertEquals(
                Map.of("local=2", "ran", "local=4", "ran"),
                outcomes(json(ADD, "x=zeros:8 --local 2,4 --device debug")));
    }

    @Test
    void theToleranceAndTheArgumentsComparedCanBeSet() throws Exception {
        String source = "kernel void k(global float *x) { x[0] = 1 + E; }";
        String words = "x=zeros:1 -DE=0,1e-6f,1e-2f --device debug";
        assertEquals(
                Map.of("E=0", "ran", "E=1e-6f", "ran", "E=1e-2f", "differs"),
                outcomes(json(source, words)));
        assertEquals("differs", outcomes(json(source, words + " --tolerance 0")).get("E=1e-6f"));
        assertEquals("ran", outcomes(json(source, words + " --tolerance 0.1")).get("E=1e-2f"));
        tune(source, words + " --ignore x")
                .assertFails(Exit.SUCCESS, "a wrong result could not show");
    }

    @Test
    void imagesAndPipesStartAfreshAndAreCompared() throws Exception {
        String source =
                """
                kernel void k(read_only pipe int in, read_write image2d_t out) {
                    int packet = 0;
                    read_pipe(in, &packet);
                    write_imagef(out, (int2)0, read_imagef(out, (int2)0) + packet + V / 2);
                }
                """;
        assertEquals(
                Map.of("V=0", "ran", "V=1", "ran", "V=2", "differs"),
                outcomes(
                        json(source, "in=[5,6] out=zeros:1x1 -DV=0..2 --global 1 --device debug")));
    }

    @Test
    void whatTimeLeavesOutIsNamed() throws IOException {
        String out = tune(ADD, "x=zeros:4 -DA=1,2,3 --seconds 0.000001 --device debug").output();
        assertTrue(out.contains("Not tried: 2, for lack of time"), out);
        assertTrue(out.contains("No trial had A=2, A=3."), out);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    x=zeros:4                        | 2 | nothing to tune
                    -DA=1,2                          | 2 | needs NAME=VALUE
                    x=zeros:4 -DTILE=1,2 --global TILF | 2 | did you mean 'TILE'
                    x=zeros:4 -DA=1,2 --global (A    | 2 | ')' is missing
                    x=zeros:4 -DA=4..1               | 2 | must count up
                    x=zeros:4 -DA=1,2 --ignore y     | 2 | no parameter is named 'y'
                    x=zeros:4 -DA=1,2 --global 5     | 1 | No combination ran
                    x=zeros:4 -DA=0,1 --global 4/A   | 0 | the first that ran stands in
                    """)
    void mistakesAreExplained(String words, int status, String message) throws IOException {
        tune(ADD, words + " --device debug").assertFails(status, message);
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aSignalPrintsTheBestSoFar() throws Exception {
        Process tuner =
                new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                System.getProperty("java.class.path"),
                                Main.class.getName(),
                                "tune",
                                Files.writeString(folder.resolve("k.cl"), ADD).toString(),
                                "x=zeros:4",
                                "-DA=1..1000",
                                "-DB=1..1000",
                                "--device=debug")
                        .redirectErrorStream(true)
                        .start();
        try (var output = tuner.inputReader()) {
            assertTrue(output.lines().anyMatch(line -> line.startsWith("[2/")));
            // A child of a build may ignore SIGINT, and SIGTERM takes the same path.
            tuner.toHandle().destroy();
            String rest = output.lines().collect(Collectors.joining("\n"));
            assertTrue(
                    rest.matches("(?s).*on interruption.*The best so far.*\n  -DA=\\d+ -DB=\\d+"),
                    rest);
        } finally {
            tuner.destroyForcibly();
        }
    }
}
