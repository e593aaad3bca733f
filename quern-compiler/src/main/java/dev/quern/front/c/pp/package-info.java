/**
 * The C99 preprocessor. {@link dev.quern.front.c.pp.Preprocessor} reads directives, and passes all
 * other lines through macro expansion. Predefined macros are made by name on first use, so no
 * header is read for a compilation.
 */
@NullMarked
package dev.quern.front.c.pp;

import org.jspecify.annotations.NullMarked;
