package dev.quern.cli.syntax;

import dev.quern.source.BuildException;
import dev.quern.source.Spelling;

import java.util.List;

/** The command line is wrong. */
public final class UsageException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UsageException(String message) {
        super(message);
    }

    /** A fault in options that the compiler parsed. */
    public static UsageException of(BuildException fault) {
        return new UsageException(
                String.valueOf(fault.getMessage()).replaceFirst("^error: ", "").strip());
    }

    /** A name that is not among those known, with the one it resembles or else all of them. */
    public static UsageException unknown(String what, String name, List<String> known) {
        String closest = Spelling.closest(name, known);
        String choices =
                known.isEmpty() ? "there is none" : "choose from " + String.join(", ", known);
        String hint = closest == null ? choices : "did you mean '" + closest + "'?";
        return new UsageException("no " + what + " is named '" + name + "'; " + hint);
    }
}
