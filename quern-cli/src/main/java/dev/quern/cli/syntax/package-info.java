/**
 * The words of a command line. A command declares its {@link dev.quern.cli.syntax.Option}s on a
 * {@link dev.quern.cli.syntax.Syntax}, which parses them and writes their help and shell
 * completion. It uses no reflection, since that would cost more than compiling a small kernel.
 */
@NullMarked
package dev.quern.cli.syntax;

import org.jspecify.annotations.NullMarked;
