/** Simplifies, reuses and removes instructions. */
@NullMarked
package dev.quern.transform.scalar;

import org.jspecify.annotations.NullMarked;
