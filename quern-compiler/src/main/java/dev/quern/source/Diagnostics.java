package dev.quern.source;

import dev.quern.source.Diagnostic.Severity;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Collects the diagnostics of one build. A warning that the options make an error stops no stage,
 * so that the build finds them all; it fails at {@link #finish}.
 */
public final class Diagnostics {
    /** The build stops at this many errors: later ones mostly follow from earlier ones. */
    public static final int MAX_ERRORS = 50;

    /** Any more are left out: a macro used in a table can warn a million times. */
    public static final int MAX_WARNINGS = 200;

    private final WarningRegions regions;
    private final List<Diagnostic> errors = new ArrayList<>();

    /** The warnings, whether or not they have become errors, and the remarks. */
    private final List<Diagnostic> warnings = new ArrayList<>();

    private final Set<String> said = new HashSet<>();
    private List<Source> sources = List.of();
    private int warningCount;
    private int promotedCount;
    private boolean isCutShort;

    public Diagnostics() {
        this(WarningSettings.DEFAULT);
    }

    public Diagnostics(WarningSettings settings) {
        this(new WarningRegions(settings));
        for (Diagnostic warning : settings.unknownOptions()) add(warning);
    }

    private Diagnostics(WarningRegions regions) {
        this.regions = regions;
    }

    /** An empty collector with the same settings, for an attempt that may be thrown away. */
    public Diagnostics fork() {
        var fork = new Diagnostics(regions);
        fork.sources = sources;
        return fork;
    }

    /** Names the sources that the build joins, so that warnings can follow their order. */
    public void setSources(List<Source> sources) {
        this.sources = sources;
    }

    public WarningRegions regions() {
        return regions;
    }

    /** False if a warning is off throughout the program, so that looking for it can be spared. */
    public boolean mayGive(Warning warning) {
        return regions.mayGive(warning);
    }

    /** Records a diagnostic. Throws {@link BuildException} at the last error allowed. */
    public void add(Diagnostic diagnostic) {
        if (diagnostic.kind() != null || diagnostic.severity() == Severity.WARNING) {
            addWarning(diagnostic);
        } else if (!diagnostic.isError()) {
            if (said.add(diagnostic.toString())) warnings.add(diagnostic);
        } else {
            errors.add(diagnostic);
            if (errors.size() >= MAX_ERRORS)
                throw fatal(Diagnostic.error(null, "too many errors; stopping here"));
        }
    }

    private void addWarning(Diagnostic warning) {
        Severity severity = regions.at(warning.span()).severity(warning.kind());
        if (severity == null) return;
        boolean fails = severity == Severity.ERROR;
        if (fails ? promotedCount == MAX_ERRORS : warningCount == MAX_WARNINGS) {
            isCutShort = true;
            return;
        }
        var kept =
                new Diagnostic(
                        severity,
                        warning.span(),
                        warning.message(),
                        warning.notes(),
                        warning.kind());
        // A macro may use its argument twice.
        if (!said.add(kept.toString())) return;
        warnings.add(kept);
        if (fails) promotedCount++;
        else warningCount++;
    }

    /** Takes over what a {@link #fork} has found, apart from its errors, which it returns. */
    public List<Diagnostic> adoptWarnings(Diagnostics fork) {
        for (Diagnostic warning : fork.warnings) add(warning);
        isCutShort |= fork.isCutShort;
        return fork.errors;
    }

    public void error(@Nullable Span span, String message) {
        add(Diagnostic.error(span, message));
    }

    public void warning(Warning kind, @Nullable Span span, String message) {
        add(Diagnostic.warning(kind, span, message));
    }

    /** Records an error that the build cannot go on from, and returns the exception to throw. */
    public BuildException fatal(Diagnostic error) {
        errors.add(error);
        return new BuildException(all());
    }

    /** Whether there is an error that is not just a warning made one. */
    public boolean hasErrors() {
        return !errors.isEmpty();
    }

    public int errorCount() {
        return errors.size();
    }

    /** The errors in the order they were found, and the rest among them in that of the text. */
    public List<Diagnostic> all() {
        if (warnings.isEmpty()) return List.copyOf(errors);
        List<Diagnostic> all = new SourceOrder(sources).merge(errors, warnings);
        if (isCutShort)
            all.add(Diagnostic.warning(null, "too many warnings; the rest are not shown"));
        return List.copyOf(all);
    }

    /** Ends the build with a {@link BuildException} if it {@link #hasErrors}. */
    public void throwIfErrors() {
        if (hasErrors()) throw new BuildException(all());
    }

    /**
     * The warnings and remarks of a build that has run all its stages.
     *
     * @throws BuildException if there is an error, or a warning that counts as one
     */
    public List<Diagnostic> finish() {
        if (hasErrors() || promotedCount > 0) throw new BuildException(all());
        return all();
    }
}
