/**
 * The OpenCL C front end, from source text to IR. {@code lex} and {@code pp} make tokens; {@code
 * parse} makes the {@code syntax} tree; {@code check} makes the typed {@code tree}, whose types are
 * in {@code builtin.type}; {@code lower} makes IR. Start at {@link dev.quern.front.c.FrontEnd}.
 *
 * <p>Tree walks dispatch with {@code instanceof}, for a fast cold start: each pattern switch would
 * generate a class in every run, which class-data sharing cannot cache.
 */
@NullMarked
package dev.quern.front.c;

import org.jspecify.annotations.NullMarked;
