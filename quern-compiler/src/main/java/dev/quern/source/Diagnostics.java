package dev.quern.source;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Collects the diagnostics of one build, in the order they were found. */
public final class Diagnostics {
    /** The build stops at this many errors: later ones mostly follow from earlier ones. */
    public static final int MAX_ERRORS = 50;

    /** Any more are left out: a macro used in a table can warn a million times. */
    public static final int MAX_WARNINGS = 200;

    /** What becomes of a warning. */
    public enum Warnings {
        REPORT,
        /** {@code -w} */
        IGNORE,
        /** {@code -Werror} */
        AS_ERRORS
    }

    private final Warnings warnings;
    private final List<Diagnostic> found = new ArrayList<>();
    private int errorCount;
    private int warningCount;

    public Diagnostics() {
        this(Warnings.REPORT);
    }

    public Diagnostics(Warnings warnings) {
        this.warnings = warnings;
    }

    /** Records a diagnostic. Throws {@link BuildException} at the last error allowed. */
    public void add(Diagnostic diagnostic) {
        Diagnostic kept = diagnostic;
        if (diagnostic.severity() == Diagnostic.Severity.WARNING) {
            if (warnings == Warnings.IGNORE) return;
            if (warnings == Warnings.AS_ERRORS) kept = promoted(diagnostic);
        }
        if (kept.severity() == Diagnostic.Severity.WARNING && ++warningCount > MAX_WARNINGS) {
            if (warningCount > MAX_WARNINGS + 1) return;
            kept = Diagnostic.warning(null, "too many warnings; the rest are not shown");
        }
        found.add(kept);
        if (kept.isError() && ++errorCount >= MAX_ERRORS) {
            throw fatal(Diagnostic.error(null, "too many errors; stopping here"));
        }
    }

    private static Diagnostic promoted(Diagnostic warning) {
        return new Diagnostic(
                Diagnostic.Severity.ERROR,
                warning.span(),
                warning.message() + " [-Werror]",
                warning.notes());
    }

    public void error(@Nullable Span span, String message) {
        add(Diagnostic.error(span, message));
    }

    public void warning(@Nullable Span span, String message) {
        add(Diagnostic.warning(span, message));
    }

    /** Records an error that the build cannot go on from, and returns the exception to throw. */
    public BuildException fatal(Diagnostic error) {
        found.add(error);
        errorCount++;
        return new BuildException(found);
    }

    public boolean hasErrors() {
        return errorCount > 0;
    }

    public int errorCount() {
        return errorCount;
    }

    public List<Diagnostic> all() {
        return List.copyOf(found);
    }

    /** Ends the build with a {@link BuildException} if there has been an error. */
    public void throwIfErrors() {
        if (hasErrors()) throw new BuildException(found);
    }
}
