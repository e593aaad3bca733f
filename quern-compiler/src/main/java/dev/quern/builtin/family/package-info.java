/** The rows of the builtins, a class to a family. */
@NullMarked
package dev.quern.builtin.family;

import org.jspecify.annotations.NullMarked;
