/**
 * The typed tree: a checked program, ready to lower.
 *
 * <p>Nothing in it is implicit. Conversions, loads, the scaling of indices and the masking of shift
 * counts are nodes; operators are the IR's own; constant expressions are folded to literals;
 * initialisers are flat lists of stores; {@code break} and {@code continue} are jumps to labels.
 */
@NullMarked
package dev.quern.front.c.tree;

import org.jspecify.annotations.NullMarked;
