package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** What a command did. */
record Invocation(int status, String out, String err) {
    /** Runs {@code quern} in this process. */
    static Invocation quern(Object... words) {
        var out = new StringWriter();
        var err = new StringWriter();
        var args = Arrays.stream(words).map(String::valueOf).toList();
        int status = Main.run(args, new PrintWriter(out), new PrintWriter(err));
        return new Invocation(status, out.toString().replace("\r", ""), err.toString());
    }

    /** Standard output, after checking that the command succeeded. */
    String output() {
        assertEquals(Exit.SUCCESS, status, out + err);
        return out.strip();
    }

    void assertFails(int expectedStatus, String... messageParts) {
        assertEquals(expectedStatus, status, out + err);
        for (String part : messageParts)
            assertTrue(err.contains(part), "no '" + part + "' in: " + err);
    }
}
