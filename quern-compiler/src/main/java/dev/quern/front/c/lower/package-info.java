/**
 * Turns the typed tree into IR.
 *
 * <p>Only what can be reached from a kernel is lowered, or in a library, from a function that is
 * not static. A private variable gets an alloca, unless it never changes: then a scalar is its
 * initial SSA value, and a constant table becomes a global. A struct is handled by its address: it
 * is passed {@code byval} and returned through a pointer that comes before the other parameters.
 * Start at {@link dev.quern.front.c.lower.ProgramLowering}.
 */
@NullMarked
package dev.quern.front.c.lower;

import org.jspecify.annotations.NullMarked;
