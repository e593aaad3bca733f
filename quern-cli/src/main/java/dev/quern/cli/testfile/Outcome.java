package dev.quern.cli.testfile;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;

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
        SKIP;

        public boolean isFailure() {
            return this == FAIL || this == CRASH;
        }
    }

    public static Outcome pass(String note) {
        return new Outcome(Verdict.PASS, note, "");
    }

    /** A failure whose reason is the line of a message that says most. */
    public static Outcome fail(String message) {
        String reason = headline(message);
        return fail(reason, reason.equals(message) ? "" : message);
    }

    public static Outcome crash(Throwable bug) {
        var trace = new StringWriter();
        bug.printStackTrace(new PrintWriter(trace));
        return new Outcome(
                Verdict.CRASH, "internal error: " + headline(bug.toString()), trace.toString());
    }

    static Outcome fail(String reason, String detail) {
        return new Outcome(Verdict.FAIL, reason, detail);
    }

    public static Outcome skip(String reason) {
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

    /** The line of a message that says most: its first error, or else its first line. */
    static String headline(String message) {
        List<String> lines = message.lines().toList();
        return lines.stream()
                .filter(line -> line.contains("error: "))
                .findFirst()
                .orElse(lines.isEmpty() ? "" : lines.getFirst());
    }
}
