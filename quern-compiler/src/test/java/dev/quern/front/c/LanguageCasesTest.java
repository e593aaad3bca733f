package dev.quern.front.c;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.compiler.Compiler;
import dev.quern.ir.verify.Verifier;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.IncludeResolver;
import dev.quern.testing.Corpus;
import dev.quern.testing.Tool;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Small programs give exactly the diagnostics written beside their lines, and clang agrees about
 * which are valid.
 *
 * <p>Each paragraph of a resource is a program under its title. It may have the lines {@code //
 * options: ...} and {@code // unlike clang}.
 */
class LanguageCasesTest {
    private static final Pattern EXPECTATION = Pattern.compile("// ((error|warning): .*)");

    record Case(String text) {
        String options() {
            Matcher line = Pattern.compile("// options: (.*)").matcher(text);
            return line.find() ? line.group(1) : "";
        }

        List<String> expected() {
            var expected = new ArrayList<String>();
            List<String> lines = text.lines().toList();
            for (int i = 0; i < lines.size(); i++) {
                Matcher comment = EXPECTATION.matcher(lines.get(i));
                if (comment.find()) expected.add((i + 1) + ": " + comment.group(1));
            }
            return expected.stream().sorted().toList();
        }

        @Override
        public String toString() {
            return text.lines().findFirst().orElseThrow();
        }
    }

    static List<Case> cases() throws IOException {
        var resources =
                IncludeResolver.classPath(
                        LanguageCasesTest.class.getClassLoader(), "dev/quern/front/c");
        var cases = new ArrayList<Case>();
        for (String file :
                List.of(
                        "declarations.cl",
                        "expressions.cl",
                        "statements.cl",
                        "blocks.cl",
                        "clang-builtins.cl")) {
            for (String text : resources.find(file).text().split("\n\n", -1))
                cases.add(new Case(text));
        }
        return cases;
    }

    static List<Case> sample() throws IOException {
        return Corpus.sample(cases(), 40);
    }

    @ParameterizedTest
    @MethodSource("cases")
    void givesItsDiagnostics(Case program) {
        for (int bits : List.of(32, 64)) {
            List<Diagnostic> found = diagnostics(program, Features.ALL.withPointerBits(bits));
            assertEquals(
                    program.expected(),
                    found.stream().map(LanguageCasesTest::describe).sorted().toList(),
                    program.text());
        }
    }

    @ParameterizedTest
    @MethodSource("sample")
    void clangAgrees(Case program) {
        boolean valid = !program.text().contains("// error:");
        boolean accepted =
                Stream.of("CL1.2", "CL2.0").anyMatch(version -> clangAccepts(program, version));
        assertEquals(valid != program.text().contains("// unlike clang"), accepted, program.text());
    }

    private static boolean clangAccepts(Case program, String defaultVersion) {
        List<String> options =
                BuildOptions.split(
                        "-target spir64 -fsyntax-only -x cl -cl-std="
                                + defaultVersion
                                + " "
                                + program.options());
        return Tool.of("clang-19", options, "-").input(program.text()).run().status() == 0;
    }

    private static List<Diagnostic> diagnostics(Case program, Features features) {
        try {
            Compiler.Result result =
                    new Compiler(features).compile(program.text(), program.options());
            Verifier.require(result.module());
            return result.warnings();
        } catch (BuildException e) {
            return e.diagnostics();
        }
    }

    private static String describe(Diagnostic diagnostic) {
        var text =
                new StringBuilder(
                        diagnostic.line()
                                + ": "
                                + diagnostic.severity().label()
                                + ": "
                                + diagnostic.message());
        for (Diagnostic note : diagnostic.notes()) {
            if (note.severity() == Diagnostic.Severity.HELP)
                text.append(" [" + note.message() + "]");
        }
        return text.toString();
    }
}
