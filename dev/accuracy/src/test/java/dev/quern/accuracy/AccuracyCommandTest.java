package dev.quern.accuracy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;

class AccuracyCommandTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    private int run(String arguments) {
        return AccuracyCommand.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments.split(" ", -1));
    }

    @Test
    void printsATable() {
        assertEquals(0, run("--device debug --precision float --samples 2000 floor sqrt"));
        assertEquals(
                List.of(
                        "| Function | float bound | fused | unfused |",
                        "|---|--:|--:|--:|",
                        "| `floor` | exact | 0 | 0 |",
                        "| `sqrt` | 3 | 0.50 | 0.50 |"),
                out.toString().lines().toList());
    }

    @ParameterizedTest
    @CsvSource({
        "sine, is not a function",
        "--sweep pow, needs one argument",
        "--sweep, name some",
        "--samples -1, negative",
        "--device abacus exp, abacus"
    })
    void refusesWrongUsage(String arguments, String message) {
        assertEquals(2, run(arguments));
        assertTrue(err.toString().contains(message), err::toString);
    }
}
