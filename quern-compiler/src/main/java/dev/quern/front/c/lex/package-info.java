/**
 * Splits source text into preprocessing tokens. Keywords stay identifiers and literals stay text,
 * because only the parser knows what they mean.
 */
@NullMarked
package dev.quern.front.c.lex;

import org.jspecify.annotations.NullMarked;
