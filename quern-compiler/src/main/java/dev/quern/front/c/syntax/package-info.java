/**
 * The syntax tree: what the source says, with no types worked out and no names resolved.
 *
 * <p>A node's span is the token that a message about it should point at, such as the operator of a
 * binary expression. Sequences that real programs make very long (else-if chains, runs of case
 * labels, comma lists) are flat lists, so that they cost no stack.
 */
@NullMarked
package dev.quern.front.c.syntax;

import org.jspecify.annotations.NullMarked;
