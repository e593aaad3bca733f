package dev.quern.testing;

import static org.junit.jupiter.api.Assumptions.abort;

/** What a test needs from the machine. */
public final class Prerequisites {
    /** Whether to run everything, where by default a test takes a sample. */
    public static final boolean FULL = Boolean.getBoolean("quern.full");

    private Prerequisites() {}

    /** Skips the test, except in CI, where it returns the failure to throw. */
    public static AssertionError missing(String what) {
        String message = what + " is missing; scripts/test says how to get it";
        if (!"true".equals(System.getenv("CI"))) abort(message);
        return new AssertionError(message);
    }
}
