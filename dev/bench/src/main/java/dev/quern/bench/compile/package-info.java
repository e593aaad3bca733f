/**
 * The benchmark of compile speed. {@link dev.quern.bench.compile.CompileBench} prints a line for
 * each {@link dev.quern.bench.compile.Race}, in which Quern and its rivals take turns.
 */
@NullMarked
package dev.quern.bench.compile;

import org.jspecify.annotations.NullMarked;
