package dev.quern.front.c;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.compiler.Compiler;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.source.Warning;
import dev.quern.testing.Checkout;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Each paragraph of warnings.txt has, under a warning's kind, kernel bodies that give it once (+)
 * and that do not (-). What comes before an @ stands ahead of the kernel.
 */
class WarningsTest {
    /** One basic warning, one default one, one of -Wall and one of -Wextra. */
    private static final String FOUR =
            "kernel void k(global int *o, int spare) { *o /= 0; *o == 1; int idle; }";

    private static String kernel(String ahead, String body) {
        return """
        #define LID get_local_id(0)
        #define SYNC barrier(CLK_LOCAL_MEM_FENCE)
        %s kernel void k(global int *o, global float *f, int n, uint u) { %s }
        """
                .formatted(ahead, body);
    }

    private static List<Diagnostic> diagnostics(String text, String options) {
        try {
            return new Compiler(Features.ALL).compile(text, options).warnings();
        } catch (BuildException e) {
            return e.diagnostics();
        }
    }

    /** The names of the diagnostics, with a ! after each error's. */
    private static String names(String text, String options) {
        return diagnostics(text, options).stream()
                .map(found -> found.name() + (found.isError() ? "!" : ""))
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"UNKNOWN_OPTION", "MISSING_FEATURE"})
    void firesOnlyWhereItShould(Warning kind) throws IOException {
        String all =
                IncludeResolver.classPath(getClass().getClassLoader(), "dev/quern/front/c")
                        .find("warnings.txt")
                        .text();
        String paragraph =
                Stream.of(all.split("\n\n", -1))
                        .filter(each -> each.startsWith(kind + "\n"))
                        .findFirst()
                        .orElseThrow();
        assertTrue(paragraph.contains("\n+ ") && paragraph.contains("\n- "));
        boolean isDefault = kind.compareTo(Warning.SOMETIMES_UNINITIALIZED) < 0;
        for (String line : paragraph.lines().skip(1).toList()) {
            String code = line.substring(2).replace("\\n", "\n");
            int at = code.indexOf('@');
            String text = kernel(code.substring(0, Math.max(at, 0)), code.substring(at + 1));
            List<Diagnostic> found = diagnostics(text, isDefault ? "" : "-W" + kind.option());
            assertFalse(found.stream().anyMatch(Diagnostic::isError), line + found);
            assertEquals(
                    line.startsWith("+") ? 1 : 0,
                    found.stream().filter(each -> each.kind() == kind).count(),
                    line + found);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    ''                                      | division-by-zero unused-comparison
                    -Wall                                   | division-by-zero unused-comparison unused-variable
                    -Wextra                                 | unused-parameter division-by-zero unused-comparison
                    -w -Wall -Werror=unused                 | ''
                    -Wall -Wno-unused                       | division-by-zero
                    -Wno-unused -Wall                       | division-by-zero unused-comparison unused-variable
                    -Wno-everything -Wunused-variable       | unused-variable
                    -Wno-unused -Weverything                | unused-parameter division-by-zero
                    -Werror                                 | division-by-zero! unused-comparison
                    -Werror -Wno-error                      | division-by-zero unused-comparison
                    -Werror -Wunused-value                  | division-by-zero! unused-comparison!
                    -Wall -Werror                           | division-by-zero! unused-comparison! unused-variable!
                    -Wno-error=unused -Wall -Werror         | division-by-zero! unused-comparison unused-variable
                    -Werror=unused-variable -Wall           | division-by-zero unused-comparison unused-variable!
                    -Werror=unused -Wno-error=unused-value  | division-by-zero unused-comparison unused-variable!
                    -Wno-error=unused-variable -Wno-odd     | division-by-zero unused-comparison
                    -Wodd -Wall -Werror -Wno-all            | unknown-warning-option division-by-zero!
                    """)
    void optionsApplyInOrder(String options, String expected) {
        assertEquals(expected, names(FOUR, options));
    }

    @Test
    void aBuildThatAsksForNoNewWarningStillPasses() {
        String text = "int g(int x) { if (x & 1 == 0) return 1; }\nkernel void k(void) {}";
        var compiler = new Compiler(Features.ALL);
        assertEquals(2, compiler.compile(text, "-Werror").warnings().size());
        assertThrows(BuildException.class, () -> compiler.compile(text, "-Werror -Wall"));
    }

    @Test
    void pragmasHoldFromWhereTheyStand() {
        String text =
                """
                #define QUIETLY(x) _Pragma("clang diagnostic push") \\
                    _Pragma("clang diagnostic ignored \\"-Wunused\\"") x _Pragma("clang diagnostic pop")
                kernel void k(global int *o) {
                    *o + 1;
                #pragma clang diagnostic push
                #pragma clang diagnostic ignored "-Wunused-value"
                #pragma clang diagnostic ignored "-Wdivergent-barrier"
                #pragma clang diagnostic ignored "-W#warnings"
                #pragma GCC diagnostic error "-Wunused-variable"
                #pragma clang diagnostic warning "-Wdivision-by-zero"
                #pragma clang diagnostic ignored "-Wnot-one-of-ours"
                #warning hidden
                    *o + 2; int idle; *o /= 0;
                    if (get_local_id(0)) barrier(0);
                #pragma clang diagnostic pop
                    QUIETLY(*o + 3;)
                    *o == 4; int spare;
                }
                """;
        assertEquals(
                "unused-value unused-variable! division-by-zero unused-comparison",
                names(text, "-Werror"));
    }

    @Test
    void warningsComeOnceAndInTheOrderOfTheText() {
        Source header = Source.of("h.h", "\n\n\nint g(void) { int a; return a; }\n#warning late\n");
        List<Source> sources =
                List.of(
                        Source.of("a.cl", "void e(int n) { n + 1; }\n#include \"h.h\"\n"),
                        Source.of(
                                "b.cl",
                                "#define TWICE(x) (x) + (x)\nint h(int n) { return TWICE(n / 0); }"));
        List<Diagnostic> found =
                new Compiler(Features.ALL)
                        .compile(sources, BuildOptions.NONE, name -> header)
                        .warnings();
        assertEquals(
                List.of("a.cl:1:19", "h.h:4:29", "h.h:5:2", "b.cl:2:31"),
                found.stream().map(each -> String.valueOf(each.span())).toList());
    }

    @Test
    void aDivergentBarrierNamesItsConditionAndItsCallers() {
        String text =
                """
                void g(global int *o, int x) {
                    if (x > 9) *o = 1;
                    if (x) return;
                    if (x < 0) *o = 2;
                    barrier(0);
                }
                kernel void k(global int *o) { g(o, get_local_id(0)); }
                """;
        Diagnostic warning = diagnostics(text, "").getFirst();
        assertEquals(5, warning.line());
        assertEquals(List.of(3, 7, 0), warning.notes().stream().map(Diagnostic::line).toList());
    }

    @Test
    void remarksOnDoublesOfferTheRemedy() {
        String text = "kernel void k(global float *f) { *f *= 0.5; }";
        String remark = diagnostics(text, "--remarks").getFirst().render();
        assertTrue(remark.contains("1:40: remark: ") && remark.contains("write 0.5f"), remark);
        assertEquals(List.of(), diagnostics(text, "-Wall -Wextra"));
        assertEquals(List.of(), diagnostics(text, "--remarks -cl-single-precision-constant"));
    }

    @Test
    void theManualListsEveryName() throws IOException {
        String manual = Files.readString(Checkout.ROOT.resolve("docs/warnings.md"));
        for (Warning kind : Warning.values())
            assertTrue(manual.contains("`" + kind.option() + "`"), kind.option());
    }
}
