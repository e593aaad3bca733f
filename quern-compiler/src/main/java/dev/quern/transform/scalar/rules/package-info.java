/**
 * Rewrites of single instructions, grouped by operation.
 *
 * <p>A rule returns a simpler equivalent of an instruction, making new instructions just ahead of
 * it if need be, or else the instruction itself. A constant operand is always on the right. Integer
 * rules hold for wrapping arithmetic. A float rule names the fast-math freedom that it needs and
 * the input that would break it otherwise. No rule makes a vector operation out of scalar ones.
 */
@NullMarked
package dev.quern.transform.scalar.rules;

import org.jspecify.annotations.NullMarked;
