/**
 * Pipes on devices that know only buffers.
 *
 * <p>{@link dev.quern.transform.lower.pipe.LowerPipes} turns each pipe into a global pointer to a
 * {@link dev.quern.transform.lower.pipe.Ring}, and each call on a pipe into one of a function that
 * {@link dev.quern.transform.lower.pipe.PipeBodies} makes for its size of packet. Those leave the
 * ring's counters to the builtin library.
 */
@NullMarked
package dev.quern.transform.lower.pipe;

import org.jspecify.annotations.NullMarked;
