package dev.quern.analysis.image;

import dev.quern.ir.Location;

import org.jspecify.annotations.Nullable;

/**
 * An error in the way a kernel uses its resources.
 *
 * @param cause the other use that this one conflicts with, if any
 */
public record Problem(@Nullable Location location, String message, @Nullable Problem cause) {
    public Problem(@Nullable Location location, String message) {
        this(location, message, null);
    }

    /** The error as a compiler prints it, without source lines. */
    @Override
    public String toString() {
        return line("error") + (cause == null ? "" : "\n" + cause.line("note"));
    }

    private String line(String severity) {
        return (location == null ? "" : location + ": ") + severity + ": " + message;
    }
}
