/** Turns variables in memory into SSA values. */
@NullMarked
package dev.quern.transform.memory;

import org.jspecify.annotations.NullMarked;
