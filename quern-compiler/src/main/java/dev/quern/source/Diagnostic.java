package dev.quern.source;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One thing the compiler has to say about a program.
 *
 * @param span the text at fault, or null if the message is about the build as a whole
 * @param notes causes and ways out, each a {@code NOTE} or {@code HELP}
 * @param kind which warning this is, even if the options have made it an error; else null
 */
public record Diagnostic(
        Severity severity,
        @Nullable Span span,
        String message,
        List<Diagnostic> notes,
        @Nullable Warning kind) {

    /** How much a diagnostic matters. Only an error fails a build. */
    public enum Severity {
        ERROR,
        WARNING,
        REMARK,
        NOTE,
        HELP;

        /** The word that heads the message. */
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Diagnostic {
        notes = List.copyOf(notes);
    }

    public Diagnostic(
            Severity severity, @Nullable Span span, String message, List<Diagnostic> notes) {
        this(severity, span, message, notes, null);
    }

    public static Diagnostic error(@Nullable Span span, String message) {
        return new Diagnostic(Severity.ERROR, span, message, List.of());
    }

    public static Diagnostic warning(@Nullable Span span, String message) {
        return new Diagnostic(Severity.WARNING, span, message, List.of());
    }

    public static Diagnostic warning(Warning kind, @Nullable Span span, String message) {
        return new Diagnostic(Severity.WARNING, span, message, List.of(), kind);
    }

    public static Diagnostic remark(@Nullable Span span, String message) {
        return new Diagnostic(Severity.REMARK, span, message, List.of());
    }

    /** A copy that also points at a cause. */
    public Diagnostic note(@Nullable Span where, String text) {
        return with(new Diagnostic(Severity.NOTE, where, text, List.of()));
    }

    /** A copy that also states a fact with no place of its own. */
    public Diagnostic note(String text) {
        return note(null, text);
    }

    /** A copy that also offers a way out. */
    public Diagnostic help(String text) {
        return with(new Diagnostic(Severity.HELP, null, text, List.of()));
    }

    /** A copy that offers the candidate closest to a misspelt name, if any is close. */
    public Diagnostic suggest(String misspelt, Iterable<String> candidates) {
        String closest = Spelling.closest(misspelt, candidates);
        return closest == null ? this : help("did you mean '" + closest + "'?");
    }

    private Diagnostic with(Diagnostic note) {
        var all = new ArrayList<>(notes);
        all.add(note);
        return new Diagnostic(severity, span, message, all, kind);
    }

    public boolean isError() {
        return severity == Severity.ERROR;
    }

    /** A warning's name, as in {@code -WNAME}, or the empty string for any other diagnostic. */
    public String name() {
        return kind == null ? "" : kind.option();
    }

    /** The name of the source, or the empty string if there is no span. */
    public String file() {
        return span == null ? "" : span.file();
    }

    /** The line counted from 1, or 0 if there is no span. */
    public int line() {
        return span == null ? 0 : span.line();
    }

    /** The column counted from 1, or 0 if there is no span. */
    public int column() {
        return span == null ? 0 : span.column();
    }

    /** The full text, with source lines, carets and notes. It ends with a line break. */
    public String render() {
        return DiagnosticPrinter.print(this);
    }

    /** The first line of {@link #render}: {@code file:line:column: warning: message [-Wname]}. */
    @Override
    public String toString() {
        String option = kind == null ? "" : (isError() ? " [-Werror,-W" : " [-W") + name() + "]";
        return (span == null ? "" : span + ": ") + severity.label() + ": " + message + option;
    }
}
