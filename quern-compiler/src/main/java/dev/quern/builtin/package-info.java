/**
 * The table of builtin functions. Each is declared once, as {@link dev.quern.builtin.Row}s in its
 * family's class, in {@code builtin.family} or {@code intel.builtin}:
 *
 * {@snippet :
 * case "hadd" -> List.of(pure(INTEGERS).takes(T, T).gives(T).definedIn("integer/integer.cl"));
 * }
 *
 * <p>A row stands for one {@link dev.quern.builtin.Overload} for each type of its set. {@link
 * dev.quern.builtin.table.Builtins} expands the rows of a name when it is first asked for, chooses
 * among them for a call, and finds the overload of a mangled name. {@code builtin.library} links
 * the bodies, and {@code builtin.type} has OpenCL C's types.
 */
@NullMarked
package dev.quern.builtin;

import org.jspecify.annotations.NullMarked;
