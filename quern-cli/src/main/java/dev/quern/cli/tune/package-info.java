/**
 * The parts of {@code quern tune} that need no device: the combinations, the order in which they
 * are tried, the comparison of their results, and the report.
 */
@NullMarked
package dev.quern.cli.tune;

import org.jspecify.annotations.NullMarked;
