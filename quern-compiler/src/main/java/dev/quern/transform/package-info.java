/**
 * The optimiser that all targets share.
 *
 * <p>A {@link dev.quern.transform.Pass} does one thing and reports whether it changed anything.
 * {@link dev.quern.transform.pipeline.Pipeline} holds the standard lists and {@link
 * dev.quern.transform.PassDriver} runs them; a back end may also call any pass directly. Passes
 * keep no state between runs, so threads may share them. Each takes about linear time and keeps its
 * own stack.
 *
 * <p>No pass moves a load to where it might not have run, and a variable that might be accessed out
 * of bounds stays in memory, so that a device can report the access.
 *
 * <pre>{@code
 * var driver = new PassDriver();
 * driver.run(Pipeline.beforeLinking(library), module);
 * library.link(module);
 * driver.run(Pipeline.afterLinking(), module);
 * }</pre>
 */
@NullMarked
package dev.quern.transform;

import org.jspecify.annotations.NullMarked;
