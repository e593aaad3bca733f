package dev.quern.source;

import java.util.List;

/** A program did not build. The message is the build log; {@link #diagnostics} is its data. */
public final class BuildException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient List<Diagnostic> diagnostics;

    public BuildException(List<Diagnostic> diagnostics) {
        super(log(diagnostics));
        this.diagnostics = List.copyOf(diagnostics);
    }

    public BuildException(Diagnostic error) {
        this(List.of(error));
    }

    /** An error about the build as a whole. */
    public BuildException(String message) {
        this(Diagnostic.error(null, message));
    }

    private static String log(List<Diagnostic> diagnostics) {
        var log = new StringBuilder();
        for (Diagnostic diagnostic : diagnostics) log.append(diagnostic.render());
        return log.toString().stripTrailing();
    }

    /** The errors in the order they were found, with the warnings among them. */
    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }
}
