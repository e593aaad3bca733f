package dev.quern.front.c;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.compiler.Compiler;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Limits;
import dev.quern.source.Source;
import dev.quern.testing.Tool;
import dev.quern.transform.call.InlineCalls;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Each limit of the front end takes a program that reaches it, and refuses one that is past it. */
class LimitsTest {
    private static String kernel(String body) {
        return "kernel void k(global int *p, int x) { " + body + " }";
    }

    private static String numbered(int count, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining());
    }

    private static List<Diagnostic> compile(String text, IncludeResolver headers) {
        return new Compiler(Features.ALL)
                .compile(List.of(Source.of("main.cl", text)), BuildOptions.NONE, headers)
                .warnings();
    }

    private static void assertRefused(int limit, String text, IncludeResolver headers) {
        String log = assertThrows(BuildException.class, () -> compile(text, headers)).getMessage();
        assertTrue(log.contains(" than " + limit + " "), log);
    }

    private static void assertLimit(
            int limit, IntFunction<String> program, IncludeResolver headers) {
        assertEquals(List.of(), compile(program.apply(limit), headers));
        assertRefused(limit, program.apply(limit + 1), headers);
    }

    private static void assertLimit(int limit, IntFunction<String> program) {
        assertLimit(limit, program, IncludeResolver.none());
    }

    @Test
    void characters() {
        var header = IncludeResolver.of(Map.of("mib.h", "/*" + "x".repeat((1 << 20) - 4) + "*/"));
        assertEquals(
                List.of(),
                compile("#include <mib.h>\n".repeat((Limits.CHARACTERS >> 20) - 1), header));
        assertRefused(
                Limits.CHARACTERS, "#include <mib.h>\n".repeat(Limits.CHARACTERS >> 20), header);
    }

    @Test
    void aHugeFileIsNotReadToItsEnd(@TempDir Path folder) throws IOException {
        Path path = folder.resolve("huge.cl");
        try (var file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(Limits.CHARACTERS + 1L);
        }
        String log = assertThrows(BuildException.class, () -> Source.read(path)).getMessage();
        assertTrue(log.contains("longer than " + Limits.CHARACTERS), log);
    }

    @Test
    void tokens(@TempDir Path folder) throws IOException {
        String text =
                "#define A0 "
                        + "x ".repeat(1000)
                        + "\n"
                        + numbered(60, i -> "#define A" + (i + 1) + " A" + i + " A" + i + "\n")
                        + "A60";
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        Tool.Result result =
                Tool.of(
                                java,
                                "-Xmx1g",
                                "-XX:+UseSerialGC",
                                "-cp",
                                System.getProperty("java.class.path"),
                                Build.class.getName(),
                                Files.writeString(folder.resolve("macros.cl"), text))
                        .run();
        assertTrue(result.err().contains("more than " + Limits.TOKENS + " tokens"), result.err());
    }

    /** Compiles a file in a JVM of its own, whose heap the test can choose. */
    static final class Build {
        private Build() {}

        public static void main(String[] args) throws IOException {
            new Compiler(Features.ALL).compile(Files.readString(Path.of(args[0])), "");
        }
    }

    @Test
    void macrosThatGrowWithoutGivingTokens() {
        assertRefused(
                Limits.TOKENS,
                "#define P(x) x##x\n#define Q(x) P(x)\n" + "Q(".repeat(60) + "a" + ")".repeat(60),
                IncludeResolver.none());
        assertRefused(
                Limits.TOKENS,
                "#define A0\n"
                        + numbered(60, i -> "#define A" + (i + 1) + " A" + i + " A" + i + "\n")
                        + "A60",
                IncludeResolver.none());
    }

    @Test
    void includes() {
        IncludeResolver countdown =
                path ->
                        Source.of(
                                path,
                                path.equals("1")
                                        ? ""
                                        : "#include <" + (Integer.parseInt(path) - 1) + ">");
        assertLimit(Limits.INCLUDE_DEPTH, n -> "#include <" + n + ">", countdown);
        assertLimit(Limits.INCLUDES, "#include <1>\n"::repeat, countdown);
    }

    @Test
    void nestedMacroArgumentsThatDouble() {
        assertRefused(
                Limits.TOKENS,
                "#define F(x) x x\n" + "F(".repeat(40) + "1" + ")".repeat(40),
                IncludeResolver.none());
    }

    @Test
    void macros() {
        assertLimit(
                Limits.MACRO_PARAMETERS,
                n -> "#define F(" + numbered(n - 1, i -> "a" + i + ",") + "z)");
        assertLimit(
                Limits.MACRO_NESTING,
                n -> "#define F(x) x\n#define E\n" + "F(".repeat(n) + "E" + ")".repeat(n));
        assertLimit(
                Limits.MACRO_NESTING,
                n -> "#if " + "(".repeat(n - 1) + "1" + ")".repeat(n - 1) + "\n#endif");
    }

    @Test
    void nesting() {
        assertLimit(Limits.NESTING, n -> kernel("{".repeat(n) + "}".repeat(n)));
        assertLimit(
                Limits.NESTING,
                n -> "constant int a = " + "(".repeat(n - 1) + "1" + ")".repeat(n - 1) + ";");
        assertLimit(Limits.NESTING, n -> "typedef int " + "*".repeat(n) + "T;");
        assertLimit(
                Limits.NESTING,
                n ->
                        "typedef int T0;"
                                + numbered(n, i -> "typedef T" + i + " T" + (i + 1) + "[1];"));
    }

    @Test
    void operators() {
        assertLimit(Limits.OPERATORS, n -> kernel("*p = x" + " + x".repeat(n - 1) + ";"));
    }

    @Test
    void initialisers() {
        assertLimit(Limits.INITIAL_BYTES, n -> "constant char a[] = {[" + (n - 1) + "] = 1};");
        assertLimit(Limits.REPEATED_VALUES, n -> "constant char a[] = {[0 ... " + n + "] = 1};");
    }

    @Test
    void anObjectIsUnderTwoGibibytes() {
        assertEquals(List.of(), compile("typedef int T[500000000];", IncludeResolver.none()));
        String log =
                assertThrows(
                                BuildException.class,
                                () -> compile("typedef int T[1 << 29];", IncludeResolver.none()))
                        .getMessage();
        assertTrue(log.contains("under 2 GiB"), log);
    }

    @Test
    void chainsAndListsAreNotNests() {
        String chain = numbered(20_000, i -> "if (x == " + i + ") *p = 1; else ") + ";";
        String cases = "switch (x) {" + numbered(20_000, i -> "case " + i + ": ") + "break; }";
        String table = "int t[] = {" + "1 + 2,".repeat(2 * Limits.OPERATORS) + "};";
        assertEquals(List.of(), compile(kernel(chain + cases + table), IncludeResolver.none()));
    }

    @Test
    void forcedInlining() {
        String text =
                "void f0(void) { barrier(0); }"
                        + numbered(
                                8,
                                i ->
                                        "void f"
                                                + (i + 1)
                                                + "(void) {"
                                                + ("f" + i + "();").repeat(2000)
                                                + "}")
                        + kernel("f8();");
        var module = new Compiler(Features.ALL).compile(text, "").module();
        String log =
                assertThrows(BuildException.class, () -> new InlineCalls().run(module))
                        .getMessage();
        assertTrue(log.contains("limit of " + InlineCalls.MAX_FUNCTION_SIZE), log);
    }

    @Test
    void warningsAreCutShort() {
        assertEquals(
                Diagnostics.MAX_WARNINGS + 1,
                compile("#warning again\n".repeat(1000), IncludeResolver.none()).size());
    }
}
