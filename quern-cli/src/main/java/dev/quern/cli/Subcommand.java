package dev.quern.cli;

import dev.quern.cli.syntax.Syntax;

import java.io.IOException;
import java.util.List;

/** What follows {@code quern}. A subclass declares its options as fields, on {@link #syntax}. */
abstract class Subcommand {
    final Syntax syntax;

    /** See {@link Syntax#Syntax}. */
    Subcommand(String operandLabel, String description) {
        syntax = new Syntax(operandLabel, description);
    }

    /** Takes the words that have a spelling of their own, and returns the others. */
    List<String> claim(List<String> words) {
        return words;
    }

    /** Does the work, and returns the exit status. */
    abstract int run(Terminal terminal) throws IOException;
}
