/**
 * The two inputs of a compilation besides its text: {@link dev.quern.options.BuildOptions}, which
 * the user chooses, and {@link dev.quern.options.Features}, which the target has.
 */
@NullMarked
package dev.quern.options;

import org.jspecify.annotations.NullMarked;
