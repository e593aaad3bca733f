/** Unrolls loops, and moves code out of them. */
@NullMarked
package dev.quern.transform.loop;

import org.jspecify.annotations.NullMarked;
