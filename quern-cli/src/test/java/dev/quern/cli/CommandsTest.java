package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;

import dev.quern.testing.Checkout;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** The command as a whole, and {@code check}, {@code opt}, {@code verify} and {@code devices}. */
class CommandsTest {
    private static final Path SAXPY = Checkout.ROOT.resolve("examples/saxpy.cl");

    @TempDir Path folder;

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    @ParameterizedTest
    @MethodSource("dev.quern.cli.Commands#names")
    void everyCommandHasHelp(String command) {
        assertTrue(quern("--help").output().contains("\n  " + command + " "));
        String help = quern(command, "--help").output();
        assertTrue(help.startsWith("Usage: quern " + command), help);
        help.lines().forEach(line -> assertTrue(line.length() <= 80, line));
    }

    @Test
    void wrongUsageSaysWhatIsRight() {
        quern().assertFails(Exit.USAGE, "Usage: quern");
        quern("chekc").assertFails(Exit.USAGE, "did you mean 'check'?");
        quern("check").assertFails(Exit.USAGE, "missing FILE");
        quern("test", "--job=2")
                .assertFails(Exit.USAGE, "did you mean '--jobs'?", "quern test --help");
        quern("test", SAXPY, "-j0").assertFails(Exit.USAGE, "--jobs must be", "'0'");
        quern("opt", SAXPY, "-o").assertFails(Exit.USAGE, "-o needs FILE");
        quern("opt", SAXPY, "-output", "x").assertFails(Exit.USAGE, "did you mean '--output'?");
        quern("devices", "--json=no").assertFails(Exit.USAGE, "--json takes no value");
        quern("devices", "cpu").assertFails(Exit.USAGE, "unexpected 'cpu'");
        quern("run", SAXPY, "--device=cpu", "--device=debug")
                .assertFails(Exit.USAGE, "more than once");
        quern("check", "--", "--help").assertFails(Exit.FAULT, "--help: no such file");
        quern("run").assertFails(Exit.USAGE, "no source file");
        quern("run", SAXPY, "--device", "debgu").assertFails(Exit.USAGE, "did you mean 'debug'?");
        quern("opt", SAXPY, "--passes", "simplfy")
                .assertFails(Exit.USAGE, "did you mean 'simplify'?");
    }

    @Test
    void bashCompletesCommandsOptionsAndValues() {
        String script =
                quern("completion", "bash").output()
                        + """

                        ask() { COMP_WORDS=(quern "$@"); COMP_CWORD=$#; _quern; echo "${COMPREPLY[*]}"; }
                        ask ru; ask run --re; ask test --device de; ask run --device = c; ask run x =
                        """;
        assertEquals("run\n--repeat\ndebug\ncpu\n\n", Tool.of("bash").input(script).run().output());
    }

    @Test
    void everyTrainingCommandWorks() throws IOException {
        var log = new StringWriter();
        assertEquals(
                Set.of(Exit.SUCCESS),
                Set.copyOf(Training.run(new PrintWriter(log))),
                log.toString());
    }

    @Test
    void checkPointsAtAnError() throws IOException {
        Path file = write("bad.cl", "kernel void k(global int *out) {\n    *out = missing;\n}\n");
        quern("check", file)
                .assertFails(Exit.FAULT, file + ":2:12: error: ", "*out = missing;", "^");
        quern("check", folder.resolve("none.cl")).assertFails(Exit.FAULT, "none.cl: no such file");
    }

    @Test
    void warningsFailOnlyWhenAskedTo() throws IOException {
        Path file = write("warns.cl", "#warning careful\nkernel void k() {}\n");
        Invocation plain = quern("check", file);
        assertEquals("", plain.output());
        assertTrue(plain.err().contains("warning: "), plain.err());
        assertEquals(new Invocation(0, "", ""), quern("check", "-w", file));
        quern("check", file, "-Werror").assertFails(Exit.FAULT, "careful");
    }

    @Test
    void optRunsTheNamedPassesAndDumpsThem() throws IOException {
        Path file =
                write("k.cl", "kernel void k(global int *p, int x) { int a[1] = {x}; *p = a[0]; }");
        assertTrue(quern("opt", file, "--passes", "none").output().contains("alloca"));
        Invocation promoted = quern("opt", file, "--passes", "promote-locals,simplify", "--dump");
        assertFalse(promoted.output().contains("alloca"));
        assertTrue(promoted.err().startsWith("; after promote-locals\n"), promoted.err());
    }

    @Test
    void whatOptWritesCanBeVerifiedAndRun() {
        Path ir = folder.resolve("saxpy.ll");
        assertEquals("", quern("opt", SAXPY, "-o", ir).output());
        assertEquals(new Invocation(0, "", ""), quern("verify", ir));
        Invocation run =
                quern("run", ir, "--device=debug", "a=2", "x=[1,2]", "y=[3,4]", "--print=y");
        assertEquals("y = [5.0, 8.0]", run.output());
        quern("check", ir, SAXPY).assertFails(Exit.USAGE, "cannot be joined");
    }

    @Test
    void aFailedOptLeavesItsOutputAlone() throws IOException {
        Path old = write("out.ll", "as it was");
        quern("opt", write("bad.cl", "kernel void"), "-o", old).assertFails(Exit.FAULT, "error: ");
        assertEquals("as it was", Files.readString(old));
    }

    @Test
    void verifyRejectsAUseBeforeItsDefinition() throws IOException {
        String text =
                """
                define i32 @f(i32 %x) {
                entry:
                  %a = add i32 %b, 1
                  %b = add i32 %x, 1
                  ret i32 %a
                }
                """;
        Path file = write("bad.ll", text);
        quern("verify", file).assertFails(Exit.FAULT, file + ":3:", "error: ");
    }

    @Test
    void devicesListsLimitsAndExtensions() throws Exception {
        JsonArray devices = JsonParser.array().from(quern("devices", "--json").output());
        assertEquals("cpu", devices.getObject(0).getString("name"));
        JsonObject debug = devices.getObject(1);
        assertEquals("debug", debug.getString("name"));
        assertTrue(debug.getBoolean("available"));
        assertTrue(debug.getArray("extensions").contains("cl_khr_fp64"));
        int largestGroup = debug.getObject("limits").getInt("max_work_group_size");
        String text = quern("devices").output().replaceAll(" +", " ");
        assertTrue(text.contains("max work group size " + largestGroup), text);
    }
}
