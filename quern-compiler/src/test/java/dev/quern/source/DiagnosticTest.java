package dev.quern.source;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

import java.util.List;

class DiagnosticTest {
    private static Span find(Source source, String text) {
        int start = source.text().indexOf(text);
        return new Span(source, start, start + text.length());
    }

    @Test
    void showsTheUseThenTheMacroAndTheIncludeItCameThrough() {
        Source main = Source.of("k.cl", "#include \"a.h\"\n");
        Source header =
                Source.of("a.h", "#define GET cuont\n\tx = GET + 1;")
                        .includedAt(find(main, "\"a.h\""));
        Span body = find(header, "cuont");
        var use = new Span.Expansion("GET", new Span(header, 23, 26));
        Diagnostic error =
                Diagnostic.error(new Span(header, body.start(), body.end(), use), "unknown name")
                        .suggest("cuont", List.of("other", "count"));
        assertEquals(
                """
                a.h:2:6: error: unknown name
                \tx = GET + 1;
                \t    ^~~
                a.h:1:13: note: expanded from macro 'GET'
                #define GET cuont
                            ^~~~~
                k.cl:1:10: note: included from here
                #include "a.h"
                         ^~~~~
                help: did you mean 'count'?
                """,
                error.render());
    }

    @Test
    void aLongLineIsCutAroundTheCaret() {
        Source source = Source.of("k.cl", "a".repeat(5000) + "X" + "a".repeat(5000));
        List<String> lines = Diagnostic.error(find(source, "X"), "here").render().lines().toList();
        assertEquals(160, lines.get(1).length());
        assertEquals(lines.get(1).indexOf('X'), lines.get(2).indexOf('^'));
    }

    @Test
    void warningsCanBeIgnoredOrMadeErrors() {
        var ignoring = new Diagnostics(WarningSettings.of(true, false, List.of()));
        ignoring.warning(Warning.FORMAT, null, "odd");
        assertTrue(ignoring.all().isEmpty());
        var strict = new Diagnostics(WarningSettings.of(false, true, List.of()));
        strict.warning(Warning.FORMAT, null, "odd");
        assertEquals(
                "error: odd [-Werror,-Wformat]",
                assertThrows(BuildException.class, strict::finish).getMessage());
        var plain = new Diagnostics();
        plain.warning(Warning.FORMAT, null, "odd");
        assertFalse(plain.hasErrors());
    }

    @Test
    void theBuildStopsAtTheErrorLimit() {
        var diagnostics = new Diagnostics();
        for (int i = 1; i < Diagnostics.MAX_ERRORS; i++) diagnostics.error(null, "wrong");
        BuildException stop =
                assertThrows(BuildException.class, () -> diagnostics.error(null, "last"));
        assertTrue(
                stop.getMessage().endsWith("error: last\nerror: too many errors; stopping here"));
    }

    @Test
    void suggestionsAreCloseAndDoNotDependOnOrder() {
        assertEquals("sina", Spelling.closest("sinx", List.of("sinh", "sina", "sinz")));
        assertEquals("X", Spelling.closest("x", List.of("y", "X")));
        assertNull(Spelling.closest("width", List.of("height")));
    }
}
