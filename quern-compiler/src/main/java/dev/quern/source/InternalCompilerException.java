package dev.quern.source;

import org.jspecify.annotations.Nullable;

/** A stage of the compiler failed. This is a bug in Quern, not in the user's program. */
public final class InternalCompilerException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private InternalCompilerException(String message, Throwable cause) {
        super(message, cause);
    }

    /**
     * What to throw for a failure caught around a stage. One that is already explained stays as it
     * is.
     *
     * @param stage such as "the parser" or "pass Simplify"
     * @param function the one being worked on, if any
     */
    public static RuntimeException blame(String stage, @Nullable String function, Throwable cause) {
        if (cause instanceof BuildException || cause instanceof InternalCompilerException)
            return (RuntimeException) cause;
        String place = function == null ? "" : " on function " + function;
        return new InternalCompilerException(
                "internal error in " + stage + place + ": " + cause, cause);
    }
}
