/** Inlines functions, and rewrites calls of builtins. */
@NullMarked
package dev.quern.transform.call;

import org.jspecify.annotations.NullMarked;
