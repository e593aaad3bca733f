package dev.quern.source;

import java.util.ArrayList;
import java.util.List;

/** Lays a diagnostic out the way C compilers do, so that editors can jump to it. */
final class DiagnosticPrinter {
    private static final int MAX_EXCERPT = 160;
    private static final int CHAIN_ENDS_SHOWN = 3;

    private final StringBuilder out = new StringBuilder();

    private DiagnosticPrinter() {}

    static String print(Diagnostic diagnostic) {
        var printer = new DiagnosticPrinter();
        printer.message(diagnostic);
        if (diagnostic.span() != null) {
            printer.chain(macroNotes(diagnostic.span()));
            printer.chain(includeNotes(diagnostic.span().origin().source()));
        }
        for (Diagnostic note : diagnostic.notes()) printer.message(note);
        return printer.out.toString();
    }

    private void message(Diagnostic diagnostic) {
        out.append(diagnostic).append('\n');
        if (diagnostic.span() != null) excerpt(diagnostic.span().origin());
    }

    private void chain(List<Diagnostic> notes) {
        int skipped = notes.size() - 2 * CHAIN_ENDS_SHOWN;
        for (int i = 0; i < notes.size(); i++) {
            if (skipped > 1 && i == CHAIN_ENDS_SHOWN) {
                out.append("note: ").append(skipped).append(" more levels are not shown\n");
                i += skipped;
            }
            message(notes.get(i));
        }
    }

    /** Outermost macro first, which continues from the place that the message shows. */
    private static List<Diagnostic> macroNotes(Span span) {
        var notes = new ArrayList<Diagnostic>();
        for (Span at = span; at.expansion() != null; at = at.expansion().use()) {
            Span spelling = new Span(at.source(), at.start(), at.end());
            notes.add(note(spelling, "expanded from macro '" + at.expansion().macro() + "'"));
        }
        return notes.reversed();
    }

    private static List<Diagnostic> includeNotes(Source source) {
        var notes = new ArrayList<Diagnostic>();
        for (Span at = source.includedFrom(); at != null; at = at.source().includedFrom()) {
            notes.add(note(at, "included from here"));
        }
        return notes;
    }

    private static Diagnostic note(Span span, String text) {
        return new Diagnostic(Diagnostic.Severity.NOTE, span, text, List.of());
    }

    private void excerpt(Span span) {
        // A text that is not at hand, such as a binary's, has only its line numbers.
        if (span.source().text().isBlank()) return;
        String line = span.source().lineText(span.start());
        int caret = span.source().column(span.start()) - 1;
        if (line.length() > MAX_EXCERPT) {
            int from = Math.max(0, caret - MAX_EXCERPT / 2);
            line = line.substring(from, Math.min(line.length(), from + MAX_EXCERPT));
            caret -= from;
        }
        out.append(line).append('\n');
        // Copying the tabs keeps the caret in place at any tab width.
        for (int i = 0; i < caret; i++) out.append(line.charAt(i) == '\t' ? '\t' : ' ');
        int width = Math.min(span.end() - span.start(), line.length() - caret);
        out.append('^').repeat('~', Math.max(0, width - 1)).append('\n');
    }
}
