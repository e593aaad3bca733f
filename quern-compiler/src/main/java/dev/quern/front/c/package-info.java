/**
 * The front end, from OpenCL C to IR. {@code lex} and {@code pp} make tokens; {@code parse} makes
 * the {@code syntax} tree; {@code check} makes the typed {@code tree}, whose types are in {@code
 * builtin.type}; {@code lower} makes IR. Start at {@link dev.quern.front.c.FrontEnd}.
 *
 * <p>The walks over the trees tell nodes apart with {@code instanceof}. Each pattern switch would
 * generate a class in every run, which no class cache can keep.
 */
@NullMarked
package dev.quern.front.c;

import org.jspecify.annotations.NullMarked;
