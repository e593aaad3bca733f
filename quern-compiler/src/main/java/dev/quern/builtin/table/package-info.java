/** Finds builtins by name, by argument types or by mangled name. */
@NullMarked
package dev.quern.builtin.table;

import org.jspecify.annotations.NullMarked;
