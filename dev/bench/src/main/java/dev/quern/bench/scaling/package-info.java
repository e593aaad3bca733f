/**
 * Shows that compiling takes about linear time and memory. Each {@link
 * dev.quern.bench.scaling.Shape} makes programs that are large in one way; a ratio near 10 for ten
 * times the size is linear.
 */
@NullMarked
package dev.quern.bench.scaling;

import org.jspecify.annotations.NullMarked;
