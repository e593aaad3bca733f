package dev.quern.cli.testfile;

import java.nio.file.Path;

/**
 * How a test file fared.
 *
 * @param reason one line that says why; for a pass, what the tests that were left out need
 * @param detail more lines, such as a build log, or nothing
 */
public record Outcome(Verdict verdict, String reason, String detail) {
    static final Outcome PASS = new Outcome(Verdict.PASS, "", "");

    /** A crash is a failure that is the fault of the host and not of the test. */
    public enum Verdict {
        PASS,
        FAIL,
        CRASH,
        SKIP
    }

    static Outcome fail(String reason, String detail) {
        return new Outcome(Verdict.FAIL, reason, detail);
    }

    static Outcome skip(String reason) {
        return new Outcome(Verdict.SKIP, reason, "");
    }

    /** The file's line in a report. */
    public String line(Path file) {
        return switch (verdict) {
            case PASS -> "PASS " + file;
            case FAIL, CRASH -> "FAIL " + file + ": " + reason;
            case SKIP -> "SKIP " + file + ": " + reason;
        };
    }
}
