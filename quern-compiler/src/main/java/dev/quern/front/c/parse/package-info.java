/**
 * Turns preprocessed tokens into a syntax tree, by recursive descent.
 *
 * <p>The parser knows which names are types, as C's grammar demands, and nothing else about them.
 * After a syntax error it skips to the end of the statement, member or declaration and goes on.
 * Start at {@link dev.quern.front.c.parse.Parser}.
 */
@NullMarked
package dev.quern.front.c.parse;

import org.jspecify.annotations.NullMarked;
