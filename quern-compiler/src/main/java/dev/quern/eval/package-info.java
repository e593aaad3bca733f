/**
 * The meaning of the IR, as Java code.
 *
 * <p>{@link dev.quern.eval.Arithmetic} computes one scalar operation on raw bits. The constant
 * folder and the interpreter both use it, so they cannot disagree.
 */
@NullMarked
package dev.quern.eval;

import org.jspecify.annotations.NullMarked;
