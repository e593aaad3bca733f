package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** {@code quern exec}, which is the launcher's work. With {@code debug} it stays as a parent. */
@EnabledOnOs(OS.LINUX)
class ExecTest {
    private static final Path QUERN = Checkout.ROOT.resolve("quern");

    @TempDir static Path folder;
    private static Path program;

    /** A program that prints its device's type and a sum, which is racy if it has an argument. */
    static Path compileProgram(Path folder) {
        Path source = Checkout.ROOT.resolve("quern-cli/src/test/resources/dev/quern/cli/sum.c");
        return OpenClDriver.compile(source, folder.resolve("sum"));
    }

    @BeforeAll
    static void build() {
        program = compileProgram(folder);
        exec("true").run().output();
    }

    @Test
    void quernIsTheOnlyPlatform() {
        assertEquals(new Tool.Result(0, "cpu 64\n", ""), exec("--", program).run());
        assertEquals(
                new Tool.Result(0, "gpu 64\n", ""),
                exec("--as-gpu", "--device=cpu:threads=1", program).run());
    }

    @Test
    void theDriverStartsFromItsClassCache() throws IOException {
        Path log = folder.resolve("classes.log");
        exec(program)
                .environment(Map.of("QUERN_JAVA_OPTIONS", "-Xlog:class+load:file=" + log))
                .run()
                .output();
        assertTrue(
                Files.readString(log)
                        .contains("dev.quern.driver.api.ClKernel source: shared objects file"));
    }

    @Test
    void aFindingOfDebugFailsAProgramThatSucceeds() {
        assertEquals(new Tool.Result(0, "cpu 64\n", ""), exec("--device", "debug", program).run());
        Tool.Result racy =
                exec("--device", "debug", "sh", "-c", "\"$0\" racy; true", program).run();
        assertEquals(Exit.FAULT, racy.status());
        assertTrue(racy.err().contains("race"), racy.err());
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "debug"})
    void streamsArgumentsAndTheStatusPassThrough(String device) {
        String script = "cat; echo \"$0|$1\" >&2; exit 7";
        assertEquals(
                new Tool.Result(7, "typed", "a b|--strict\n"),
                exec("--device", device, "sh", "-c", script, "a b", "--strict")
                        .input("typed")
                        .run());
        assertEquals(
                new Tool.Result(128 + 11, "", ""),
                exec("--device", device, "sh", "-c", "kill -SEGV $$").in(folder).run());
    }

    @ParameterizedTest
    @CsvSource({"cpu, TERM", "debug, TERM", "debug, USR1"})
    void aSignalToTheLauncherReachesTheProgram(String device, String signal) {
        String inner = "trap 'echo caught; exit 5' $1; kill -s $1 $0; while :; do sleep 0.1; done";
        String outer = "exec \"$0\" exec --device $1 sh -c \"$2\" $$ $3";
        assertEquals(
                new Tool.Result(5, "caught\n", ""),
                Tool.of("sh", "-c", outer, QUERN, device, inner, signal).run());
    }

    @Test
    void theEnvironmentGainsOnlyTheDriversSettings() {
        // The launcher's scripts have variables of these names.
        var mine =
                Map.of(
                        "JAVA_HOME",
                        "/nowhere",
                        "LC_ALL",
                        "C",
                        "root",
                        "a",
                        "build",
                        "b",
                        "target",
                        "c");
        Set<String> before = variables(Tool.of("bash", "-c", "exec env").environment(mine));
        Set<String> after = variables(exec("--strict", "env").environment(mine));
        assertTrue(after.containsAll(before), after::toString);
        after.removeAll(before);
        assertEquals(
                List.of("OCL_ICD_VENDORS", "QUERN_STRICT"),
                after.stream().map(line -> line.split("=", 2)[0]).sorted().toList());
    }

    @ParameterizedTest
    @CsvSource({
        "no-such-program, 127, no such program",
        "/dev/null, 126, not an executable file",
        "--device=cpo true, 2, did you mean 'cpu'",
        "--device cpu:thread=1 true, 2, unknown option 'thread'",
        "--strct -- true, 2, did you mean '--strict'",
        "--strict --, 2, missing COMMAND",
        "--device, 2, needs NAME",
    })
    void mistakesAreNamed(String line, int status, String message) {
        Tool.Result result = exec(List.of(line.split(" ", -1))).run();
        assertEquals(status, result.status());
        assertTrue(result.err().contains(message), result.err());
    }

    private static Set<String> variables(Tool env) {
        return env.run()
                .output()
                .lines()
                .filter(line -> !line.startsWith("_="))
                .collect(Collectors.toSet());
    }

    private static Tool exec(Object... words) {
        var line = new ArrayList<Object>(List.of(QUERN, "exec"));
        line.addAll(List.of(words));
        return Tool.of(line.toArray());
    }
}
