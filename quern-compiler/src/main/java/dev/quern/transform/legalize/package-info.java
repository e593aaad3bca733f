/** Builds the operations that a target lacks from those that it has. */
@NullMarked
package dev.quern.transform.legalize;

import org.jspecify.annotations.NullMarked;
