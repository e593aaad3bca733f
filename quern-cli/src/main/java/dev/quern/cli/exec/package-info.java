/** What {@code quern exec} makes of the driver's records once its program has ended. */
@NullMarked
package dev.quern.cli.exec;

import org.jspecify.annotations.NullMarked;
