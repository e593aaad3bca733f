/** The program behind {@code scripts/accuracy}, which tabulates {@link dev.quern.cli.accuracy}. */
@NullMarked
package dev.quern.accuracy;

import org.jspecify.annotations.NullMarked;
