/**
 * The {@code quern} command. {@link dev.quern.cli.Main} picks one subcommand, parses its options,
 * and turns what it throws into a message and an exit status.
 */
@NullMarked
package dev.quern.cli;

import org.jspecify.annotations.NullMarked;
