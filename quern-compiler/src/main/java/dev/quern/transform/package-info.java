/**
 * The optimiser that all targets share.
 *
 * <p>A {@link dev.quern.transform.Pass} does one thing and reports whether it changed anything.
 * Each target lists its passes as {@link dev.quern.transform.Steps}, with those that all share from
 * {@link dev.quern.transform.pipeline.Pipeline}, and {@link dev.quern.transform.PassDriver} runs
 * them. The general passes keep no state between runs, so threads may share them. Each takes about
 * linear time and keeps its own stack.
 *
 * <p>No pass moves a load to where it might not have run, and a variable that might be accessed out
 * of bounds stays in memory, so that a device can report the access.
 */
@NullMarked
package dev.quern.transform;

import org.jspecify.annotations.NullMarked;
