/** The files in which the driver records a program for {@code quern exec}. */
@NullMarked
package dev.quern.driver.record;

import org.jspecify.annotations.NullMarked;
