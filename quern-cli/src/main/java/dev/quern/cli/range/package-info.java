/**
 * Chooses the range of {@code quern run} when none is given. Each access of an argument proposes
 * ranges, and {@link dev.quern.cli.range.DefaultRange} takes the one that the outputs agree on.
 */
@NullMarked
package dev.quern.cli.range;

import org.jspecify.annotations.NullMarked;
