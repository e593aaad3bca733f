package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;

import dev.quern.cli.exec.ProfileTable;
import dev.quern.driver.record.Tally;
import dev.quern.testing.Checkout;
import dev.quern.testing.OpenClDriver;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The profile, the trace and the captures of {@code quern exec}. */
@EnabledOnOs(OS.LINUX)
class ExecRecordsTest {
    private static final Path QUERN = Checkout.ROOT.resolve("quern");

    @TempDir static Path folder;
    private static Path program;
    private static Path captures;
    private static Tool.Result capturing;

    /** Captures many kernels in one run, and then takes away all that they came from. */
    @BeforeAll
    static void capture() throws IOException {
        Path resources = Path.of("src/test/resources/dev/quern");
        program =
                OpenClDriver.compile(
                        Checkout.ROOT
                                .resolve("quern-cli")
                                .resolve(resources)
                                .resolve("cli/recorded.c"),
                        folder.resolve("a \"program\""),
                        "-std=gnu11",
                        "-I"
                                + Checkout.ROOT
                                        .resolve("quern-driver")
                                        .resolve(resources)
                                        .resolve("driver/guest"));
        Path work = folder.resolve("work");
        Files.createDirectories(work.resolve("headers/deep"));
        Files.writeString(work.resolve("near.h"), "#include \"" + work.resolve("whole.h") + "\"\n");
        Files.writeString(work.resolve("whole.h"), "#define NEAR 10\n");
        Files.writeString(work.resolve("headers/deep/far.h"), "#include \"../last.h\"\n");
        Files.writeString(work.resolve("headers/last.h"), "#define FAR 200\n");
        var line = new ArrayList<String>();
        for (String name :
                "values shared tick:3 tick:5 images binary linked variables variables:2 piped chased vaules"
                        .split(" ", -1))
            line.addAll(List.of("--capture", name + "=it's a=b/" + name));
        capturing = exec(line, program, "every_kind").in(work).run();
        captures = Files.move(work.resolve("it's a=b"), folder.resolve("moved here"));
        Files.move(work, folder.resolve("gone"));
    }

    @ParameterizedTest
    @CsvSource({
        "values, source.cl, out triples odd",
        "shared, source.cl, a b c d",
        "tick:3, source.cl, a",
        "images, source.cl, out",
        "binary, source.cl, a",
        "linked, program.bc, a",
        "variables, source.cl, a",
        "variables:2, program.bc, a"
    })
    void aCaptureGivesWhatTheProgramGot(String name, String file, String outputs)
            throws IOException {
        Path capture = captures.resolve(name);
        assertTrue(Files.exists(capture), capturing.err());
        assertTrue(
                Files.readString(capture.resolve("command.txt")).startsWith("quern run " + file));
        repeat(capture, outputs.split(" ", -1));
    }

    /** Runs a capture's script, and compares these outputs with the program's. */
    static void repeat(Path capture, String... outputs) throws IOException {
        Tool.Result result = Tool.of(capture.resolve("run.sh")).run();
        assertEquals(0, result.status(), result.err());
        assertTrue(result.err().contains(outputs[0] + ".out.npy is byte for byte"), result.err());
        for (String output : outputs)
            assertArrayEquals(
                    Files.readAllBytes(capture.resolve(output + ".expected.npy")),
                    Files.readAllBytes(capture.resolve(output + ".out.npy")),
                    output);
    }

    @Test
    void theInputsAreThoseOfTheChosenLaunchAndOptionsReplaceTheCommands() {
        Tool.Result result =
                Tool.of(
                                captures.resolve("tick:3/run.sh"),
                                "--global",
                                "1",
                                "--device=debug",
                                "--print",
                                "a")
                        .environment(Map.of("QUERN", QUERN.toString()))
                        .run();
        assertEquals(
                "a = "
                        + List.of(0x03020100 + 3, 0x07060504 + 2, 0x0b0a0908 + 2, 0x0f0e0d0c + 2)
                        + "\n",
                result.output());
        assertTrue(result.err().contains("a.out.npy differs from"), result.err());
    }

    @Test
    void argumentsAndMacrosReplaceTheCommands() {
        String line =
                Tool.of(
                                captures.resolve("values/run.sh"),
                                "tune",
                                "-D",
                                "TEXT=1,2",
                                "out=zeros:16",
                                "--save",
                                "odd=x.npy",
                                "--print",
                                "triples")
                        .environment(Map.of("QUERN", "echo"))
                        .run()
                        .output();
        assertTrue(line.startsWith("tune source.cl "), line);
        assertFalse(line.contains("-DTEXT") || line.contains("out=out.npy"), line);
        for (String kept : List.of(" odd=part:", " triples=triples.npy", " out=out.out.npy"))
            assertTrue(line.contains(kept), line);
    }

    @ParameterizedTest
    @ValueSource(strings = {"profile --repeat 2", "tune --local 1,2 --repeat 2"})
    void aCaptureCanBeProfiledAndTuned(String words) {
        Object script = captures.resolve("binary/run.sh");
        String out =
                Tool.of(Stream.concat(Stream.of(script), Stream.of(words.split(" ", -1))).toArray())
                        .run()
                        .output();
        assertTrue(out.contains(words.startsWith("tune") ? "--local" : "kernel void binary"), out);
    }

    @ParameterizedTest
    @CsvSource({
        "piped, argument 'p' is a pipe",
        "chased, pointers in shared virtual memory",
        "tick:5, it ran only 4 times",
        "vaules, did you mean 'values'?"
    })
    void whatCannotBeCapturedIsNamed(String name, String message) {
        assertEquals(Exit.FAULT, capturing.status());
        assertTrue(capturing.err().contains(message), capturing.err());
        assertFalse(Files.exists(captures.resolve(name)));
    }

    @ParameterizedTest
    @CsvSource({
        "k=., is not empty",
        "k=gone/near.h/x, no writable folder",
        "k:0=x, KERNEL:N=FOLDER",
        "k, KERNEL=FOLDER"
    })
    void aWrongRequestStopsTheProgramFromStarting(String request, String message) {
        Tool.Result result = exec("--capture", request, "echo", "started").in(folder).run();
        assertEquals(Exit.USAGE, result.status());
        assertEquals("", result.out());
        assertTrue(result.err().contains(message), result.err());
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "debug"})
    void processesThatAreKilledLeaveAWholeProfileAndTrace(String device)
            throws IOException, JsonParserException {
        Path trace = folder.resolve(device + " trace.json");
        String script = "\"$0\" crash & \"$0\" crash; wait; exit 7";
        Tool.Result result =
                exec("--device", device, "--profile", "--trace", trace, "sh", "-c", script, program)
                        .run();
        assertEquals(7, result.status(), result.err());
        String times = " +[\\d.]+ +[\\d.]+";
        for (String row :
                List.of(
                        "tick +2008" + times + " +[\\d.]+",
                        "from source: tick +2" + times,
                        "read +2" + times + " +8",
                        "write +2" + times + " +32"))
            assertTrue(
                    Pattern.compile("(?m)^  " + row + "$").matcher(result.err()).find(),
                    result.err());

        var counts = new HashMap<String, Integer>();
        var ends = new HashMap<String, BigDecimal>();
        for (Object each :
                JsonParser.object().from(Files.readString(trace)).getArray("traceEvents")) {
            var event = (JsonObject) each;
            boolean isSlice = event.getString("ph").equals("X");
            counts.merge(
                    (isSlice ? event : event.getObject("args")).getString("name"), 1, Integer::sum);
            if (!isSlice) continue;
            var start = BigDecimal.valueOf(event.getDouble("ts"));
            BigDecimal earlier =
                    ends.put(
                            event.get("pid") + " " + event.get("tid"),
                            start.add(BigDecimal.valueOf(event.getDouble("dur"))));
            assertTrue(
                    earlier == null || earlier.compareTo(start) <= 0, "slices overlap on a track");
        }
        assertEquals(2008, counts.get("tick"));
        for (String name :
                List.of("a \"program\"", "queue 1 on " + device, "read", "from source: tick"))
            assertEquals(2, counts.get(name), name);
        assertTrue(counts.containsKey("compile tick"));
    }

    @Test
    void theShortestOfManyBuildsShareARow() {
        var sums = new HashMap<Tally.Key, Tally.Sum>();
        for (int i = 1; i <= 10; i++)
            sums.put(
                    new Tally.Key(Tally.Section.BUILD, "cpu", "program" + i),
                    new Tally.Sum(1, i * 1_000_000L, 0, 0));
        var text = new StringWriter();
        ProfileTable.print(sums, new PrintWriter(text));
        assertEquals(
                List.of(
                        "program3 1 3.000 3.0000",
                        "others 2 3.000 1.5000",
                        "in all 10 55.000 5.5000"),
                text.toString()
                        .lines()
                        .skip(10)
                        .map(row -> row.strip().replaceAll(" +", " "))
                        .toList());
    }

    @Test
    void aProgramWithNoOpenClLeavesAnEmptyTrace() throws IOException {
        exec("--trace=empty.json", "true").in(folder).run().output();
        assertEquals("{\"traceEvents\":[]}\n", Files.readString(folder.resolve("empty.json")));
        assertEquals(Exit.FAULT, exec("--trace", folder, "true").run().status());
    }

    private static Tool exec(Object... words) {
        return Tool.of(Stream.concat(Stream.of(QUERN, "exec"), Stream.of(words)).toArray());
    }
}
