/**
 * Gives builtins their bodies. Calls of builtins stay calls of declared functions until a target
 * runs {@link dev.quern.builtin.library.Library#link}.
 *
 * <p>Most bodies are OpenCL C among this package's resources. A file is compiled once for each
 * overload that is used, with macros such as {@code T} set for that overload, and with only the
 * definitions that the overload reaches.
 */
@NullMarked
package dev.quern.builtin.library;

import org.jspecify.annotations.NullMarked;
