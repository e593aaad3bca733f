package dev.quern.cli;

import picocli.CommandLine.Option;

import java.io.IOException;
import java.util.List;

/** What follows {@code quern}. Picocli fills in a subclass's annotated fields. */
abstract class Subcommand {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            order = 1000,
            description = "Show this help.")
    boolean help;

    /** Takes the words that picocli should not see, and returns the others. */
    List<String> claim(List<String> words) {
        return words;
    }

    /** Does the work, and returns the exit status. */
    abstract int run(Terminal terminal) throws IOException;
}
